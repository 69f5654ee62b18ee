"""Never `awake` beside a sleeper: what happens in a cab, acted by the simulated person from pixels to events."""

import cv2
import numpy as np
import pytest

from benchmarks import blink_shape
from edge_tracker import Watcher, analyze
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.frame import Frame
from edge_tracker.mesh.builtin import builtin_mesh
from edge_tracker.rules.vehicle import Vehicle
from edge_tracker.simulator import Look, Person, Pose, lit
from edge_tracker.tracking.choice import gives_way
from edge_tracker.tracking.detectors import YuNet
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.life import Life
from edge_tracker.tracking.seat import Seat
from edge_tracker.tracking.sighting import Sighting
from edge_tracker.tracking.track import State
from tests.tracking.scene import Scene
from tests.tracking.test_situations import assert_alarms_on_time

OTHER = Person(Look(seed=2, skin=0.5))
BESIDE = Pose(x=240, size=44)


def reasons(scene):
    return scene.watcher.monitor.result.status.reasons


def test_a_driver_who_steps_out_is_not_replaced_by_the_passenger(detector):
    scene = Scene(detector, fps=10, x=80).blinks(5)
    scene.others = [(OTHER, BESIDE)]
    scene.play(2).empty(15)
    assert not any(scene.faces[-140:])
    assert scene.play(1).face.x == pytest.approx(80, abs=4)
    assert_alarms_on_time(scene)


def test_a_passenger_left_alone_before_any_seat_is_learned_does_not_make_it_theirs(yunet):
    scene = Scene(f"face.model={yunet}", fps=10)
    scene.pose, scene.others = Pose(x=80, size=52), [(OTHER, BESIDE._replace(size=48))]
    assert scene.play(2).empty(25).face.x == pytest.approx(240, abs=4)
    assert scene.play(3).levels[-1] == "unknown"


def test_a_sleeper_beside_the_watched_face_is_never_taken_for_a_picture(yunet):
    scene = Scene(f"face.model={yunet}", fps=10)
    scene.pose, scene.others = Pose(x=80, size=52), [(OTHER, BESIDE._replace(eyelid=0))]
    assert "awake" not in scene.blinks(50).levels


def test_the_seat_wins_the_watch_back_from_a_stand_in(detector):
    scene = Scene(detector, fps=10, x=80).blinks(5).empty(1)
    scene.others = [(OTHER, BESIDE)]
    assert scene.empty(15).face.x == pytest.approx(240, abs=4)
    assert scene.play(2).face.x == pytest.approx(80, abs=4)
    assert_alarms_on_time(scene)


def test_the_seat_is_not_learned_at_a_standstill():
    scene = Scene(fps=5)
    scene.vehicle = Vehicle(0)
    assert not scene.play(8).watcher.tracker.seat.learned
    scene.vehicle = Vehicle(50)
    assert scene.play(8).watcher.tracker.seat.learned


def test_two_like_faces_are_unknown_and_the_larger_still_alarms(detector):
    scene = Scene(detector, fps=15)
    scene.pose = Pose(x=80, size=48)
    scene.others = [(OTHER, BESIDE._replace(size=40))]
    assert set(scene.play(2).levels) == {"unknown"}
    assert reasons(scene) == ("several_faces",)
    assert_alarms_on_time(scene)


def test_a_like_face_that_was_hidden_for_a_moment_is_soon_noticed_again(yunet):
    scene = Scene(f"face.model={yunet}", fps=15)
    scene.pose = Pose(x=80, size=48)
    scene.effect = lambda image, t: lit(image, 0.75 + 0.25 * np.sin(5 * t))  # a view that never rests
    beside = scene.others = [(OTHER, BESIDE._replace(size=42))]
    scene.play(1).others = []
    scene.play(1.5).others = beside
    assert reasons(scene.play(1.6)) == ("several_faces",)


def test_a_living_face_beats_a_larger_picture(yunet):
    scene = Scene(f"face.model={yunet}", fps=10)
    scene.pose = Pose(x=80, size=40)
    scene.others = [(OTHER, BESIDE._replace(size=50))]
    assert scene.blinks(17).face.x == pytest.approx(80, abs=4)
    assert "awake" not in scene.levels
    assert scene.blinks(32).levels[-1] == "awake"


def test_a_living_face_is_not_given_up_for_a_larger_pattern_on_the_wall():
    here, alive = Sighting(320, 66, 30, 0, 1.0), Life()
    alive.shown = True
    assert not gives_way(here, alive, Sighting(167, 58, 37, 0, 0.97), Life(), Seat())
    assert gives_way(here, alive, Sighting(167, 58, 37, 0, 1.0), Life(), Seat())


def test_a_face_that_never_changes_shows_no_sign_of_life():
    scene = Scene(fps=5)
    for _ in range(13):
        scene.play(2.5, x=(150, 170), roll=(-4, 4)).play(2.5, x=(170, 150), roll=(4, -4))
    assert reasons(scene) == ("no_sign_of_life",)
    assert scene.play(0.4, eyelid=0).play(1.5).levels[-1] == "awake"


@pytest.mark.parametrize("gain", [1, 0.2])
def test_a_frozen_face_under_a_ticking_clock_is_not_awake(gain):
    scene, frames = Scene(fps=10), []
    scene.effect = lambda image, t: frames.append(lit(image, gain)) or frames[-1]
    assert scene.play(1).levels[-1] == "awake"
    for t in np.arange(1, 7, 0.1):
        stamped = cv2.putText(frames[-1].copy(), f"08:15:{t:04.1f}", (4, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 255, 2)
        result = scene.watcher.see(Frame(stamped, t))
    assert result.status.level == "unknown"


AWAY = {
    "left": {"x": (160, -120), "roll": (0, -50)},
    "right": {"x": (160, 440), "roll": (0, 50)},
    "back": {"y": (104, -140), "pitch": (0, -30)},
    "down, fast": {"y": (104, 480)},
}


@pytest.mark.parametrize("way", AWAY)
def test_a_slump_in_any_direction_alarms(way):
    scene = Scene().play(2).play(0.6, eyelid=0, **AWAY[way]).empty(2.9)
    assert [event.cause for event in scene.events if event.event_type == "microsleep"] == ["slump"]
    assert scene.levels[-1] == "asleep"


@pytest.mark.parametrize("way", AWAY)
def test_leaning_out_with_open_eyes_does_not(way):
    assert not Scene().play(2).play(0.6, **AWAY[way]).empty(4).alarms


def test_a_lolling_head_is_followed_so_that_waking_ends_the_alarm(detector):
    scene = Scene(detector, fps=10).play(1).play(1, eyelid=0, roll=(0, 40)).play(25, eyelid=0, roll=40)
    assert all(scene.faces)
    assert scene.play(1, roll=40).times("eyes_opened")


def dappled(image, t):
    rows, columns = np.indices(image.shape, np.float32)
    return cv2.convertScaleAbs(image * (0.8 + 0.4 * np.sign(np.sin(columns / 9 + 47 * t) + np.sin(rows / 11 - 29 * t))))


def test_moving_shadow_delays_nothing():
    scene = Scene().play(0.2)
    scene.effect = dappled
    assert not scene.play(3).times("face_lost", "microsleep")
    assert_alarms_on_time(scene)


@pytest.mark.parametrize("grey", [15, 170, 235])
def test_one_good_eye_is_enough(grey):
    scene = Scene()
    scene.effect = lambda image, t: cv2.ellipse(image, (138, 104), (17, 14), 0, 0, 360, grey, cv2.FILLED)
    assert scene.play(2).levels[-1] == "awake"
    assert_alarms_on_time(scene)


def test_a_spoke_over_the_eyes_is_not_sleep():
    scene = Scene().play(1)
    scene.effect = lambda image, t: cv2.line(image, (0, 110), (320, 98), 25, 20)
    assert (scene.play(4).alarms, scene.levels[-1]) == ([], "unknown")


def test_a_cup_is_no_yawn():
    scene = Scene().play(1)
    scene.effect = lambda image, t: (
        cv2.ellipse(image, (160, 166), (19, 26), 0, 0, 360, 30, cv2.FILLED) if t < 4 else image
    )
    assert not scene.play(5).times("yawn")


@pytest.mark.parametrize("place", [(90, 70), (330, 250), (560, 400)])
def test_a_small_face_is_found(detector, place):
    scene = Scene(detector, size=(640, 480))
    scene.pose = Pose(x=place[0], y=place[1], size=20)
    assert scene.play(2).face.size == pytest.approx(20, abs=3)
    assert_alarms_on_time(scene)


def test_the_nearer_face_is_taken_up_though_the_detector_has_their_sizes_the_wrong_way_round(yunet, monkeypatch):
    scene, detect = Scene(f"face.model={yunet}", x=90), YuNet.detect
    scene.others = [(Person(Look(seed=2)), Pose(x=235, size=39))]

    def misjudged(self, picture):
        return [face._replace(size=face.size * (1.2 if face.x > 112 else 1)) for face in detect(self, picture)]

    monkeypatch.setattr(YuNet, "detect", misjudged)
    assert scene.play(1).face.x == pytest.approx(90, abs=5)


def test_a_survey_that_sees_the_face_stands_for_its_check(yunet, monkeypatch):
    scene, looks, detect = Scene(f"face.model={yunet}", fps=10).blinks(5), [], YuNet.detect
    monkeypatch.setattr(YuNet, "detect", lambda self, picture: looks.append(scene.t) or detect(self, picture))
    scene.effect = lambda image, t: cv2.rectangle(image, (0, 0), (50, 240), 255, cv2.FILLED)
    scene.blinks(8)
    assert np.diff(looks) == pytest.approx([8], abs=0.2)


def test_an_empty_seat_is_searched_only_when_it_changes(yunet, monkeypatch):
    scene, looks, detect = Scene(f"face.model={yunet}", fps=10).empty(10), [], YuNet.detect
    monkeypatch.setattr(YuNet, "detect", lambda self, picture: looks.append(1) or detect(self, picture))
    scene.empty(10)
    assert not looks
    assert scene.play(0.5).face


def test_a_face_that_the_detector_never_confirms_is_given_up(yunet, monkeypatch):
    scene = Scene(f"face.model={yunet}", fps=5).play(1)
    monkeypatch.setattr(YuNet, "detect", lambda self, picture: [])
    assert scene.play(15).face
    assert scene.play(8).watcher.tracker.state is State.SEARCHING


@pytest.mark.parametrize("name", ["yawdd_f12_normal", "yawdd_f21_talking", "yawdd_f27_talkingyawning", "wanxin_8673"])
def test_the_same_driver_is_known_again_after_an_absence(shared, yunet, name):
    watcher, people = Watcher(settings={"face.model": str(yunet)}), set()
    with VideoFile(shared / "clips" / f"{name}.mp4") as video:
        for image, t in video:
            if 6 < t < 6.6:  # gone for 15 s
                watcher.process(np.full_like(image, 90), t)
            elif t < 14 and (face := watcher.process(image, t + 14.4 * (t > 6)).face):
                people.add(face.person)
    assert len(people) == 1


def test_the_gaze_follows_the_eyes_in_a_still_head():
    scene = Scene().play(1)
    ahead, aside = scene.face, scene.play(0.5, gaze_x=0.8).face
    assert aside.gaze_yaw - ahead.gaze_yaw == pytest.approx(Pose(gaze_x=0.8).eye_angles()[0], abs=8)
    assert scene.play(0.3, eyelid=0).face.gaze_yaw is None


@pytest.mark.parametrize("roll", [-30, 30])
def test_eyes_that_turn_in_a_tilted_head_move_the_gaze_along_its_tilt(roll):
    scene = Scene().play(0.3).play(0.7, roll=(0, roll))
    left, right = (scene.play(1, roll=roll, gaze_x=way).face for way in (-0.8, 0.8))
    slant = np.degrees(np.arctan2(right.gaze_pitch - left.gaze_pitch, right.gaze_yaw - left.gaze_yaw))
    assert slant == pytest.approx(roll, abs=8)


@pytest.mark.parametrize("name", ["wild_44", "vlog_26", "vlog_55"])
def test_a_real_look_down_is_distracted_and_no_alarm(shared, yunet, name):
    events = analyze(shared / "clips" / f"{name}.mp4", settings={"face.model": str(yunet)}).events
    assert [event["direction"] for event in events if event["event_type"] == "distracted"][:1] == ["down"]
    assert not [event for event in events if event["event_type"] == "microsleep" and event["t"] < 10]


def test_the_lids_and_the_gaze_are_carried_between_fixes():
    faces = Scene().play(3).faces[30:]
    for name in ("left_open", "gaze_yaw"):
        assert len({getattr(face, name) for face in faces}) > 0.9 * len(faces)


def test_a_blinks_timings_are_within_a_frame():
    assert np.abs(blink_shape.errors(Look())).mean(0).max() < 1


def test_nostrils_are_not_the_eyes_of_a_small_face(shared):
    with VideoFile(shared / "clips" / "sleep_zju_09M_FTN.mp4") as video:
        image = next(iter(video)).image
    engine = Engine(builtin_mesh(), 40, 42)
    assert engine.inspect(image, Sighting(168, 109, 46, 0, 0)).score > 0.99
    nose = engine.inspect(image, Sighting(168, 139, 18, 0, 0))
    assert nose.score < 0.5 or nose.size > 35
