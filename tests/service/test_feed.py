"""Frames are left to gather while no alarm is near, which must cost no frame and delay no alarm."""

import math

import pytest

from edge_tracker.cameras.playback import Playback
from edge_tracker.config.camera import Camera
from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame
from edge_tracker.service import feed
from edge_tracker.service.daemon import Daemon
from tests.service.scripted import OPEN, PICTURES, SHUT


def play(monkeypatch, script, seconds, fps=30, room=math.inf):
    frames = (Frame(PICTURES[script(n / fps)][n % 7], n / fps) for n in range(seconds * fps))
    monkeypatch.setattr(Playback, "room", room)
    monkeypatch.setattr(feed, "open_live", lambda _: Playback("scripted", frames))


@pytest.mark.parametrize(
    ("fps", "room", "slack_s", "most_sleeps", "latest_s"),
    [
        (30, math.inf, 1, 90, feed.LULL_S),
        (30, math.inf, 0, 300, 0),
        (30, math.inf, 0.11, 150, 0.11 - 1 / 30),
        (60, 7, 1, 180, 3.5 / 60),
        (30, 0, 1, 300, 0),
    ],
)
def test_frames_gather_as_far_as_the_source_has_room(monkeypatch, clock, fps, room, slack_s, most_sleeps, latest_s):
    play(monkeypatch, lambda _: OPEN, 10, fps, room)
    frames = feed.Feed(Camera())
    times = [(frames.read(slack_s).t, clock.now) for _ in range(10 * fps)]
    assert [t for t, _ in times] == [n / fps for n in range(10 * fps)]
    assert max(read_at - t for t, read_at in times) <= latest_s + 1e-9
    assert clock.sleeps <= most_sleeps


@pytest.mark.parametrize(("every_s", "shut_s", "steps"), [(3.01, 0.71, 10), (10.03, 7, 9)])
def test_no_step_of_an_alarm_is_delayed(monkeypatch, clock, camera, tmp_path, every_s, shut_s, steps):
    play(monkeypatch, lambda t: SHUT if t % every_s > every_s - shut_s else OPEN, 30)
    daemon, delays = Daemon(load_config(None, [f"state_dir={tmp_path}", "alerts.microsleep_s=0.5"])), []
    monkeypatch.setattr(
        daemon, "_show", lambda events: delays.extend(clock.now - event.t for event in events if event.kind.step)
    )
    daemon.run()
    daemon.close()
    assert delays == pytest.approx([0] * steps, abs=1e-9)
    assert clock.sleeps < 0.4 * 30 * 30
