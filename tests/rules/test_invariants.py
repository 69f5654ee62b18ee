"""What holds on any timeline whatever."""

import json
import random

import pytest

from edge_tracker.rules.kinds import ALARM_ENDS, ALARM_STEPS
from tests.rules.timeline import Timeline

PAIRS = [
    ("face_found", "face_lost"),
    ("eyes_hidden", "eyes_visible"),
    ("unwatched", "watched"),
    ("drowsy", "recovered"),
    ("distracted", "attentive"),
    ("camera_lost", "camera_restored"),
]


def random_step(run, dice):
    seconds, monitor = dice.choice([0.05, 0.2, 0.6, 1.5, 4, 12]), run.monitor
    alarm_before = monitor.alarm
    match dice.choice(["absent", "blind", "acknowledge", "sleep", "awake", "anything", "anything"]):
        case "absent" | "blind" as how:
            getattr(run, how)(seconds)
            assert monitor.alarm or not alarm_before
            assert monitor.level in ("unknown", "asleep") or seconds < 0.6
        case "acknowledge":
            run.events += monitor.acknowledge(run.levels[-1][0])
            assert monitor.alarm is None
        case "sleep":
            assert run.shut(7, mouth_open=dice.random()).monitor.alarm
        case "awake":
            assert run.play(3).monitor.level in ("awake", "drowsy")
        case _:
            ramps = {name: (dice.random(), dice.random()) for name in ("lids", "left_visible", "right_visible")}
            pose = {name: (dice.uniform(-60, 60), dice.uniform(-60, 60)) for name in ("yaw", "pitch")}
            mouth = {"mouth_open": dice.random(), "mouth_visible": dice.random()}
            run.play(seconds, person=dice.choice([1] * 9 + [2]), **ramps, **pose, **mouth)


@pytest.mark.parametrize("seed", range(25))
def test_invariants(seed):
    dice = random.Random(seed)
    run = Timeline(dice.choice([10, 15, 30]), seed=seed).play(0.5)
    for _ in range(80):
        random_step(run, dice)
        status = run.monitor.status()
        assert status.level == run.monitor.level
        assert (status.level == "asleep") == (status.alarm is not None)
        assert status.reasons or status.level == "awake"
        assert all(0 <= share <= 1 for share in (status.perclos or 0, status.perclos_seen, status.calibration))

    times = [event.t for event in run.events]
    assert times == sorted(times)
    for event in run.events:
        json.dumps(event.payload(), allow_nan=False)
        assert event.start is None or event.start <= event.start + event.duration_s <= event.t + 1e-6
    for pair in PAIRS:
        assert all(event.event_type == pair[i % 2] for i, event in enumerate(run.of(*pair)))
    step = 0
    for event in run.of(*ALARM_STEPS, *ALARM_ENDS):
        assert step > 0 if event.event_type in ALARM_ENDS else event.event_type == ALARM_STEPS[step]
        step = 0 if event.event_type in ALARM_ENDS else step + 1
