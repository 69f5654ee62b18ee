"""With two like faces, `doctor` prints a `face.region` for each, and pasting one settles it."""

import re
from types import SimpleNamespace

import pytest

from edge_tracker.doctor.face import check_face
from edge_tracker.simulator import Look, Person, Pose
from edge_tracker.tracking.finder import open_finder
from tests.tracking.scene import Scene


def two_people(*settings):
    scene, images = Scene(*settings), []
    scene.pose, scene.others = Pose(x=80, size=48), [(Person(Look(seed=2)), Pose(x=240))]
    scene.effect = lambda image, t: images.append(image) or image
    return scene.play(0.5), images[-1]


def test_each_region_picks_its_face():
    scene, image = two_people()
    config = scene.watcher.config
    findings = check_face(SimpleNamespace(looks=[(image, scene.face)]), open_finder(config.face), config)
    (remedy,) = [finding.remedy for finding in findings if finding.check == "whose face"]
    scenes = [two_people(f"face.region={region}")[0] for region in re.findall(r"\[.*?\]", remedy)]
    assert [scene.face.x for scene in scenes] == pytest.approx([80, 240], abs=4)
    assert [scene.levels[-1] for scene in scenes] == ["awake", "awake"]
