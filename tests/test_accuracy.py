"""A quick cut of the accuracy benchmark, held to the targets in docs/accuracy.md."""

import pytest

from benchmarks import pose
from benchmarks.accuracy import judge, read_labels, totals
from benchmarks.degrade import DEGRADATIONS
from benchmarks.scoring import figure
from edge_tracker.config.loading import load_config

FLOORS = {
    **{"blink_zju": 0.985, "blink_zju_iou": 0.98, "blink_talking_face": 0.98, "blink_cab": 0.96},
    **{"closure_stretched": 0.97, "closure_real": 1, "closure_real_dashcam": 1, "yawn": 0.92, "quiet_in_yawns": 0.9},
    **{"watched": 0.97, "watched_dashcam": 0.85, "sunglasses": 1, "no_face": 1},
    **{"closure_real_nap": 1, "closure_real_wild": 1, "watched_nap": 0.99, "watched_wild": 0.99},
    **{"yawn_hard_cab": 1, "quiet_in_yawns_hard_cab": 1, "watched_hard_cab": 0.94, "quiet_looking_down": 5 / 7},
}
MOST_FALSE_ALARMS = {"": 0, "_dashcam": 0, "_hard_cab": 0, "_nap": 0, "_wild": 0}
DEGRADED_EVERY = 4  # of the stretched clips


def figures(clips, model, degrade="none"):
    config = load_config(None, [f"face.model={model}"])
    summed = totals([judge(clip, labels, config, degrade) for clip, labels in clips])
    return {name: figure(name, tally) for name, tally in summed.items()}


@pytest.fixture(scope="module")
def clips(shared):
    return list(read_labels(shared / "clips").items())


def test_with_yunet(clips, yunet):
    found = figures(clips, yunet)
    assert {name: found[name] for name, floor in FLOORS.items() if found[name] < floor} == {}
    assert [group for group, most in MOST_FALSE_ALARMS.items() if found[f"false_alarms{group}"] > most] == []


def test_with_the_cascades(clips):
    found = figures([clip for clip in clips if clip[1]["group"] in ("zju", "talking_face", "stretched")], "cascades")
    assert min(found["blink_zju"], found["blink_talking_face"]) >= 0.97
    assert found["closure_stretched"] >= 0.9
    assert found["false_alarms"] == 0


@pytest.mark.parametrize("degrade", [name for name in DEGRADATIONS if name != "none"])
def test_degraded(clips, yunet, degrade):
    found = figures([clip for clip in clips if clip[1]["group"] == "stretched"][::DEGRADED_EVERY], yunet, degrade)
    assert found["closure_stretched"] >= 0.9
    assert found["false_alarms"] == 0


def test_head_pose(shared, yunet):
    assert pose.errors(shared / "clips/bu_ssm9.mp4", load_config(None, [f"face.model={yunet}"])).mean() <= 3.5
