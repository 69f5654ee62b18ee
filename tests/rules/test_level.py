"""Drowsy and recovered, and calibration."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from tests.rules.timeline import Timeline

SIGNS = {
    "perclos": lambda run: [run.shut(0.45).play(1.55) for _ in range(25)],
    "long_blinks": lambda run: [run.shut(0.7).play(5) for _ in range(4)],
    "heavy_lids": lambda run: run.play(48, lids=0.35),
    "yawns": lambda run: [run.yawn().play(20) for _ in range(3)],
    "nods": lambda run: [run.nod().play(30) for _ in range(3)],
    "microsleeps": lambda run: [run.shut(1.5).play(30) for _ in range(2)],
}


@pytest.mark.parametrize("sign", SIGNS)
def test_each_sign_raises_drowsy_once_and_recovers(sign):
    run = Timeline(15).awake(40)
    SIGNS[sign](run)
    assert run.status[:2] == ("drowsy", (sign,))
    run.awake(340)
    assert [(e.event_type, e.reasons) for e in run.of("drowsy", "recovered")] == [
        ("drowsy", (sign,)),
        ("recovered", (sign,)),
    ]
    assert run.status.level == "awake"


@pytest.mark.parametrize("sign", SIGNS)
def test_each_sign_has_a_switch(sign):
    run = Timeline(15, alerts=Alerts(**{f"{sign}_enabled": False})).awake(40)
    SIGNS[sign](run)
    assert "drowsy" not in run.alerts


@pytest.mark.parametrize(("fps", "dropped"), [(30, 0), (10, 0), (30, 0.3)])
def test_perclos_is_weighted_by_time_and_leaves_out_blinks(fps, dropped):
    run = Timeline(fps, dropped)
    for _ in range(15):
        run.play(2).blink().play(2.9).shut(0.8)
    assert run.play(0.5).status.perclos == approx(0.8 / 6, abs=0.015)


def test_perclos_counts_only_what_was_seen():
    run = Timeline().play(36).shut(4).play(1).absent(18)
    status = run.status
    assert (status.perclos, status.perclos_seen) == approx((0.1, 0.68), abs=0.02)
    assert run.absent(30).status.perclos is None


def test_a_sign_that_hovers_at_its_limit_does_not_flap():
    run = Timeline(15, alerts=Alerts(long_blinks_enabled=False))
    for period in [4.5] * 15 + [6] * 20 + [4.5] * 15:
        run.shut(0.8).play(period - 0.8)
    assert run.alerts == ["drowsy"]


@pytest.mark.parametrize("awake_s", [0, 60])
def test_closures_just_too_short_to_alarm_are_drowsy_within_ten_seconds(awake_s):
    run = Timeline().awake(awake_s)
    for _ in range(7):
        run.shut(0.9).play(0.5)
    assert (run.alerts, run.status.level) == (["drowsy"], "drowsy")


@pytest.mark.parametrize("awake_s", [0, 60])
@pytest.mark.parametrize("lids", [0.28, 0.35])
def test_heavy_lids_are_drowsy_within_a_minute(awake_s, lids):
    run = Timeline(15).awake(awake_s).play(300, lids=lids)
    assert run.times("drowsy", "recovered")[0] < awake_s + 55
    assert "awake" not in run.levels_between(awake_s + 55, run.t)


def test_lids_lowered_to_read_are_not_heavy():
    assert Timeline(15).awake(40).play(50, lids=0.35, pitch=20).alerts == []


def test_the_rates_stand_while_nobody_is_in_view():
    run = Timeline().play(25).awake(32).absent(1)
    rates = {run.absent(1).status.blinks_per_minute for _ in range(40)}
    assert len(rates) == 2 and None in rates


def test_a_new_person_is_neither_drowsy_nor_distracted():
    run = Timeline(15).awake(40)
    SIGNS["yawns"](run)
    run.play(4, yaw=45).absent(3).play(0.1, person=2)
    assert run.alerts == ["drowsy", "distracted", "attentive", "recovered"]
    assert run.status[:2] == ("awake", ())


def test_time_out_of_view_is_no_recovery():
    run = Timeline(10).awake(40)
    SIGNS["long_blinks"](run)
    assert run.absent(300).play(20).status.level == "drowsy"
    assert run.play(15).status.level == "awake"


def test_the_first_minute_shows_progress_and_waits_for_evidence():
    run = Timeline().awake(20)
    status = run.status
    assert (run.alerts, status.level, status.perclos, status.blinks_per_minute) == ([], "awake", None, None)
    assert status.calibration == approx(19 / 30, abs=0.03)
    assert run.play(12).status.calibration == 1


@pytest.mark.parametrize("lids", [0.6, 1.1])
def test_this_persons_open_reads_one(lids):
    run = Timeline(lids=lids).awake(40)
    assert sum(run.play(0.1).status.openness for _ in range(50)) / 50 == approx(1, abs=0.05)


def test_a_new_person_is_learned_afresh_and_inherits_no_signs():
    run = Timeline(lids=1.1).awake(40).yawn().yawn().absent(3)
    run.usual.update(person=2, lids=0.6, yaw=35)
    assert run.play(1).status.calibration < 0.1
    run.awake(40).yawn()
    assert (run.alerts, run.status.calibration) == ([], 1)


def test_an_hour_awake_raises_nothing_and_ends_as_accurate_as_it_began():
    run = Timeline(15)
    for _ in range(60):
        run.usual["lids"] = run.random.uniform(0.7, 1.0)
        run.awake(52).play(1.5, yaw=40).play(3).play(2.5, lids=0.4, pitch=12).absent(0.2).play(0.8)
    assert run.alerts == []
    assert run.levels_between(1, 3600) == {"awake"}
    for start in (0, 3000):
        assert len([t for t in run.times("blink") if start < t < start + 600]) == approx(130, abs=2)
    assert run.shut(2).alarms == approx([3601], abs=0.1)


def test_time_in_an_alarm_is_no_recovery():
    run = Timeline(10, alerts=Alerts(perclos_enabled=False, microsleeps_enabled=False)).awake(40)
    SIGNS["long_blinks"](run)
    assert "recovered" not in run.shut(200).play(20).alerts
    assert run.play(15).alerts[-1] == "recovered"
