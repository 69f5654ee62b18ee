"""From a frame entering the camera's queue to its alert reaching a subscriber, through the real tracker and Mosquitto.

python -m benchmarks.latency [--alerts 500] [--speed 30] [--set KEY=VALUE ...]
"""

import argparse
import logging
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from edge_tracker.cameras.source import LiveSource
from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame, Image
from edge_tracker.service import feed
from edge_tracker.service.daemon import Daemon
from edge_tracker.simulator import DEMO_FPS, demo_frames
from tests.broker import Broker
from tests.service.scripted import serving

TARGET_MS = 20


class Loop(LiveSource):
    """The demo, drawn beforehand and played again and again. It notes when each frame was handed over."""

    def __init__(self, images: list[Image], speed: float) -> None:
        super().__init__("the demo")
        self.offered_at: list[float] = []
        self._images, self._speed = images, speed

    def read(self, timeout: float) -> Frame:
        time.sleep(1 / DEMO_FPS / self._speed)
        number = len(self.offered_at)
        self.offered_at.append(time.monotonic())
        return Frame(self._images[number % len(self._images)], number / DEMO_FPS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alerts", type=int, default=500)
    parser.add_argument("--speed", type=float, default=30, help="times real time")
    parser.add_argument("--set", action="append", default=[])
    args = parser.parse_args()
    logging.basicConfig(level=logging.ERROR)
    source = Loop([frame.image.copy() for frame in demo_frames()], args.speed)
    with (
        TemporaryDirectory() as folder,
        Broker(Path(folder)) as broker,
        patch.object(feed, "open_live", lambda _: source),
    ):
        listener = broker.listen("+/+/alert")
        with serving(Daemon(load_config(None, [*broker.settings, f"state_dir={folder}", *args.set]))) as daemon:
            while len(listener.heard) < args.alerts:
                time.sleep(1)
    delays_ms = [1000 * (heard.at - source.offered_at[round(heard.value["t"] * DEMO_FPS)]) for heard in listener.heard]
    median, p99, worst = np.percentile(delays_ms, [50, 99, 100])
    print(f"{len(delays_ms)} alerts with {daemon.watcher.tracker.detector_name}")
    print(f"median {median:.2f} ms, 99th percentile {p99:.2f} ms, worst {worst:.2f} ms")
    return int(p99 >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
