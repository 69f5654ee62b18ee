"""A new run takes over the last one's unfinished alerts, or ends them."""

import pytest
from pytest import approx

from tests.rules.timeline import Timeline


def troubled():
    run = Timeline(15).awake(20).yawn().yawn().yawn().play(4, yaw=45).absent(11).blind(1, "unplugged")
    assert run.alerts == ["drowsy", "distracted", "unwatched", "camera_lost"]
    run.events.clear()
    return run


@pytest.mark.parametrize(("recent", "ended"), [(True, ["attentive"]), (False, ["recovered", "attentive"])])
def test_what_cannot_be_carried_on_ends_at_once_and_the_rest_when_it_is_over(recent, ended):
    run = troubled().restart(recent=recent).blind(2, "unplugged")
    assert [(event.event_type, event.by) for event in run.events] == [(name, "restart") for name in ended]
    assert run.play(5).status.level == ("drowsy" if recent else "awake")
    assert sorted(run.awake(32).alerts) == ["attentive", "camera_restored", "recovered", "watched"]
    assert (run.of("camera_restored")[0].reason, run.of("recovered")[0].reasons) == ("unplugged", ("yawns",))


def test_an_alarm_is_carried_on_whole():
    run = Timeline().play(5).shut(0.6, pitch=(0, 25)).absent(3).restart().absent(4).play(1)
    assert run.alarms == approx([6, 8, 11], abs=0.1)
    assert {event.cause for event in run.events if event.kind.step} == {"slump"}
    [end] = run.of("eyes_opened")
    assert (end.start, end.duration_s, end.seen_shut_s) == approx((5, 7.6, 0.6), abs=0.1)


def test_an_old_alarm_is_closed_and_shut_eyes_raise_a_new_one():
    run = Timeline().play(1).shut(2).restart(recent=False).absent(8)
    assert (run.alerts, run.of("alarm_acknowledged")[0].by) == (["microsleep", "alarm_acknowledged"], "restart")
    assert run.shut(2).of("microsleep")[1].cause == "eyes_shut"
