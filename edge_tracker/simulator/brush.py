"""Smooth curves, and painting them to a fraction of a pixel."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Image
from edge_tracker.mesh.model import Floats

Plane = NDArray[np.floating[Any]]
Window = tuple[slice, slice]
WHITE = 255
SHIFT = 4  # fractional bits of the points given to OpenCV
STEPS = 6  # points on a curve, for each one that it passes through


@cache
def _spline(count: int) -> Floats:
    """Catmull-Rom weights, (points out, points in)."""
    where = np.linspace(0, count - 1, (count - 1) * STEPS + 1)
    d = np.abs(where[:, None] - np.arange(-1, count + 1))
    weights: Floats = np.where(d < 1, (1.5 * d - 2.5) * d * d + 1, (((2.5 - 0.5 * d) * d - 4) * d + 2) * (d < 2))
    weights[:, [1, -2]] += weights[:, [0, -1]]
    return weights[:, 1:-1]


def curve(points: Floats) -> Floats:
    """A smooth line through the points."""
    return _spline(len(points)) @ points


def oval(centre: Floats, half_axes: Floats, roundness: float = 1.0) -> Floats:
    """An ellipse; a roundness under 1 squares it off."""
    angles = np.linspace(0, 2 * np.pi, 4 * STEPS, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points: Floats = centre + np.sign(circle) * np.abs(circle) ** roundness @ half_axes
    return points


def fixed_point(points: Floats) -> NDArray[np.int32]:
    """Pixels as OpenCV takes them with `shift=SHIFT`."""
    return np.rint(points * (1 << SHIFT)).astype(np.int32)


def window(image: Image, points: Floats, margin: int) -> tuple[Window, Floats] | None:
    """The part of the image around the points, and its corner. None if they lie outside."""
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    left, top = max(int(left) - margin, 0), max(int(top) - margin, 0)
    right, bottom = min(int(right) + margin + 1, image.shape[1]), min(int(bottom) + margin + 1, image.shape[0])
    if left >= right or top >= bottom:
        return None
    return (slice(top, bottom), slice(left, right)), np.array((left, top), dtype=float)


def paint(image: Image, points: Floats, tone: float, opacity: float = 1.0, width: float | None = None) -> None:
    """Fill a polygon or, given a width in pixels, draw a line along the points."""
    thickness = max(round(width or 0) - 1, 1)  # OpenCV's smooth lines are a pixel wider than asked
    if not (found := window(image, points, thickness + 1)):
        return
    part, corner = found
    under = image[part]
    over = under.copy()
    outline, grey = [fixed_point(points - corner)], (tone * WHITE,)
    if width is None:
        cv2.fillPoly(over, outline, grey, cv2.LINE_AA, SHIFT)
    else:
        cv2.polylines(over, outline, False, grey, thickness, cv2.LINE_AA, SHIFT)
        opacity *= min(width, 1)
    under[:] = cv2.addWeighted(over, opacity, under, 1 - opacity, 0)


def blend(image: Image, part: Window, picture: Plane, cover: Plane) -> None:
    """Lay a picture, in grey levels, over part of the image; `cover` runs from 0 to 1."""
    under = image[part]
    under[:] = cv2.convertScaleAbs(under + (picture - under) * cover)


def ramp(distance: Plane, softness: float) -> Plane:
    """An edge: 0 well below zero, 1 well above."""
    return np.clip(distance / np.float32(softness) + np.float32(0.5), 0, 1)


def grain(rng: np.random.Generator, shape: tuple[int, ...], across: float, down: float) -> Plane:
    """Smooth noise of about unit strength, whose features are so many pixels wide and high."""
    coarse = rng.standard_normal((int(shape[0] / down) + 2, int(shape[1] / across) + 2), dtype=np.float32)
    return np.asarray(cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC), dtype=np.float32)
