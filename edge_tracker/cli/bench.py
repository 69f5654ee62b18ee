"""`edge-tracker bench`: what a frame costs on this machine, measured on the simulated person."""

import argparse
import resource
import statistics
import time
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from edge_tracker.cli.playback import for_simulation
from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.simulator import DEMO_FPS, Look, Person, background, demo_frames, demo_pose, noisy
from edge_tracker.watcher import Watcher

SECONDS = 15
BATCH = 30  # frames drawn at a time, so that drawing neither fills a small board's memory nor empties its caches
MILLISECONDS, KIB_IN_MB = 1e3, 1e6 / 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def _scene(person: Person | None) -> Iterator[Frame]:
    room, rng = background(), np.random.default_rng(0)
    for index in range(SECONDS * DEMO_FPS):
        image, t = room.copy(), index / DEMO_FPS
        if person:
            person.draw(image, demo_pose(t))
        yield Frame(noisy(image, rng), t)


def _costs(watcher: Watcher, frames: Iterable[Frame]) -> list[float]:
    """Milliseconds of CPU for each frame but the first, which also sets up the detector."""
    costs, source = [], iter(frames)
    while batch := list(islice(source, BATCH)):
        for frame in batch:
            before = time.process_time()
            watcher.see(frame)
            costs.append((time.process_time() - before) * MILLISECONDS)
    return costs[1:]


def run(args: argparse.Namespace, config: Config) -> int:
    config = for_simulation(config)
    scenes = {
        "a person": islice(demo_frames(), SECONDS * DEMO_FPS),
        "sunglasses": _scene(Person(Look(sunglasses=True))),
        "an empty seat": _scene(None),
    }
    print(f"{'scene':16}{'mean ms':>10}{'slowest ms':>12}{f'of a core at {DEMO_FPS} fps':>22}")
    for name, frames in scenes.items():
        watcher = Watcher(config)
        costs, detector = _costs(watcher, frames), watcher.tracker.detector_name
        del watcher  # or two would count toward the peak
        mean = statistics.fmean(costs)
        print(f"{name:16}{mean:10.3f}{max(costs):12.2f}{mean * DEMO_FPS / MILLISECONDS:22.1%}", flush=True)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / KIB_IN_MB
    print(f"\nDetector: {detector}. Patch: {config.tracker.patch}. Peak memory: {peak_mb:.0f} MB.")
    print("CPU time from a 320x240 frame to its events. The camera's own work is not counted.")
    return 0
