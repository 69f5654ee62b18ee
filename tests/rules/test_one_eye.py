"""One good eye is enough."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Eyes
from tests.rules.timeline import SHUT, Timeline

SIDES = pytest.mark.parametrize("bad", ["left_open", "right_open"])


@SIDES
def test_a_dressing_loses_its_vote_once_the_other_eye_has_blinked(bad):
    run = Timeline(**{bad: 0.95}).awake(4).shut(7).play(2)
    assert run.alarms == approx([5, 7, 10], abs=0.1)
    assert run.status.alarm is None


@SIDES
def test_with_no_blink_to_go_by_a_dressing_only_delays_the_alarm(bad):
    assert Timeline(**{bad: 0.95}).play(2).shut(10).alarms == approx([8, 10], abs=0.1)


@SIDES
def test_a_lid_that_is_always_down_is_not_sleep_and_does_not_hide_it(bad):
    run = Timeline(**{bad: SHUT}).play(20).awake(60)
    assert (run.alerts, run.status.level, len(run.of("blink"))) == ([], "awake", approx(15, abs=2))
    assert run.shut(2).alarms == approx([81], abs=0.1)


@SIDES
def test_winks_between_blinks_are_never_a_closure(bad):
    run = Timeline()
    for _ in range(5):
        run.awake(4).play(15, **{bad: SHUT}).play(1).play(2, **{bad: SHUT})
    assert run.alerts == []


@SIDES
def test_an_eye_that_moves_again_gets_its_vote_back(bad):
    run = Timeline(left_open=0.9) if bad == "right_open" else Timeline(right_open=0.9)
    run.awake(20).usual = {"lids": 0.9, "visible": 0.95}
    assert run.awake(4).play(3, **{bad: SHUT}).alarms == []


def test_a_dressing_alone_is_not_an_eye_in_view():
    run = Timeline(left_open=0.95).awake(20).play(3, right_visible=0.05)
    assert run.status[:2] == ("unknown", ("eyes_hidden",))


@pytest.mark.parametrize(("use", "read", "ignored"), [("left", "right", "left"), ("right", "left", "right")])
def test_eyes_use_names_the_persons_own_eye(use, read, ignored):
    run = Timeline(eyes=Eyes(use=use)).play(2).play(2, **{f"{ignored}_open": SHUT})
    assert run.play(2, **{f"{read}_open": SHUT}).alarms == approx([5], abs=0.1)


def test_a_far_eye_that_only_seems_to_shut_does_not_cost_the_near_one_its_vote():
    run = Timeline(left_error=0.24)
    for _ in range(5):
        run.play(1).play(0.3, left_open=SHUT)
    assert run.play(3, left_open=SHUT).alarms == []
