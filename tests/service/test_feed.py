"""Frames are left to gather while nothing is urgent, which must cost no frame and delay no alarm."""

import math
from types import SimpleNamespace

import pytest

from edge_tracker.cameras import playback
from edge_tracker.cameras.playback import Playback
from edge_tracker.config.camera import Camera
from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame
from edge_tracker.service import feed
from edge_tracker.service.daemon import Daemon
from tests.service.scripted import OPEN, PICTURES, SHUT


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, sleeps=0, monotonic=lambda: clock.now)

    def sleep(seconds):
        clock.now, clock.sleeps = clock.now + seconds, clock.sleeps + (seconds > 0)

    clock.sleep = sleep
    monkeypatch.setattr(playback, "time", clock)
    monkeypatch.setattr(feed, "time", clock)
    return clock


def play(monkeypatch, script, seconds, fps=30, room=math.inf):
    frames = (Frame(PICTURES[script(n / fps)][n % 7], n / fps) for n in range(seconds * fps))
    monkeypatch.setattr(Playback, "room", room)
    monkeypatch.setattr(feed, "open_live", lambda _: Playback("scripted", frames))


@pytest.mark.parametrize(
    ("fps", "room", "hurry", "most_sleeps", "latest_s"),
    [
        (30, math.inf, False, 90, feed.LULL_S),
        (30, math.inf, True, 300, 0),
        (60, 7, False, 180, 3.5 / 60),
        (30, 0, False, 300, 0),
    ],
)
def test_frames_gather_as_far_as_the_source_has_room(monkeypatch, clock, fps, room, hurry, most_sleeps, latest_s):
    play(monkeypatch, lambda _: OPEN, 10, fps, room)
    frames = feed.Feed(Camera())
    times = [(frames.read(hurry).t, clock.now) for _ in range(10 * fps)]
    assert [t for t, _ in times] == [n / fps for n in range(10 * fps)]
    assert max(read_at - t for t, read_at in times) <= latest_s + 1e-9
    assert clock.sleeps <= most_sleeps


def test_an_alarm_is_not_delayed(monkeypatch, clock, camera, tmp_path):
    play(monkeypatch, lambda t: SHUT if t % 3.01 > 2.3 else OPEN, 30)
    daemon, delays = Daemon(load_config(None, [f"state_dir={tmp_path}", "alerts.microsleep_s=0.5"])), []
    monkeypatch.setattr(
        daemon, "_show", lambda events: delays.extend(clock.now - event.t for event in events if event.kind.step)
    )
    daemon.run()
    daemon.close()
    assert delays == pytest.approx([0] * 10, abs=1e-9)
    assert clock.sleeps < 0.6 * 30 * 30
