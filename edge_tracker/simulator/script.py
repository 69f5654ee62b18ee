"""The demo: somebody blinks, looks about, yawns, sleeps through every step of the alarm, and wakes."""

import math
from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np

from edge_tracker.frame import Frame
from edge_tracker.simulator.person import Person
from edge_tracker.simulator.pose import Pose
from edge_tracker.simulator.scene import background, noisy

DEMO_FPS = 30
DEMO_SECONDS = 34  # long enough for PERCLOS, which waits until it has seen 30
BLINKS = (1.6, 4.0, 6.9, 9.0, 14.6, 25.6, 28.2, 31.7)  # the second at which each starts
BLINK = ((0, 1), (0.07, 0), (0.13, 0), (0.27, 1))  # seconds into a blink, share of the lid's opening
# Each parameter's departure from the default pose, as (second, amount); it eases from one to the next.
MOVES = {
    "yaw": ((4.6, 0), (5.3, 18), (5.9, 18), (6.8, -12), (7.4, -12), (8.1, 0)),
    "gaze_x": ((4.5, 0), (4.7, 0.6), (5.3, 0.2), (5.9, 0.2), (6.1, -0.6), (6.8, -0.2), (8.1, 0)),
    "jaw_drop": ((9.8, 0), (10.9, 0.95), (12.9, 1), (13.8, 0)),
    "outer_brow_raise": ((9.8, 0), (10.9, 0.5), (12.9, 0.5), (13.8, 0), (23.4, 0), (23.7, 0.7), (25, 0)),
    "eyelid": (
        (10, 0),
        (11, -0.25),
        (12.9, -0.25),
        (13.6, 0),
        (15.4, 0),
        (16, -0.8),
        (23.4, -0.8),
        (23.6, 0.1),
        (25, 0),
    ),
    "pitch": ((9.8, 0), (11, -7), (12.9, -7), (13.8, 0), (16.5, 0), (22, 11), (23.4, 11), (24, 0)),
    "roll": ((16.5, 0), (22, 6), (23.4, 6), (24.1, 0)),
    "y": ((16.5, 0), (22, 9), (23.4, 9), (24, 0)),
}
# Nobody sits quite still: (amount, cycles in the whole demo), so that it loops with no jump.
SWAY = {"pitch": (1.2, 7), "yaw": (2.0, 4), "roll": (1.0, 3), "x": (3.0, 2), "y": (1.0, 8), "size": (0.6, 1)}


def demo_pose(t: float) -> Pose:
    """What the person is doing at second `t`."""
    t %= DEMO_SECONDS
    pose = Pose()._asdict()
    for name, keys in MOVES.items():
        pose[name] += _eased(keys, t)
    for name, (amount, cycles) in SWAY.items():
        pose[name] += amount * math.sin(math.tau * cycles * t / DEMO_SECONDS)
    pose["eyelid"] *= min(_eased(BLINK, t - start) for start in BLINKS)
    return Pose(**pose)


def demo_frames(loop: bool = False) -> Iterator[Frame]:
    """The demo at 320x240, as fast as it can be drawn, and the same every time."""
    person, room, rng = Person(), background(), np.random.default_rng(0)
    for index in count() if loop else range(DEMO_SECONDS * DEMO_FPS):
        t = index / DEMO_FPS
        image = room.copy()
        person.draw(image, demo_pose(t))
        yield Frame(noisy(image, rng), t)


def _eased(keys: tuple[tuple[float, float], ...], t: float) -> float:
    for (start, before), (end, after) in pairwise(keys):
        if t < end:
            progress = max(t - start, 0) / (end - start)
            return before + (after - before) * (1 - math.cos(math.pi * progress)) / 2
    return keys[-1][1]
