"""Starting, losing and choosing a face."""

import numpy as np
import pytest

from benchmarks.recovery import NO_PERSPECTIVE, error
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.tracking import Face, Tracker
from edge_tracker.errors import ConfigError
from edge_tracker.frame import Frame
from edge_tracker.simulator import Look, Person, Pose, background
from edge_tracker.tracking.tracker import FaceTracker
from tests.tracking.scene import Scene

# Root mean square: degrees, pixels on a face of size 44, or shares of an action.
STATED_ERRORS = {
    **{"pitch": 3, "yaw": 4, "roll": 1.5, "x": 2, "y": 2, "size": 2.5},
    **{"jaw_drop": 0.15, "lip_stretch": 0.15, "lip_corner_depress": 0.15, "upper_lip_raise": 0.25},
    **{"brow_lower": 0.15, "outer_brow_raise": 0.15, "eyelid": 0.2},
}
PASSENGER = (Person(Look(seed=2, skin=0.5)), Pose(x=255, y=80, size=28))


@pytest.mark.parametrize("patch", ["40x42", "80x84"])
@pytest.mark.parametrize("name", STATED_ERRORS)
def test_each_parameter_is_recovered(name, patch):
    assert error(name, Look(), load_config(None, [NO_PERSPECTIVE, f"tracker.patch={patch}"])) < STATED_ERRORS[name]


def test_a_real_video_is_followed_throughout(carphone, detector):
    config = load_config(None, [detector])
    tracker = FaceTracker(config.face, config.tracker)
    with VideoFile(carphone) as video:
        faces = [tracker.track(frame) for frame in video]
    assert all(faces)
    assert np.median([face.size for face in faces]) == pytest.approx(22, abs=3)
    assert np.median([max(face.left_open, face.right_open) for face in faces]) > 0.6


def test_loss_and_return_are_noticed_within_half_a_second(detector):
    scene = Scene(detector).play(2).empty(3).play(1)
    assert scene.times("face_lost") == [pytest.approx(2.25, abs=0.25)]
    assert scene.times("face_found") == [0, pytest.approx(5.25, abs=0.25)]
    assert scene.face.person == scene.faces[0].person


def test_the_same_face_after_a_long_absence_is_the_same_person():
    scene = Scene(fps=5).play(2).empty(11).play(4)
    assert scene.face.person == scene.faces[0].person


def test_somebody_else_taking_the_seat_at_once_is_a_new_person(detector):
    scene = Scene(detector).play(3).empty(1)
    scene.person = Person(Look(skin=0.3, beard=1, glasses=True, shape=(0.6, 0, -0.6, 0, 0.7, 0.5, 0), seed=5))
    assert scene.play(4).face.person != scene.faces[0].person


def test_a_second_face_comes_and_goes(detector):
    scene = Scene(detector, fps=15, x=90).play(7)
    scene.others = [(PASSENGER[0], Pose(x=240, size=56, eyelid=0))]
    scene.play(4).others = []
    scene.play(1)
    assert all(face.x == pytest.approx(90, abs=4) for face in scene.faces)
    assert not scene.alarms


def test_a_smaller_face_at_the_back_is_not_adopted(detector):
    scene = Scene(detector, fps=5, x=100)
    scene.others = [PASSENGER]
    scene.play(2).empty(20)
    assert not any(scene.faces[13:])
    assert scene.play(1).face.x == pytest.approx(100, abs=4)


def test_a_passenger_seen_first_gives_way_to_the_driver(detector):
    scene = Scene(detector, fps=5, x=100)
    scene.others = [PASSENGER]
    assert scene.empty(3).face.x == pytest.approx(255, abs=4)
    assert scene.play(4).face.x == pytest.approx(100, abs=4)


def test_the_region_chooses_the_person(detector):
    scene = Scene(detector, "face.region=[0.6, 0, 1, 1]", x=100)
    scene.others = [PASSENGER]
    assert all(face.x == pytest.approx(255, abs=4) for face in scene.play(2).faces)


def test_an_empty_room_holds_no_face(detector):
    assert not Scene(detector, fps=5).empty(5).times("face_found")


def test_leaning_aside_is_no_turn():
    """A camera sees a head that has moved right, and still faces forward, as turned right."""
    scene = Scene("tracker.field_of_view_deg=62").play(1).play(1, x=(160, 257), yaw=(0, 20)).play(1, x=257, yaw=20)
    assert scene.face.yaw == pytest.approx(0, abs=5)


def test_new_settings_keep_the_track():
    scene = Scene().play(1)
    scene.watcher.reconfigure(load_config(None, ["alerts.microsleep_s=2", "tracker.patch=80x84"]))
    assert all(scene.play(1).faces)
    assert scene.watcher.tracker.patches()[0].shape == (84, 80)


def test_a_frame_size_may_change():
    tracker, person = FaceTracker(Face(), Tracker()), Person()
    for step in range(60):
        scale = 2 if step < 20 else 1
        image = background(320 * scale, 240 * scale)
        person.draw(image, Pose(x=160 * scale, y=104 * scale, size=50 * scale))
        face = tracker.track(Frame(image, step / 30))
    assert face.x == pytest.approx(160, abs=4)


def test_a_file_that_is_not_yunet_is_named(tmp_path):
    (tmp_path / "model.onnx").write_text("not a network")
    with pytest.raises(ConfigError, match=r"model\.onnx is not a YuNet file"):
        FaceTracker(Face(model=str(tmp_path / "model.onnx")), Tracker())
