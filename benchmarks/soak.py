"""A day of frames through the whole daemon, as fast as it takes them, watching its memory and open files.

The daemon's timers run on the frames' clock, so it also sends a day's state, health and telemetry. A subscriber takes
them, because alerts that nobody hears are kept, in memory too, until the outbox is full.

python -m benchmarks.soak [--hours 24] [--set KEY=VALUE ...]
"""

import argparse
import logging
import resource
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from edge_tracker.cameras.source import LiveSource
from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame
from edge_tracker.service import feed
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.local_server import LocalServer
from edge_tracker.simulator import DEMO_FPS, background, demo_frames
from tests.broker import HOST, Broker

SAMPLES = 12
SETTLED = 1  # the sample from which growth is counted
MOST_GROWTH_MB = 2
EMPTY_SEAT_FRAMES = 2 * DEMO_FPS
S_PER_HOUR = 3600


class Sample(NamedTuple):
    hours: float
    memory_mb: float
    open_files: int
    threads: int


class Day(LiveSource):
    """The demo and then an empty seat, over and over. Each read makes the next frame, so none is dropped."""

    def __init__(self, hours: float) -> None:
        super().__init__("the demo")
        self.samples: list[Sample] = []
        self._images = [frame.image.copy() for frame in demo_frames()]
        height, width = self._images[0].shape
        self._images += [background(width, height, 0)] * EMPTY_SEAT_FRAMES
        self._between_samples = round(hours * S_PER_HOUR * DEMO_FPS / SAMPLES)
        self._number = 0

    def now(self) -> float:
        return self._number / DEMO_FPS

    def read(self, timeout: float) -> Frame:
        self._number += 1
        if self._number % self._between_samples == 0:
            self._sample()
        if len(self.samples) == SAMPLES:
            raise EOFError
        return Frame(self._images[self._number % len(self._images)], self.now())

    def _sample(self) -> None:
        memory_mb = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20
        files = len(list(Path("/proc/self/fd").iterdir()))
        self.samples.append(Sample(self.now() / S_PER_HOUR, memory_mb, files, threading.active_count()))
        print("{:6.2f} h {:8.2f} MB {:3} files {:2} threads".format(*self.samples[-1]), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=24)
    parser.add_argument("--set", action="append", default=[])
    args = parser.parse_args()
    logging.basicConfig(level=logging.ERROR)
    day = Day(args.hours)
    with TemporaryDirectory() as folder, Broker(Path(folder)) as broker, patch.object(feed, "open_live", lambda _: day):
        config = load_config(None, [*broker.settings, f"state_dir={folder}", "mqtt.telemetry_hz=1", *args.set])
        subscriber = ["mosquitto_sub", "-h", HOST, "-p", str(broker.open_port), "-t", "#"]
        with subprocess.Popen(subscriber, stdout=subprocess.DEVNULL) as listening:
            try:
                with closing(Daemon(config, clock=day.now)) as daemon, closing(LocalServer(daemon)):
                    daemon.run()
            finally:
                listening.terminate()
    first, last = day.samples[SETTLED], day.samples[-1]
    growth_mb = last.memory_mb - first.memory_mb
    # SQLite opens a journal and its folder for each write, so single samples differ by those.
    files = [sample.open_files for sample in day.samples]
    more_files = min(files[SAMPLES // 2 :]) - min(files[: SAMPLES // 2])
    print(f"after the first {first.hours:.2f} h: memory {growth_mb:+.2f} MB, open files {more_files:+}")
    return int(growth_mb > MOST_GROWTH_MB or more_files > 0)


if __name__ == "__main__":
    sys.exit(main())
