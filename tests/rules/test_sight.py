"""Not seeing is its own state, said promptly and without flapping."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from tests.rules.timeline import Timeline

SIGHT = ("face_found", "face_lost", "eyes_hidden", "eyes_visible")


def story(run):
    return [event.event_type for event in run.of(*SIGHT)]


def test_a_face_is_found_at_once_and_lost_in_half_a_second():
    run = Timeline().absent(1).play(3).absent(3).play(1)
    assert story(run) == ["face_found", "face_lost", "face_found"]
    assert run.times(*SIGHT) == approx([1, 4.4, 7], abs=0.05)
    assert run.levels_between(0, 1) == run.levels_between(4.45, 7) == {"unknown"}
    assert run.levels_between(1.1, 4) == {"awake"}


def test_passing_lights_do_not_flap():
    run = Timeline().play(1)
    for _ in range(30):
        run.play(1).absent(0.2).play(0.7).play(0.4, visible=0.1, lids=run.random.random())
    assert (story(run), run.alerts) == (["face_found"], [])


def test_a_face_that_keeps_flickering_is_announced_rarely():
    run = Timeline()
    for _ in range(30):
        run.play(0.3).absent(0.7)
    assert len(run.of("face_found")) <= 6
    assert "unwatched" in run.alerts


def test_a_track_that_holds_one_frame_in_six_is_not_watching():
    run = Timeline().play(2)
    for _ in range(75):
        run.play(1 / 30).absent(5 / 30)
    assert run.alerts == ["unwatched"]
    assert run.levels_between(5, 17) == {"unknown"}


@pytest.mark.parametrize("lids", [0.05, 0.9])
def test_sunglasses_are_never_awake_or_asleep(lids):
    run = Timeline().play(60, visible=0.1, lids=lids)
    assert story(run) == ["face_found", "eyes_hidden"]
    assert run.levels_between(0, 60) == {"unknown"}
    assert run.status[:4] == ("unknown", ("eyes_hidden",), None, None)
    [unwatched] = run.of("unwatched")
    assert (unwatched.t, unwatched.reason) == (approx(10, abs=0.3), "eyes_hidden")
    run.play(3)
    assert (story(run)[-1], run.alerts, run.status.level) == ("eyes_visible", ["unwatched", "watched"], "awake")


def test_putting_on_sunglasses_is_no_microsleep():
    assert Timeline().play(5).play(8, visible=0.05, lids=0.05).alerts == []


def test_an_empty_seat():
    [event] = Timeline().absent(60).events
    assert (event.event_type, event.t, event.reason) == ("unwatched", approx(10, abs=0.3), "no_face")
    assert Timeline(alerts=Alerts(unwatched_enabled=False)).absent(60).events == []


@pytest.mark.parametrize("fps", [1, 30])
def test_a_camera_fault_is_announced_once(fps):
    run = Timeline(fps).play(3).blind(15, "frozen")
    assert run.status[:2] == ("unknown", ("camera_lost",))
    run.play(8)
    assert run.alerts == ["camera_lost", "unwatched", "camera_restored", "watched"]
    assert run.of("camera_lost")[0].reason == "frozen"
    assert run.times("camera_lost", "unwatched", "camera_restored") == approx([3, 12.5, 18], abs=0.8)
    assert run.levels_between(3, 18) == {"unknown"}
