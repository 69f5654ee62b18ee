"""Yawns are reported, and excuse shut eyes for a bounded time."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from tests.rules.timeline import Timeline, talk


@pytest.mark.parametrize("fps", [10, 15, 30])
@pytest.mark.parametrize("shut_s", [0, 1.5, 4])
def test_a_yawn_is_no_microsleep(fps, shut_s):
    run = Timeline(fps).awake(40).yawn(shut_s)
    [yawn] = run.of("yawn")
    assert (yawn.start, yawn.duration_s) == approx((40.2, (shut_s or 2.5) + 0.4), abs=0.3)
    assert run.alerts == []
    assert run.levels_between(1, 60) == {"awake"}
    assert run.status.perclos == 0


def test_eyes_may_shut_before_the_mouth_opens_and_open_after_it_closes():
    run = (
        Timeline().play(2).shut(1, mouth_open=(0.05, 0.7)).shut(2, mouth_open=(0.7, 0.3), yawning=0.5).shut(0.6).play(2)
    )
    assert (run.alerts, len(run.of("yawn"))) == ([], 1)


def test_a_hand_over_the_yawn():
    run = Timeline().play(2).play(0.6, mouth_open=(0.05, 0.55), yawning=(0, 0.8)).shut(2.5, mouth_visible=0.1).play(2)
    assert (run.alerts, len(run.of("yawn"))) == ([], 1)


def test_a_second_yawn_may_begin_before_the_mouth_has_shut():
    run = Timeline(yawning=0.9).play(2).play(2, mouth_open=0.45).play(0.8, mouth_open=0.12)
    assert len(run.play(2, mouth_open=0.4).play(2).of("yawn")) == 2


@pytest.mark.parametrize("arriving_s", [0.2, 0.5])
@pytest.mark.parametrize("seen_again_s", [0, 0.8])
def test_a_hand_does_not_cut_a_yawn_in_two(arriving_s, seen_again_s):
    run = Timeline().play(2).play(2, mouth_open=0.6, yawning=0.9).play(arriving_s, mouth_open=0.05)
    run.play(2, mouth_visible=0.1).play(seen_again_s, mouth_open=0.5, yawning=0.9)
    assert len(run.play(2).of("yawn")) == 1
    assert len(run.yawn(0).of("yawn")) == 2


def test_nor_does_a_hand_that_is_slow_to_leave():
    run = Timeline().play(2).play(2, mouth_open=0.6, yawning=0.9).play(0.5, mouth_open=0.05)
    run.play(2, mouth_visible=0.1).play(0.6, mouth_open=0.05).play(1.5, mouth_open=0.5, yawning=0.9)
    assert len(run.play(2).of("yawn")) == 1


def test_a_shout_that_looks_like_a_yawn_for_a_moment_is_none():
    run = Timeline().play(3).play(0.4, mouth_open=0.4, yawning=0.5).play(3, mouth_open=0.7, yawning=0)
    assert run.play(2).of("yawn") == []


@pytest.mark.parametrize("fps", [10, 30])
@pytest.mark.parametrize("falling_s", [0.1, 0.5, 1])
def test_a_jaw_that_falls_as_the_eyes_shut_alarms_within_two_seconds(fps, falling_s):
    run = Timeline(fps, yawning=1.0).play(2).shut(falling_s, mouth_open=(0.05, 0.7)).shut(30, mouth_open=0.7).play(2)
    assert run.alarms[0] < 4
    assert run.alarms[1:] == approx([5, 8], abs=0.1)
    assert run.of("yawn") == []


@pytest.mark.parametrize("between", [0.05, 0.6])
def test_an_open_mouthed_sleeper_who_keeps_half_waking_alarms_each_time(between):
    run = Timeline().awake(40)
    for _ in range(12):
        run.shut(4, mouth_open=0.6).play(0.7, mouth_open=between)
    late_s = [t - (40 + 4.7 * number) for number, t in enumerate(run.times("microsleep"))]
    assert len(late_s) == 12 and max(late_s) < 2
    assert run.status.perclos > 0.4


def test_excuses_share_one_budget_that_open_eyes_refill():
    run = Timeline().play(2).yawn(4).shut(1.8, lip_stretch=0.8, mouth_open=(0.1, 0.28)).play(0.5)
    assert run.alarms == []
    assert run.yawn(4).times("microsleep") == approx([15], abs=0.4)
    assert len(run.play(30).yawn(4).times("microsleep")) == 1


def test_no_yawn_holds_the_alarm_past_yawn_hold_s():
    assert Timeline().play(2).yawn(0).play(0.4, mouth_open=1).shut(7, mouth_open=(1, 0.4)).alarms[0] == approx(
        12.6, abs=0.1
    )


def test_a_mouth_that_has_hung_open_for_a_few_seconds_earns_no_hold():
    assert Timeline(mouth_open=0.6).play(4).shut(2).alarms == approx([5], abs=0.1)


def test_a_mouth_that_has_long_hung_open_does_not_delay_it():
    assert Timeline(mouth_open=0.6).play(15).shut(2).alarms == approx([16], abs=0.1)


def test_a_yawn_does_not_hold_an_alarm_that_has_begun():
    assert Timeline().play(2).shut(1.5).shut(5, mouth_open=0.7).alarms == approx([3, 5, 8], abs=0.1)


def test_eyes_that_stay_shut_after_a_yawn_alarm():
    assert Timeline().play(2).shut(1.5, mouth_open=0.7).shut(1.4).alarms == approx([4.4], abs=0.2)


def test_speech_is_no_yawn_and_holds_no_alarm_once_it_stops():
    run = Timeline()
    for lids in [0.9] * 100:
        run.play(0.15, lids=lids, mouth_open=run.random.uniform(0.1, 0.35))
    assert run.of("yawn") == []
    assert run.shut(1.5, mouth_open=0.2).alarms == approx([16], abs=0.1)


def test_behind_a_mask_the_eyes_are_watched_and_no_yawn_is_invented():
    run = Timeline(mouth_visible=0.1, mouth_open=0.8).awake(20).play(3, mouth_open=0).shut(2)
    assert (run.of("yawn"), len(run.of("blink"))) == ([], 5)
    assert run.alarms == approx([24], abs=0.1)


def test_switched_off_yawns_still_excuse_shut_eyes():
    run = Timeline(alerts=Alerts(yawns_enabled=False)).play(2).yawn(3)
    assert (run.of("yawn"), run.alerts) == ([], [])


@pytest.mark.parametrize(("pause_s", "yawning", "yawns"), [(0, 0.3, 0), (0, 0.5, 1), (3, 0.3, 1)])
def test_a_wide_mouth_just_after_speech_must_look_more_like_a_yawn(pause_s, yawning, yawns):
    run = talk(Timeline().play(2), 1.8).play(pause_s).play(3, mouth_open=0.5, yawning=yawning)
    assert len(run.play(2).of("yawn")) == yawns


@pytest.mark.parametrize(("move_s", "yawns"), [(0.2, 0), (0.3, 0), (0.7, 1)])
def test_a_jaw_may_waver_in_a_yawn_but_not_as_fast_as_speech(move_s, yawns):
    run = Timeline().play(3)
    for _ in range(5):
        run.play(move_s, mouth_open=(0.22, 0.36), yawning=0.9).play(move_s, mouth_open=(0.36, 0.22), yawning=0.9)
    assert len(run.play(2).of("yawn")) == yawns
