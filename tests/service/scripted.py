"""A camera and a tracker that show what a test tells them to. Everything after the face state is the product's own.

Run as a module, it is the command line with these two in place: see `main`.
"""

import itertools
import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from edge_tracker import watcher
from edge_tracker.cli import main as cli
from edge_tracker.frame import Frame
from edge_tracker.service import feed
from edge_tracker.service.local_server import LocalServer
from edge_tracker.tracking.seat import Seat
from tests.rules.timeline import AWAKE

FPS = 30
OPEN, SHUT, ABSENT = range(3)
FACES = (AWAKE, AWAKE._replace(left_open=0.02, right_open=0.02, eyelid=0.0), None)
PICTURES = np.random.default_rng(0).integers(256, size=(len(FACES), 7, 60, 80), dtype=np.uint8)
PICTURES[:, :, 0, 0] = np.arange(len(FACES))[:, None]  # the first pixel tells the tracker what to see


class Tracker:
    detector_name = "yunet"

    def __init__(self, *_):
        self.seat, self.camera_field_of_view_deg = Seat(), None

    def track(self, frame):
        return FACES[frame.image[0, 0]]

    def reconfigure(self, *_):
        pass


class Camera:
    """Its clock runs `speed` times faster than the real one. `script(t)` is what it shows, else `showing`."""

    name = "scripted"
    dropped = room = 0
    field_of_view_deg = None

    def __init__(self, speed=10, script=None, seconds=float("inf")):
        self.speed, self.script, self.seconds = speed, script, seconds
        self.showing = OPEN
        self.fault = None
        self.stuck = False
        self.steered = None
        self.running = threading.Event()  # clear it to hang the frame loop
        self.running.set()
        self.t = 0.0
        self.longest_wait_s = 0.0  # that a frame would have had to wait for the loop
        self._numbers = itertools.count()
        self._left_at = None

    def read(self, timeout):
        if self._left_at:
            self.longest_wait_s = max(self.longest_wait_s, time.monotonic() - self._left_at)
        self.running.wait()
        time.sleep(1 / FPS / self.speed)
        number = next(self._numbers)
        self.t = number / FPS
        if self.t > self.seconds:
            raise EOFError
        pictures = PICTURES[self.script(self.t) if self.script else self.showing]
        self._left_at = time.monotonic()
        return None if self.fault else Frame(pictures[number % len(pictures)], self.t)

    def now(self):
        return self.t

    def steer_exposure(self, *place):
        self.steered = place

    def close(self):
        pass


def dozing(t):
    """A microsleep every two seconds: two alerts each."""
    return SHUT if t % 2 > 0.7 else OPEN


@contextmanager
def serving(daemon):
    """Run a daemon and its socket in a thread, as `run` does in the main one."""
    with closing(daemon), closing(LocalServer(daemon)):
        thread = threading.Thread(target=daemon.run, daemon=True)
        thread.start()
        try:
            yield daemon
        finally:
            daemon.stop()
            thread.join()


@contextmanager
def spawned(script, settings, *arguments, speed=10, **streams):
    """`edge-tracker run` in a process of its own, which is killed if it is still there at the end."""
    command = [sys.executable, "-m", "tests.service.scripted", "run", *arguments, *(f"--set={s}" for s in settings)]
    environment = {**os.environ, "SCRIPT": script, "SPEED": str(speed)}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], env=environment, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def note_alert(record):
    if hasattr(record, "SEQ"):
        print(f"raised {record.SEQ} {time.monotonic()}", file=sys.stderr, flush=True)
    return True


def main():
    """SCRIPT is `dozing`, `asleep` or `absent`. The last line logged is the longest wait of any frame."""
    script = {"dozing": dozing, "asleep": lambda _: SHUT, "absent": lambda _: ABSENT}[os.environ["SCRIPT"]]
    camera = Camera(float(os.environ["SPEED"]), script)
    watcher.FaceTracker, feed.open_live = Tracker, lambda _: camera
    logging.getLogger("edge_tracker.service.reporter").addFilter(note_alert)
    code = cli.main()
    print(f"longest wait {camera.longest_wait_s}", file=sys.stderr)
    return code


if __name__ == "__main__":
    sys.exit(main())
