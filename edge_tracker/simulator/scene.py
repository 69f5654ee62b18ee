"""What surrounds the simulated person: a room, its light and the camera's noise."""

from functools import cache

import cv2
import numpy as np

from edge_tracker.frame import Image
from edge_tracker.simulator.brush import WHITE, Plane, grain

WALL, WALL_SHADE = 0.55, 0.04
FURNITURE, FURNITURE_TONES = 7, (-0.16, 0.16)
DEFOCUS = 0.008  # of the picture's width
NOISE_STOCK = 1 << 16  # spare samples, so that each frame can take a different run of them


def background(width: int = 320, height: int = 240, seed: int = 0) -> Image:
    """An empty room, out of focus."""
    rng = np.random.default_rng(seed)
    room = WALL + WALL_SHADE * grain(rng, (height, width), width / 2, height / 2)
    for _ in range(FURNITURE):
        (top, bottom), (left, right) = (np.sort(rng.integers(0, side, 2)) for side in (height, width))
        room[top:bottom, left:right] += rng.uniform(*FURNITURE_TONES)
    return _to_image(cv2.GaussianBlur(room, (0, 0), DEFOCUS * width) * WHITE)


def lit(image: Image, gain: float = 1.0, slope: float = 0.0) -> Image:
    """The image `gain` times as bright; the share `slope` is added at the right and taken off at the left."""
    return _to_image(image * (gain * (1 + slope * np.linspace(-1, 1, image.shape[1], dtype=np.float32))))


def noisy(image: Image, rng: np.random.Generator, sigma: float = 2.0) -> Image:
    """The image with a sensor's noise, of `sigma` grey levels."""
    start = rng.integers(NOISE_STOCK)
    noise = _noise(image.size)[start : start + image.size].reshape(image.shape)
    return np.asarray(cv2.addWeighted(image, 1, noise, sigma, 0, dtype=cv2.CV_8U), dtype=np.uint8)


@cache
def _noise(pixels: int) -> Plane:
    return np.random.default_rng(0).standard_normal(pixels + NOISE_STOCK, dtype=np.float32)


def _to_image(levels: cv2.typing.MatLike) -> Image:
    return np.asarray(cv2.convertScaleAbs(np.maximum(levels, 0)), dtype=np.uint8)
