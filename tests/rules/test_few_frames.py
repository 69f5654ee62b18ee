"""With few frames the level is never `awake`, and shut eyes still alarm."""

import pytest

from tests.rules.timeline import Timeline

FEW = pytest.mark.parametrize("fps", [0.3, 0.6, 1, 2])


@FEW
def test_few_frames_are_not_awake_and_still_alarm(fps):
    run = Timeline(fps).play(10)
    assert run.status[:2] == ("unknown", ("too_few_frames",))
    assert run.shut(20).alarms[0] <= 10 + 3 / fps
    assert run.status.alarm == "unresponsive"
    assert run.play(7).alerts[-1] == "eyes_opened"
    assert "awake" not in run.levels_between(2, 40)


@FEW
def test_blinks_caught_in_two_frames_running_raise_nothing(fps):
    run = Timeline(fps).play(10 / fps)
    for _ in range(20):
        run.shut(2 / fps).play(3 / fps)
    assert run.alerts == []


def test_frames_that_come_in_bursts_are_few():
    run = Timeline().play(2)
    for _ in range(5):
        run.dropped = 1
        run.play(2).dropped = 0
        run.shut(0.2)
    assert run.alarms[0] < 9


@pytest.mark.parametrize("fps", [3, 5])
def test_three_frames_a_second_are_enough(fps):
    assert Timeline(fps).play(20).levels_between(0, 20) == {"awake"}


def test_it_recovers_with_the_frame_rate():
    run = Timeline(dropped=0.98).play(20)
    run.dropped = 0
    assert run.play(3).status.level == "awake"


def test_a_stall_is_unknown_until_the_next_frame():
    run = Timeline().play(2)
    assert run.take(run.monitor.stall()).status[:2] == ("unknown", ("too_few_frames",))
    assert run.play(0.05).status.level == "awake"
