"""Ways to make a clip worse, one at a time. Each takes frames and gives frames, and is the same on every run."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import cv2
import numpy as np

from edge_tracker.frame import Frame
from edge_tracker.simulator import lit, noisy

Frames = Iterable[Frame]


def thinned(frames: Frames, fps: float) -> Iterator[Frame]:
    tick = -1
    for frame in frames:
        if (now := math.floor(frame.t * fps + 0.05)) > tick:
            tick = now
            yield frame


def halved(frames: Frames) -> Iterator[Frame]:
    for image, t in frames:
        yield Frame(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), t)


def dimmed(frames: Frames) -> Iterator[Frame]:
    """A quarter of the light, with noise of 3 grey levels."""
    rng = np.random.default_rng(0)
    for image, t in frames:
        yield Frame(noisy(lit(image, 0.25), rng, 3.0), t)


def shaken(frames: Frames) -> Iterator[Frame]:
    """Sway of 2% of the height at 5 to 7 Hz, a random jolt of 0.5% on each frame, and a degree of roll."""
    rng = np.random.default_rng(0)
    for image, t in frames:
        height, width = image.shape
        move = cv2.getRotationMatrix2D((width / 2, height / 2), math.sin(19 * t), 1)
        move[:, 2] += height * (0.02 * np.sin([31 * t, 44 * t]) + rng.normal(0, 0.005, 2))
        yield Frame(cv2.warpAffine(image, move, (width, height), borderMode=cv2.BORDER_REPLICATE), t)


def swept(frames: Frames) -> Iterator[Frame]:
    """Bands of light, from 0.3 to 1.3 times the clip's, that cross the picture every 1.5 s."""
    for image, t in frames:
        band = 0.8 + 0.5 * np.sin(2 * np.pi * (np.linspace(0, 1, image.shape[1], dtype=np.float32) - t / 1.5))
        yield Frame(cv2.convertScaleAbs(image * band), t)


DEGRADATIONS: dict[str, Callable[[Frames], Frames]] = {
    "none": iter,
    "15fps": partial(thinned, fps=15),
    "10fps": partial(thinned, fps=10),
    "half-size": halved,
    "dim": dimmed,
    "shaking": shaken,
    "sweeping-light": swept,
}
