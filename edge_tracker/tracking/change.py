"""Which parts of the picture have changed, by a thumbnail of it."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Image

ROWS, COLUMNS, TAPS = 12, 16, 4  # its cells, and the taps each way in one
CHANGED_SHARE, LEAST_CHANGE = 0.1, 4.0  # of a cell's grey over the darkest, which haze lifts; and in grey levels


def thumbnail(image: Image) -> Image:
    height, width = image.shape
    taps = image[:: max(height // (ROWS * TAPS), 1), :: max(width // (COLUMNS * TAPS), 1)]
    return np.asarray(cv2.resize(taps, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA), np.uint8)


def changed(before: Image, after: Image) -> NDArray[np.bool_]:
    return np.asarray(cv2.absdiff(before, after) > LEAST_CHANGE + CHANGED_SHARE * (before - before.min()))


def cells_about(image: Image, x: float, y: float, reach_x: float, reach_y: float) -> tuple[slice, slice]:
    """The cells that a box in the frame touches."""

    def span(centre: float, reach: float, scale: float) -> slice:
        return slice(max(int((centre - reach) * scale), 0), max(math.ceil((centre + reach) * scale), 0))

    return span(y, reach_y, ROWS / image.shape[0]), span(x, reach_x, COLUMNS / image.shape[1])
