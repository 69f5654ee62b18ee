"""The neck and shoulders: a flat picture that hangs from the head. Lengths are in the mesh's units."""

import cv2
import numpy as np

from edge_tracker.frame import Image
from edge_tracker.simulator.brush import WHITE, grain, ramp, window
from edge_tracker.simulator.look import Look
from edge_tracker.simulator.pose import Projection

NAPE = np.array((0, 0.5, 1.15))  # the point of the head from which it hangs
TEXELS = 24  # to a unit
HALF_WIDTH, HEIGHT = 3.4, 6.0
OUTLINE = ((0, 1.1, 1.4, 1.65, 2.1, 2.5, 3.4, HEIGHT), (0.88, 0.82, 0.94, 1.4, 2.6, 3.0, 3.25, 3.3))  # y, half-width
COLLAR_Y, COLLAR_CURVE = 2.1, 0.7
CHIN_SHADOW = ((1.2, 2.0), (0.6, 0.82))  # y, the neck's tone against the skin's
ROUNDNESS = 0.3  # how much darker the sides are
FOLDS, FOLD_STRENGTH = (9, 40), 0.07  # texels across and down
EDGE = 0.07


class Body:
    """One person's neck and shirt."""

    def __init__(self, look: Look) -> None:
        x = np.arange(-HALF_WIDTH, HALF_WIDTH, 1 / TEXELS, dtype=np.float32)[None, :]
        y = np.arange(0, HEIGHT, 1 / TEXELS, dtype=np.float32)[:, None]
        half_width = np.interp(y, *OUTLINE).astype(np.float32)
        cover = cv2.GaussianBlur(ramp(half_width - np.abs(x), EDGE), (0, 0), EDGE * TEXELS / 2)
        neck = look.skin * np.interp(y, *CHIN_SHADOW)
        shirt = look.shirt * (1 + FOLD_STRENGTH * grain(np.random.default_rng(look.seed), cover.shape, *FOLDS))
        tone = neck + (shirt - neck) * ramp(y - COLLAR_Y + COLLAR_CURVE * x * x, EDGE)
        tone *= 1 - ROUNDNESS * (x / half_width) ** 2
        self._picture, self._cover = (cv2.convertScaleAbs(plane, alpha=WHITE) for plane in (tone * cover, cover))

    def draw(self, image: Image, project: Projection) -> None:
        """It follows the head's place and size, and stays upright."""
        corners = project(NAPE) + np.array([(-HALF_WIDTH, 0), (HALF_WIDTH, HEIGHT)]) * project.size
        if not (found := window(image, corners, 0)):
            return
        part, corner = found
        under = image[part]
        placing = np.column_stack([np.eye(2) * project.size / TEXELS, corners[0] - corner])
        picture, cover = (cv2.warpAffine(plane, placing, under.shape[::-1]) for plane in (self._picture, self._cover))
        under[:] = cv2.add(cv2.multiply(under, cv2.bitwise_not(cover), scale=1 / WHITE), picture)
