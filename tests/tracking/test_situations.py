"""What users of other trackers report, acted by the simulated person from pixels to events."""

import cv2
import numpy as np
import pytest

from edge_tracker.simulator import Look, Person, Pose, lit
from tests.tracking.scene import Scene, passing_lights

SPREADS = ("pitch", "yaw", "roll", "brow_lower", "outer_brow_raise", "eyelid")


def assert_alarms_on_time(scene):
    shut_at = scene.t
    scene.play(1.5, eyelid=0)
    assert scene.alarms == [pytest.approx(shut_at + 1, abs=0.15)]


@pytest.mark.parametrize(
    "look",
    [Look(), Look(aperture=0.55), Look(skin=0.22, iris=0.08, hair=0.05), Look(glasses=True), Look(beard=1)],
    ids=["default", "narrow eyes", "dark skin", "glasses", "beard"],
)
def test_blinks_are_counted_and_only_shut_eyes_alarm(detector, look):
    scene = Scene(detector, look=look).blinks(3)
    assert (len(scene.times("blink")), scene.alarms) == (3, [])
    assert_alarms_on_time(scene)


@pytest.mark.parametrize("fps", [10, 15])
def test_a_low_frame_rate_gives_the_same_alarm(fps):
    assert_alarms_on_time(Scene(fps=fps).blinks(2))


@pytest.mark.parametrize("glasses_first", [False, True])
def test_glasses_put_on_or_taken_off(glasses_first):
    scene = Scene(look=Look(glasses=glasses_first)).play(2)
    scene.person = Person(Look(glasses=not glasses_first))
    scene.play(1).blinks(2)
    assert len([t for t in scene.times("blink") if t > 3]) == 2
    assert not scene.alarms


def test_night_with_glasses_and_passing_lights(detector):
    scene = Scene(detector, look=Look(glasses=True))
    scene.effect = passing_lights
    scene.blinks(6)
    assert len(scene.times("face_found")) == 1
    assert not scene.times("face_lost", "eyes_hidden")
    assert_alarms_on_time(scene)


def test_sudden_light_loses_no_frame():
    scene = Scene()
    scene.effect = lambda image, t: lit(image, 0.2 if int(t * 2) % 2 else 1.4)
    scene.play(4)
    assert all(scene.faces)
    assert not scene.alarms


@pytest.mark.parametrize("grey", [30, 255])
def test_something_black_or_white_against_the_cheek(grey):
    scene = Scene().play(1)
    scene.effect = lambda image, t: cv2.rectangle(image, (120, 115), (145, 140), grey, cv2.FILLED)
    assert scene.play(2).face[2:8] == pytest.approx(scene.pose[:6], abs=5)
    assert_alarms_on_time(scene)


def test_vibration():
    scene, rng = Scene(), np.random.default_rng(1)
    for _ in range(120):
        x, y = rng.normal((160, 104), 3)
        scene.play(0, x=x, y=y)
        assert np.hypot(scene.face.x - x, scene.face.y - y) < 0.15 * scene.pose.size
    assert not scene.times("blink")


@pytest.mark.parametrize("aperture", [0.55, 0.7, 1])
def test_an_engine_s_tremor_is_no_blink(aperture):
    scene, rng = Scene(look=Look(aperture=aperture)), np.random.default_rng(1)
    scene.effect = lambda image, t: cv2.warpAffine(image, np.c_[np.eye(2), rng.normal(0, 1, 2)], image.shape[::-1])
    scene.play(6)
    assert np.std([face.eyelid for face in scene.faces]) < 0.06
    assert len(scene.blinks(3).times("blink")) == 3


def test_somebody_sits_down_behind_a_fogged_lens(detector):
    scene = Scene(detector)
    scene.effect = lambda image, t: cv2.convertScaleAbs(image, alpha=0.15, beta=160)
    scene.empty(6).play(2)
    assert scene.times("face_found") == [pytest.approx(6.25, abs=0.25)]
    assert_alarms_on_time(scene)


@pytest.mark.parametrize("yaw", [-45, 35, 45])
def test_shut_eyes_in_a_turned_head(detector, yaw):
    scene = Scene(detector).play(1).play(1, yaw=(0, yaw))
    scene.pose = Pose(yaw=yaw)
    scene.play(2)
    assert scene.face.yaw == pytest.approx(yaw, abs=7)
    assert not scene.times("blink", "face_lost")
    assert_alarms_on_time(scene)


def test_shut_eyes_with_one_out_of_the_frame():
    scene = Scene().play(1).play(1.5, x=(160, 12))
    scene.pose = Pose(x=12)
    scene.play(1)
    assert scene.face.left_visible == 0
    assert not scene.times("blink")
    assert_alarms_on_time(scene)


def test_shut_eyes_with_the_mouth_below_the_frame():
    scene = Scene().play(1).play(1.5, y=(104, 210))
    scene.pose = Pose(y=210)
    assert_alarms_on_time(scene.play(2))


def test_a_wink_is_no_sleep():
    assert not Scene().play(1).play(3, right_eyelid=0).alarms


def test_a_blink_does_not_twitch_brows_or_pose():
    scene = Scene().play(3).blinks(3)
    spread = {name: np.ptp([getattr(face, name) for face in scene.faces[90:]]) for name in SPREADS}
    assert max(spread["pitch"], spread["yaw"], spread["roll"]) < 3
    assert max(spread["brow_lower"], spread["outer_brow_raise"]) < 0.15
    assert spread["eyelid"] > 0.6


def test_a_mask_leaves_the_eyes_watched_and_invents_no_yawn(yunet):
    scene = Scene(f"face.model={yunet}", look=Look(mask=True)).blinks(2).play(3, jaw_drop=0.3).play(1)
    assert len(scene.times("blink")) == 2
    assert not scene.times("yawn")
    assert_alarms_on_time(scene)


def test_sunglasses_are_never_awake(detector):
    scene = Scene(detector, look=Look(sunglasses=True)).play(11)
    assert set(scene.levels) == {"unknown"}
    assert scene.times("unwatched")


def test_a_camera_off_to_one_side_is_no_distraction_but_a_look_away_is():
    scene = Scene(fps=10, yaw=-22).play(14)
    assert not scene.times("distracted")
    scene.play(0.8, yaw=(-22, 25)).play(3.5, yaw=25)
    assert len(scene.times("distracted")) == 1


def test_found_asleep(detector):
    scene = Scene(detector).play(3.5, eyelid=0)
    assert scene.alarms == pytest.approx([1, 3], abs=0.15)
    assert "awake" not in scene.levels


def test_a_sleeper_who_slumps_out_of_view_stays_alarmed_beside_a_passenger(detector):
    scene = Scene(detector, fps=15, x=100)
    scene.others = [(Person(Look(seed=2)), Pose(x=255, y=80, size=36))]
    scene.play(2).play(1.5, eyelid=0).play(1, eyelid=0, pitch=(0, 40), y=(104, 330)).empty(10)
    assert len(scene.alarms) == 3
    assert not scene.times("eyes_opened")
    assert (scene.face, scene.levels[-1]) == (None, "asleep")
