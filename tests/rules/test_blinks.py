"""Blinks are counted once each, whole or partial, whoever makes them."""

import pytest
from pytest import approx

from edge_tracker.config.rules import Alerts
from edge_tracker.simulator import Pose
from tests.rules.timeline import Timeline
from tests.tracking.scene import Scene


@pytest.mark.parametrize(("fps", "dropped"), [(30, 0), (15, 0), (10, 0), (30, 0.15)])
@pytest.mark.parametrize("lids", [0.6, 1.1])
def test_each_blink_spans_closing_to_reopening(fps, dropped, lids):
    run = Timeline(fps, dropped, lids=lids).awake(60)
    blinks = run.of("blink")
    assert [blink.start for blink in blinks] == approx(list(range(2, 60, 4)), abs=0.2)
    assert sum(blink.duration_s for blink in blinks) / len(blinks) == approx(0.3, abs=0.06)
    assert run.alerts == []
    assert run.status.blinks_per_minute == approx(15, abs=1)


@pytest.mark.parametrize(("lids", "share"), [(0.9, 0.6), (0.9, 0.4), (0.6, 0.5)])
@pytest.mark.parametrize("frames", [2, 10])
def test_partial_blinks_count(lids, share, frames):
    run = Timeline(lids=lids)
    for _ in range(20):
        run.play(2).play(frames / 30, lids=lids * share)
    assert len(run.play(1).of("blink")) == 20


def test_a_blink_has_a_depth_and_speeds():
    run = Timeline(noise=0)
    run.random.random = lambda: 0.5  # no stray frames
    run.play(2).play(0.1, lids=(0.9, 0)).play(0.2, lids=0).play(0.3, lids=(0, 0.9)).play(1)
    (blink,) = run.of("blink")
    assert (blink.amplitude, blink.peak_closing_speed, blink.peak_reopening_speed) == approx((1, 10, 3.3), rel=0.15)


@pytest.mark.parametrize("phases", [(0.1, 0.1, 0.2), (0.1, 0.2, 0.3), (0.2, 0.3, 0.4)])
def test_a_blink_s_phases_are_timed_within_a_frame(phases):
    """From pixels, because the timing allows for how the eye model reads lids."""
    (closing_s, closed_s, reopening_s), wide = phases, Pose().eyelid
    scene = Scene().play(2).play(closing_s, eyelid=(wide, 0)).play(closed_s, eyelid=0)
    scene.play(reopening_s, eyelid=(0, wide)).play(1)
    (blink,) = (event for event in scene.events if event.event_type == "blink")
    assert (blink.closing_s, blink.closed_s, blink.reopening_s) == approx(phases, abs=1 / 30)


@pytest.mark.parametrize(("noise", "blinks"), [(0.005, 1), (0.04, 0)])
def test_a_dip_of_a_quarter_is_a_blink_only_in_a_steady_reading(noise, blinks):
    assert len(Timeline(noise=noise).play(4).play(0.1, lids=0.66).play(1).of("blink")) == blinks


@pytest.mark.parametrize(("bottom", "blinks"), [(0.1, 1), (0.6, 0)])
def test_a_blink_just_after_the_gaze_has_sunk(bottom, blinks):
    run = Timeline(noise=0).play(2).play(0.37, lids=0.7)
    assert len(run.play(0.15, lids=bottom).play(2, lids=0.7).of("blink")) == blinks


def test_a_double_blink_is_two():
    run = Timeline().play(2).shut(0.15).play(0.15, lids=0.65).shut(0.15).play(1)
    assert len(run.of("blink")) == 2


def test_a_blink_that_ends_with_the_gaze_lowered_is_one():
    assert len(Timeline().play(2).shut(0.15).play(3, lids=0.55).play(2).of("blink")) == 1


def test_a_glance_down_and_a_stray_frame_are_none():
    assert Timeline().play(2).play(1.5, lids=0.4).play(2).shut(1 / 30).play(2).of("blink") == []


@pytest.mark.parametrize(("lids", "blinks"), [(0.6, 0), (0.25, 1)])
def test_half_a_second_is_a_blink_only_if_it_is_deep(lids, blinks):
    assert len(Timeline().play(2).play(0.5, lids=lids).play(2).of("blink")) == blinks


@pytest.mark.parametrize(("before", "after"), [(1.1, 0.6), (0.6, 1.1)])
def test_glasses_put_on_or_taken_off(before, after):
    run = Timeline(lids=before).awake(40).play(1, visible=0.1, lids=0.4)
    run.usual["lids"] = after
    run.play(1.5).blink().awake(20)
    assert run.alerts == []
    assert len([t for t in run.times("blink") if t > 42]) == 6


def test_unreported_blinks_still_give_a_rate():
    run = Timeline(alerts=Alerts(blink_enabled=False)).awake(60)
    assert run.of("blink") == []
    assert run.status.blinks_per_minute == approx(15, abs=1)
