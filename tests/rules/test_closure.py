"""Shut eyes alarm on time, other things do not, and only open eyes or a person end an alarm."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.saved import Saved, SavedAlarm
from tests.rules.timeline import SHUT, Timeline

WHOLE_ALARM = ["microsleep", "sleep", "unresponsive", "eyes_opened"]


def on_time(start):
    return approx([start + 1, start + 3, start + 6], abs=0.25)


@pytest.mark.parametrize(("fps", "dropped"), [(30, 0), (15, 0), (10, 0), (30, 0.3), (60, 0), (5, 0)])
def test_still_upright_head_alarms_alike_at_any_frame_rate(fps, dropped):
    run = Timeline(fps, dropped).play(4).shut(8).play(2)
    assert run.alerts == WHOLE_ALARM
    assert run.alarms == on_time(4)
    [opened] = run.of("eyes_opened")
    assert (opened.start, opened.duration_s) == approx((4, 8), abs=0.25)
    assert 12 < opened.t < 12.6
    assert run.of("blink") == []
    assert run.levels_between(5.3, 12) == {"asleep"}
    assert run.status.level == "awake"


@pytest.mark.parametrize("lids", [0.6, 0.85, 1.1])
@pytest.mark.parametrize("shut", [0.0, 0.1, 0.2])
def test_everybodys_shut_eyes_alarm(lids, shut):
    run = Timeline(lids=lids).awake(60).play(8, lids=shut).play(2)
    assert run.alerts == WHOLE_ALARM
    assert run.alarms == on_time(60)


@pytest.mark.parametrize("lids", [0.6, 0.85, 1.1])
@pytest.mark.parametrize("lowered", [0.3, 0.4, 0.5])
def test_a_glance_down_or_a_squint_is_not_sleep(lids, lowered):
    run = Timeline(lids=lids).awake(40)
    for _ in range(5):
        run.play(2, lids=lowered).shut(0.2).play(2, lids=lowered, mouth_open=0.3).play(4)
    assert run.alerts == []


def test_time_spent_glancing_down_does_not_count_towards_the_alarm():
    assert Timeline().play(4).play(5, lids=0.32).shut(7).alarms == on_time(9)


def test_eyes_that_open_just_in_time_raise_nothing():
    assert Timeline().play(3).shut(0.95).play(2).alerts == []


def test_a_wink_is_not_sleep():
    run = Timeline().play(3).play(5, left_open=SHUT).play(3)
    assert run.alerts == []
    assert run.of("blink") == []


@pytest.mark.parametrize("far_eye", [{"left_visible": 0.02}, {"left_visible": 0.45}])
def test_one_eye_out_of_view_alarms_with_no_false_blinks(far_eye):
    run = Timeline(yaw=35, **far_eye)
    for _ in range(40):
        run.play(0.1, left_open=run.random.random())
    run.shut(7, left_open=0.8)
    assert run.alarms == on_time(4)
    assert run.of("blink") == []


@pytest.mark.parametrize("fps", [10, 30])
def test_a_stray_frame_neither_delays_nor_ends_an_alarm(fps):
    run = Timeline(fps).play(2)
    for _ in range(14):
        run.shut(0.5).play(1 / fps)
    assert run.alarms == on_time(2)
    assert run.of("eyes_opened") == []


def test_a_closure_carries_across_short_gaps():
    run = Timeline().play(2).shut(0.3).absent(0.3).shut(0.3).absent(0.2).shut(6)
    assert run.alarms == on_time(2)
    assert run.of("face_lost") == []


def test_a_blink_on_either_side_of_a_long_gap_is_no_closure():
    assert Timeline().play(2).shut(0.2).absent(3).shut(0.2).play(1).alerts == []


def test_nor_is_it_when_no_frames_came_in_between():
    run = Timeline().play(2).shut(0.2)
    run.dropped = 1
    run.play(3)
    run.dropped = 0
    assert run.shut(0.2).play(1).alerts == []


def test_found_asleep():
    run = Timeline().shut(70)
    assert run.alarms == on_time(0)
    assert run.levels_between(0, 70) == {"unknown", "asleep"}
    assert run.status.calibration == 0
    assert len(run.play(1).of("eyes_opened")) == 1


def test_ten_minutes_of_shut_eyes_stay_asleep():
    run = Timeline(15).awake(40).play(600, lids=0.18)
    assert run.alarms == on_time(40)
    assert run.levels_between(41.3, 640) == {"asleep"}
    assert run.play(1).times("eyes_opened") == approx([640.3], abs=0.2)


@pytest.mark.parametrize("seconds", [10, 600])
def test_a_slow_droop_never_becomes_open(seconds):
    run = Timeline(15).play(2).play(seconds, lids=(0.9, SHUT)).shut(7)
    assert 2 + 0.75 * seconds < run.alarms[0] < 2 + seconds + 1
    assert run.status.alarm == "unresponsive"
    assert run.of("eyes_opened") == []


@pytest.mark.parametrize("vanish", [Timeline.absent, Timeline.blind, lambda run, s: run.play(s, visible=0.05)])
def test_losing_sight_never_ends_an_alarm(vanish):
    run = vanish(Timeline().play(2).shut(1.5), 120)
    assert run.alarms == on_time(2)
    assert run.levels_between(3.3, 123) == {"asleep"}
    assert "unwatched" in run.alerts
    assert run.play(2).times("eyes_opened") == approx([124.2], abs=0.6)


def test_another_person_with_shut_eyes_does_not_end_an_alarm():
    assert Timeline().play(2).shut(2).shut(5, person=2).alerts == WHOLE_ALARM[:3]


@pytest.mark.parametrize("drop", [{"pitch": (0, 25)}, {"y": (100, 160)}])
def test_a_head_that_drops_out_of_view_with_closing_eyes_raises_an_alarm(drop):
    def slump(**settings):
        return Timeline(**settings).play(5).play(0.6, lids=(0.9, 0.15), **drop).absent(8)

    assert slump().alarms == on_time(5.6)
    assert slump(alerts=Alerts(slump_enabled=False)).alarms == []


def test_leaving_the_picture_awake_raises_none():
    assert Timeline().play(5).play(0.6, lids=0.6, pitch=(0, 25), y=(100, 160)).absent(8).alarms == []
    assert Timeline().play(5).play(0.5, yaw=(0, 60)).shut(0.15, yaw=60).absent(8).alarms == []


def test_a_long_blink_in_a_glance_over_the_shoulder_raises_none():
    assert Timeline().play(5).shut(0.6, yaw=(0, 60)).absent(8).alarms == []
    assert Timeline().play(5).shut(0.6).absent(8).alarms == on_time(5)


def test_a_shoulder_check_too_quick_to_follow_far_raises_none():
    assert Timeline().play(5).shut(0.25, yaw=(0, 24), x=(160, 200)).absent(8).alarms == []


def test_a_glimpse_of_a_face_with_shut_eyes_is_no_slump():
    def glimpse(seconds):
        return Timeline().play(5).absent(2).shut(seconds, y=160).absent(8)

    assert glimpse(0.3).alarms == []
    assert glimpse(0.8).alarms == on_time(7)


def test_a_head_that_twists_as_it_falls_still_slumps():
    assert Timeline().play(5).shut(0.4, pitch=(0, 50), yaw=(0, -32)).absent(8).alarms == on_time(5)


def test_a_blink_while_reaching_down_and_across_is_no_slump():
    run = Timeline().play(5).play(0.5, yaw=(0, -35)).play(0.6, yaw=(-35, 0), pitch=(0, 25))
    assert run.shut(0.15, yaw=10, pitch=25).absent(8).alarms == []


def test_acknowledging_ends_the_alarm_and_shut_eyes_raise_another():
    run = Timeline().play(2).shut(4)
    assert [event.event_type for event in run.monitor.acknowledge("cli").events] == ["alarm_acknowledged"]
    assert (run.status.alarm, run.status.level) == (None, "unknown")
    assert run.monitor.acknowledge("cli").events == []
    assert run.shut(2).times("microsleep") == approx([3, 7], abs=0.1)
    assert "awake" not in run.levels_between(3.1, 8)


def test_acknowledging_an_empty_seat_is_final():
    run = Timeline().play(2).shut(2).absent(3)
    run.monitor.acknowledge("cli")
    assert len(run.absent(20).alarms) == 2
    assert run.status.level == "unknown"


def test_a_resumed_alarm_goes_on_from_its_step():
    run = Timeline()
    run.restart(Saved(SavedAlarm("sleep", 4.0)))
    assert (run.status.level, run.status.alarm) == ("asleep", "sleep")
    run.absent(3).play(1)
    assert run.alerts == ["unresponsive", "eyes_opened"]
    assert run.alarms == approx([2], abs=0.05)
    assert run.of("eyes_opened")[0].duration_s == approx(7, abs=0.1)


def test_new_settings_keep_the_alarm_and_apply_at_once():
    run = Timeline().play(2).shut(2)
    run.reload(alerts=Alerts(sleep_s=5))
    run.monitor.recalibrate()
    assert run.shut(5).alarms == approx([3, 7, 8], abs=0.05)


def test_raising_microsleep_s_delays_the_alarm_by_that_much():
    assert Timeline(alerts=Alerts(microsleep_s=2.5)).play(2).shut(2.8).alarms == approx([4.5], abs=0.05)


def test_with_the_rule_off_shut_eyes_are_still_not_awake():
    run = Timeline(alerts=Alerts(closure_enabled=False)).play(2).shut(8)
    assert run.alerts == []
    assert run.levels_between(3.3, 10) == {"unknown"}


def test_a_peek_puts_the_first_step_off_and_does_not_restart_the_count():
    run = Timeline().play(2).shut(0.7).play(0.25).shut(3)
    assert run.alarms == approx([3.25, 5], abs=0.1)


def test_lids_that_flutter_through_a_glance_down_raise_nothing():
    assert (
        Timeline().play(2).shut(0.4).play(0.15, lids=0.4).shut(0.25).play(0.2, lids=0.4).shut(0.15).play(2).alarms == []
    )


def test_a_glance_down_and_across_gets_a_little_longer():
    assert Timeline().play(5).shut(0.6, yaw=(0, 18)).shut(0.6, yaw=(18, 0)).play(2).alarms == []
    assert Timeline().play(5).shut(0.6, yaw=(0, 18)).shut(3, yaw=18).alarms == approx([6.2, 8], abs=0.2)


def test_lids_that_come_a_little_way_back_from_a_blink_get_a_little_longer():
    def blink_and_stay(seconds, lids):
        return Timeline(noise=0.01).play(5).play(0.1, lids=0.01).play(seconds, lids=lids).play(2)

    assert blink_and_stay(1.2, 0.18).alarms == []
    assert blink_and_stay(1.2, 0.03).alarms == approx([6], abs=0.05)
    assert blink_and_stay(3.2, 0.18).alarms == approx([6.4, 8], abs=0.05)


def test_a_laugh_excuses_shut_eyes_but_not_for_long():
    laugh = {"lip_stretch": 0.8, "mouth_open": (0.1, 0.3)}
    assert Timeline().play(5).shut(1.6, **laugh).play(2).alarms == []
    assert Timeline().play(5).shut(2.2, **laugh).shut(1.8, lip_stretch=0.8).alarms == approx([7, 8], abs=0.1)


def test_a_smile_that_comes_late_in_a_closure_did_not_shut_the_eyes():
    run = Timeline(alerts=Alerts(microsleep_s=1.5)).play(5).shut(0.8)
    assert run.shut(1.2, lip_stretch=0.8, mouth_open=(0.1, 0.3)).alarms == approx([6.5], abs=0.1)


def test_a_smile_that_keeps_still_is_a_sleepers():
    assert Timeline().play(5).shut(1.5, lip_stretch=0.8, mouth_open=0.15).alarms == approx([6], abs=0.1)


def test_lips_that_always_read_stretched_excuse_nothing():
    assert Timeline(lip_stretch=0.8, mouth_open=0.15).play(40).shut(7).alarms == on_time(40)


def test_lids_that_barely_pass_the_threshold_do_not_end_an_alarm():
    run = Timeline().play(2).shut(2).play(20, lids=0.31)
    assert (run.of("eyes_opened"), run.levels_between(3.2, 24)) == ([], {"asleep"})


def test_lids_that_hover_at_the_threshold_are_weak_evidence():
    """Just under it for two frames in three, and clearly over it for the third."""
    run = Timeline(noise=0).play(2)
    for _ in range(60):
        run.play(2 / 30, lids=0.249).play(1 / 30, lids=0.32)
    assert run.alarms == []


def test_one_open_frame_does_not_end_a_resumed_alarm():
    run = Timeline()
    run.restart(Saved(SavedAlarm("sleep", 4.0)))
    assert run.play(0.1).shut(1).of("eyes_opened") == []


def test_a_face_that_returns_with_shut_eyes_is_never_awake():
    assert Timeline().play(3).absent(3).shut(3).levels_between(3.5, 9) == {"unknown", "asleep"}


def test_an_open_eye_overrules_a_shut_one_that_is_read_more_surely():
    assert Timeline(left_error=0.01, right_error=0.15).play(3).play(4, left_open=SHUT).alarms == []


def test_a_head_that_went_down_long_ago_is_not_slumping_however_little_of_that_was_seen():
    run = Timeline().play(5).play(1, pitch=12).absent(2).play(3, pitch=12)
    assert run.shut(0.25, pitch=12).play(3, pitch=12, visible=0.05).alarms == []


@pytest.mark.parametrize("doubtful", [{"lids": 0.44}, {"left_error": 0.3, "right_error": 0.3}])
def test_lids_that_barely_part_or_are_seen_badly_take_longer_to_end_an_alarm(doubtful):
    [opened] = Timeline(noise=0).play(2).shut(2).play(5, **doubtful).times("eyes_opened")
    assert 4.8 < opened < 7
