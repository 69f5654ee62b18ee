"""Nods, looks away and the usual pose."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from tests.rules.timeline import Timeline


@pytest.mark.parametrize("fps", [10, 30])
def test_a_nod_needs_shut_eyes(fps):
    [nod] = Timeline(fps).play(5).nod().nod(lids=0.9).nod(lids=0.4).of("nod")
    assert (nod.start, nod.duration_s) == approx((5.1, 1.0), abs=0.3)


@pytest.mark.parametrize("fps", [10, 15, 30])
@pytest.mark.parametrize("away", [{"yaw": 45}, {"yaw": -45}, {"pitch": 30}])
def test_one_long_look_away(fps, away):
    run = Timeline(fps).play(15).play(2.5, **away).play(35).play(5, **away)
    assert run.status.reasons == ("distracted",)
    run.play(5)
    assert run.alerts == ["distracted", "attentive"]
    assert run.times("distracted", "attentive") == approx([55.5, 59.5], abs=0.3)


def test_quick_glances_back_do_not_end_distraction():
    run = Timeline().play(15)
    for _ in range(10):
        run.play(3.5, yaw=45).play(0.5)
    assert run.alerts == ["distracted"]


def test_short_looks_add_up_and_are_reported_once():
    run = Timeline().play(15)
    for _ in range(6):
        run.play(2, yaw=45).play(2.5)
    assert run.alerts == ["distracted", "attentive"]
    assert run.of("distracted")[0].reason == "repeated_looks"


def test_checking_the_mirrors_is_not_distraction_and_does_not_move_the_usual_pose():
    run = Timeline(10)
    for _ in range(40):
        run.play(6).play(1.2, yaw=50)
    assert run.alerts == []
    assert run.play(35).play(4, yaw=-35).alerts == ["distracted"]


def test_turning_out_of_view_is_distraction():
    assert Timeline().play(15).play(0.5, yaw=55).absent(3).alerts == ["distracted"]


def test_a_camera_off_to_one_side():
    run = Timeline(yaw=40, pitch=-25).awake(60)
    assert run.alerts == []
    assert run.play(4, yaw=0).alerts == ["distracted"]


def test_starting_while_looking_away_raises_nothing():
    assert Timeline().play(7, yaw=45).awake(60).alerts == []


def test_a_long_look_does_not_become_usual_but_a_knocked_camera_does():
    run = Timeline(10).play(90).play(240, yaw=40)
    assert run.alerts == ["distracted"]
    assert run.play(90, yaw=40).alerts == ["distracted", "attentive"]


def test_a_profile_never_becomes_usual():
    assert Timeline(10).play(400, yaw=80).alerts == ["distracted"]


def test_a_sleepers_fallen_head_is_not_distraction():
    assert "distracted" not in Timeline().play(15).shut(10, pitch=30).alerts


def test_switches():
    run = Timeline(alerts=Alerts(distracted_enabled=False, nods_enabled=False)).play(15).nod().play(10, yaw=45)
    assert (run.alerts, run.of("nod")) == ([], [])


@pytest.mark.parametrize(
    ("away", "direction"),
    [
        ({"yaw": 45}, "left"),
        ({"yaw": -45, "pitch": 25}, "right"),
        ({"pitch": 35, "yaw": 35}, "down"),
        ({"pitch": -30}, "up"),
    ],
)
def test_the_direction_is_the_persons_own(away, direction):
    assert Timeline().play(15).play(4, **away).of("distracted")[0].direction == direction


def test_a_head_that_falls_aside_is_a_slump_though_it_seems_to_turn_the_other_way():
    run = Timeline().play(5).shut(0.3, x=(160, 0), yaw=(0, 55), roll=(0, -28)).absent(3)
    assert [(event.t, event.cause) for event in run.of("microsleep")] == [(approx(7.5, abs=0.1), "slump")]


def test_a_blink_in_a_fast_turn_out_of_view_is_none():
    assert Timeline().play(5).shut(0.3, x=(160, 250), yaw=(0, 50), roll=(0, 8)).absent(5).alarms == []


def test_a_turn_is_judged_by_the_last_face_that_the_face_model_was_sure_of():
    run = Timeline().play(5).shut(0.16, x=(160, 200), yaw=(0, 28))
    assert run.shut(0.2, x=220, yaw=5, confidence=0.7).absent(5).alarms == []


def test_a_turn_long_ago_does_not_excuse_the_fall_of_a_face_that_is_always_in_doubt():
    run = Timeline().play(5, yaw=30).play(10, confidence=0.7).shut(0.3, x=(160, 220), confidence=0.7).absent(3)
    assert [event.cause for event in run.of("microsleep")] == ["slump"]


def test_one_misread_frame_as_a_face_leaves_is_no_slump():
    assert Timeline().play(5).play(0.3, pitch=(0, 20)).shut(0.03, pitch=20).absent(3).alarms == []


def test_a_face_that_was_only_glimpsed_does_not_slump():
    run = Timeline().play(3).absent(2)
    assert run.shut(0.1, pitch=20).absent(3).alarms == []
    assert run.play(6).shut(0.1, pitch=20).absent(2).alarms == approx([15.2], abs=0.2)


def test_eyes_that_are_in_doubt_only_because_the_head_is_turned_raise_no_alarm():
    doubtful = {"lids": 0.29, "left_error": 0.35, "right_error": 0.35}
    assert Timeline(noise=0.005).play(3).play(2, yaw=50, **doubtful).alarms == []
    assert Timeline(noise=0.005).play(3).play(2, **doubtful).alarms == approx([4], abs=0.3)
