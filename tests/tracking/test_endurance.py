"""Long runs through the whole watcher, on real video played back and forth."""

from itertools import cycle, islice

import numpy as np
import pytest

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame
from edge_tracker.simulator import noisy
from edge_tracker.watcher import Watcher

FPS = 30


def there_and_back(path, start=0.0, end=float("inf")):
    with VideoFile(path) as video:
        images = [image for image, t in video if start <= t <= end]
    return images + images[-2:0:-1]


def play(watcher, images, seconds):
    """Gives each frame's events. Fresh noise keeps the camera from reading as frozen."""
    rng = np.random.default_rng(0)
    for index, image in enumerate(islice(cycle(images), seconds * FPS)):
        yield watcher.see(Frame(noisy(image, rng), index / FPS)).events


def test_an_hour_awake_raises_nothing_and_ends_as_accurate_as_it_began(shared, yunet):
    images = there_and_back(shared / "clips" / "talkingface_full_360.mp4", 20, 50)
    watcher, events, poses = Watcher(load_config(None, [f"face.model={yunet}"])), [], []
    for new in play(watcher, images, 3600):
        events += new
        poses.append(watcher.monitor.result.face[2:8])
    assert not [event for event in events if event.kind.is_alert]
    lap, last = len(images), len(poses) // len(images) - 1
    drift = np.abs(np.subtract(poses[:lap], poses[last * lap : (last + 1) * lap])).mean(0)
    assert drift.max() < 1.5  # degrees and pixels
    blinks = np.bincount([int(event.t * FPS / lap) for event in events if event.event_type == "blink"])
    assert blinks[0] > 5
    assert blinks[last] == pytest.approx(blinks[0], abs=2)


def test_ten_minutes_of_shut_eyes_stay_asleep(shared, detector):
    watcher = Watcher(load_config(None, [detector]))
    images = there_and_back(shared / "clips" / "sleep_zju_03M_FNN.mp4", 2, 20)
    levels = [watcher.monitor.result.status.level for _ in play(watcher, images, 600)]
    assert set(levels[2 * FPS :]) == {"asleep"}
