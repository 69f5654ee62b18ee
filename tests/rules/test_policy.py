"""What the vehicle's speed, a pause and the switches let be raised."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from edge_tracker.config.vehicle import Vehicle
from edge_tracker.rules.findings import Condition
from edge_tracker.rules.kinds import KINDS, Activity, Kind
from tests.rules.timeline import Timeline

HERE = {"lat": 51.50735, "lon": -0.12776}


def misbehave(run):
    """Everything but sleep."""
    return run.play(8, yaw=45).play(3).yawn().yawn().yawn().absent(12).play(3)


def test_nothing_is_raised_at_a_standstill_and_a_nap_leaves_no_signs():
    run = Timeline(15).at(60).awake(40).at(0).play(8, yaw=45).absent(12).shut(60).play(1).shut(5).play(1)
    assert run.status[:2] == ("unknown", ("parked",))
    assert (run.at(60).awake(20).alerts, run.status.level) == ([], "awake")


def test_a_camera_fault_is_raised_even_then():
    assert Timeline().at(0).play(1).blind(15).alerts == ["camera_lost"]


def test_a_parked_gps_wanders():
    run = Timeline().at(0).play(1)
    for speed_kmh in (0.4, 1.9, 4.5, 0.8, 3, 1.2) * 3:
        run.at(speed_kmh).shut(1)
    assert (run.alerts, run.levels_between(0, 20)) == ([], {"unknown"})


@pytest.mark.parametrize(("speed_kmh", "after_s"), [(30, 0), (5, 0), (None, 0), (3, 2)])
def test_moving_off_with_shut_eyes_alarms(speed_kmh, after_s):
    assert Timeline().at(0).play(1).shut(9).at(speed_kmh).shut(3).alarms == approx([10 + after_s] * 3, abs=0.05)


@pytest.mark.parametrize("slow", [{"speed_kmh": 2}, {"speed_kmh": 9.9}, {"speed_kmh": 15, "reverse": True}])
def test_creeping_or_reversing_only_shut_eyes_alarm(slow):
    run = misbehave(Timeline(15).at(60).awake(20).at(**slow))
    assert (run.alerts, run.status.level) == ([], "awake")
    assert run.shut(2).alerts == ["microsleep"]


def test_looks_while_parking_are_not_held_against_the_driver():
    run = Timeline().at(60).play(15).at(5).play(20, yaw=45).at(60).play(1, yaw=45).play(3)
    assert run.alerts == []


def test_what_is_running_goes_on_at_a_standstill():
    run = Timeline().at(60).play(2).shut(2).at(0).shut(5)
    assert (run.alarms, run.status.level) == (approx([3, 5, 8], abs=0.1), "asleep")
    assert run.play(1).alerts[-1] == "eyes_opened"
    assert Timeline().at(60).absent(11).at(0).absent(5).alerts == ["unwatched"]


@pytest.mark.parametrize("speed_kmh", [None, -1, 301, float("nan"), float("inf")])
def test_an_unknown_or_absurd_speed_counts_as_moving(speed_kmh):
    run = misbehave(Timeline(15).at(0).play(1).at(speed_kmh).awake(20))
    assert run.alerts == ["distracted", "attentive", "drowsy", "unwatched", "watched"]
    assert {event.speed_kmh for event in run.events} == {None}


@pytest.mark.parametrize("speed_kmh", [0, 6])
def test_the_usual_pose_is_learned_only_while_driving(speed_kmh):
    assert Timeline(10).at(speed_kmh).play(120, yaw=40).at(10).play(30).play(4, yaw=40).times("distracted") == approx(
        [153], abs=0.3
    )


def test_a_gaze_that_is_not_back_three_seconds_after_the_warning_is_an_alarm():
    run = Timeline().at(60).play(15).play(8, pitch=30)
    assert run.times("distracted", "unresponsive") == approx([18, 21], abs=0.3)
    assert (run.of("unresponsive")[0].cause, run.status.level) == ("looking_away", "asleep")
    run.at(0).play(2, pitch=30).play(3)
    assert run.alerts == ["distracted", "unresponsive", "eyes_opened", "attentive"]
    [end] = run.of("eyes_opened")
    assert (end.t, end.start, end.duration_s, end.seen_shut_s) == approx((25.4, 18, 7.4, 0), abs=0.3)


def test_looking_back_in_time_or_an_unknown_speed_is_no_alarm():
    assert Timeline().at(60).play(15).play(5.5, yaw=45).play(3).alarms == []
    assert Timeline().play(15).play(20, yaw=45).alarms == []
    assert Timeline(alerts=Alerts(distracted_enabled=False)).at(60).play(15).play(20, yaw=45).alerts == []


def test_that_alarm_outlasts_the_face_and_after_an_acknowledgement_waits_for_another_look():
    run = Timeline().at(60).play(15).play(4, yaw=45).absent(4)
    run.take(run.monitor.acknowledge("button")).play(10, yaw=45).play(35).play(7, yaw=45)
    assert run.alarms == approx([21, 74], abs=0.3)


def test_shut_eyes_take_that_alarm_over_without_lowering_it():
    run = Timeline().at(60).play(15).play(7, yaw=45).shut(2, yaw=45).shut(5)
    assert (run.alerts, run.status.alarm) == (["distracted", "unresponsive"], "unresponsive")
    assert run.play(1.5).alerts.count("eyes_opened") == 1


@pytest.mark.parametrize("shared", [False, True])
def test_alerts_carry_the_speed_and_only_if_asked_the_position(shared):
    run = Timeline().reload(vehicle=Vehicle(position=shared)).at(63.0, position=HERE).play(1).shut(2)
    found, alarm = (event.payload() for event in run.events)
    assert (alarm["speed_kmh"], alarm.get("position")) == (63, HERE if shared else None)
    assert "speed_kmh" not in found


def test_a_pause_ends_the_alarm_in_its_own_name_and_holds_the_next():
    run = Timeline().play(1).shut(2)
    run.take(run.monitor.pause()).shut(4)
    assert (run.of("alarm_acknowledged")[0].by, run.status[:3]) == ("pause", ("unknown", ("paused",), None))
    assert run.take(run.monitor.resume()).alerts == ["microsleep", "alarm_acknowledged", "microsleep", "sleep"]


def test_a_pause_keeps_pairs_whole():
    run = Timeline().play(15).play(4, yaw=45)
    run.take(run.monitor.pause()).play(3).play(4, yaw=45).play(3).blind(12)
    assert run.take(run.monitor.resume()).alerts == ["distracted", "attentive", "camera_lost", "unwatched"]


def test_switching_a_warning_off_ends_it_but_an_alarm_goes_on():
    run = Timeline().play(1).shut(2).absent(11).reload(alerts=Alerts(closure_enabled=False, unwatched_enabled=False))
    assert (run.absent(1).alerts[-1], run.status.alarm) == ("watched", "unresponsive")


def test_a_new_kind_needs_only_a_rule_and_its_rows_in_the_table(monkeypatch):
    def leaning(seen, found, policy):
        if seen.face and abs(seen.face.roll) > 20:
            found.hold(Condition("leaning"))

    monkeypatch.setitem(KINDS, "leaning", Kind("warning", "upright", needs=Activity.DRIVING))
    monkeypatch.setitem(KINDS, "upright", Kind("all_clear"))
    run = Timeline()
    for rules in (run.monitor.person._every_frame, run.monitor.person._at_a_look):
        rules.append(leaning)
    assert run.at(0).play(1, roll=30).alerts == []
    assert run.at(50).play(1, roll=30).play(1).alerts == ["leaning", "upright"]
