"""The head's texture: the neutral face from the front, with the skull unfolded around it.

Places and widths are in the mesh's units, and are given for the picture's right half.
"""

import cv2
import numpy as np

from edge_tracker.frame import Image
from edge_tracker.mesh.builtin import vertex
from edge_tracker.mesh.model import Floats
from edge_tracker.simulator.brush import WHITE, Plane, curve, grain, paint, ramp
from edge_tracker.simulator.look import Look

TEXELS = 80  # to a unit
LEFT, TOP, WIDTH, HEIGHT = -2.0, -1.8, 4.0, 4.6
X = np.arange(WIDTH * TEXELS, dtype=np.float32)[None, :] / TEXELS + np.float32(LEFT)
Y = np.arange(HEIGHT * TEXELS, dtype=np.float32)[:, None] / TEXELS + np.float32(TOP)
SHAPE = (Y.size, X.size)

# Soft light and shade: the vertex it lies by, its offset, its half-width and half-height, and the log of its gain.
SHADING = [
    ("forehead", 0, -0.05, 0.5, 0.25, 0.10),
    ("fold_inner", 0.12, 0.10, 0.26, 0.15, -0.26),  # eye socket
    ("eye_inner", -0.03, -0.07, 0.08, 0.14, -0.24),
    ("eye_outer", 0.04, 0.0, 0.08, 0.07, -0.12),
    ("upper_lid_inner", 0.08, -0.08, 0.11, 0.05, 0.20),  # the lid's bulge
    ("under_eye", -0.05, -0.05, 0.16, 0.035, -0.12),
    ("nose_ridge", 0, -0.05, 0.07, 0.3, 0.14),
    ("nose_tip", 0, -0.02, 0.08, 0.07, 0.15),
    ("nose_side", 0.02, 0.12, 0.06, 0.2, -0.13),
    ("nose_base", 0, -0.01, 0.18, 0.05, -0.38),
    ("nose_wing", -0.14, 0.06, 0.055, 0.028, -1.1),  # nostril
    ("nose_wing", 0, -0.01, 0.03, 0.08, -0.3),
    ("nose_wing", 0.1, 0.14, 0.05, 0.1, -0.11),  # the fold from nose to mouth
    ("mouth_corner", 0.09, -0.12, 0.05, 0.12, -0.09),
    ("cheek", 0, -0.2, 0.2, 0.16, 0.12),
    ("cheek", 0.22, 0.25, 0.16, 0.25, -0.10),
    ("upper_lip", 0, -0.08, 0.03, 0.06, -0.08),
    ("mouth_corner", 0, 0, 0.045, 0.04, -0.35),
    ("lower_lip", 0, -0.08, 0.11, 0.03, 0.2),
    ("lower_lip", 0, 0.08, 0.2, 0.055, -0.3),
    ("chin", 0, -0.16, 0.17, 0.1, 0.09),
    ("chin", 0, 0.75, 1.0, 0.35, -0.55),
]
MOTTLE = ((16, 0.018), (5, 0.018), (2, 0.018))  # texels across, strength
UPPER_LIP, LOWER_LIP, SEAM = 0.66, 0.78, 0.3  # tones, against the skin's
BROW_ABOVE, BROW_BELOW = np.array((0.025, 0.04, 0.0)), np.array((0.05, 0.035, 0.01))  # from inner end to outer
BROW_OPACITY = 0.85
HAIR_EDGE = ((0, 0.7, 1.08, 1.28, 1.45, 1.6, 2.0), (0, 0.03, 0.25, 1.2, 1.25, 1.05, 1.9))  # x; depth below the hairline
HAIRLINE = (-0.55, -1.45)  # y, from a fringe to balding
BEARD_EDGE = ((0, 0.3, 0.55, 0.9, 1.3, 1.6), (0.82, 0.84, 0.98, 0.75, 0.3, 2.0))  # x, y
MASK_EDGE = ((0, 0.2, 0.6, 1.15, 1.3), (0.22, 0.26, 0.38, 0.42, 2.8))
MASK_TONE, MASK_PLEAT, PLEATS_A_UNIT = 0.85, 0.05, 4
SOFT, RAGGED = 0.14, 0.025  # an edge of hair
STRANDS, STUBBLE = (2, 24), (1.5, 2.5)  # texels across and down
HAIR_GRAIN = 0.22


def to_texels(points: Floats) -> Floats:
    """Where points of the neutral face lie in the texture."""
    texels: Floats = (points[..., :2] - (LEFT, TOP)) * TEXELS
    return texels


def across(face: Floats, names: str) -> Floats:
    """A smooth line from the picture's left to its right, through vertices named from the outside to the middle."""
    *sides, middle = names.split()
    order = [*(vertex(name, -1) for name in sides), vertex(middle), *(vertex(name, 1) for name in reversed(sides))]
    return curve(face[order])


def paint_skin(look: Look, face: Floats) -> Image:
    """Everything on the head but its eyes."""
    rng = np.random.default_rng(look.seed)
    light = _shading(face) + sum(grain(rng, SHAPE, size, size) * strength for size, strength in MOTTLE)
    tone = look.skin * np.exp(light)
    stubble = look.hair * (1 + HAIR_GRAIN * grain(rng, SHAPE, *STUBBLE))
    strands = grain(rng, SHAPE, *STRANDS)

    upper, lower = (across(face, f"mouth_corner {lip}_side {lip}") for lip in ("upper_lip", "lower_lip"))
    seam = across(face, "mouth_corner upper_seam_side upper_seam")
    lips = _stencil(np.concatenate([upper, seam[::-1]])), _stencil(np.concatenate([lower, seam[::-1]]))
    for stencil, gain in zip((*lips, _stencil(seam, width=1)), (UPPER_LIP, LOWER_LIP, SEAM), strict=True):
        tone *= 1 + (gain - 1) * stencil
    chin = _below(BEARD_EDGE, face[vertex("nose_base"), 1] + SOFT - BEARD_EDGE[1][0], 2 * SOFT)
    tone += (stubble - tone) * chin * (1 - np.maximum(*lips)) * look.beard * BROW_OPACITY
    for side in (-1, 1):
        line = face[[vertex(name, side) for name in ("brow_inner", "brow", "brow_outer")], :2]
        top, bottom = (curve(line + np.outer(offset * look.brows, (0, 1))) for offset in (-BROW_ABOVE, BROW_BELOW))
        tone += (stubble - tone) * _stencil(np.concatenate([top, bottom[::-1]]), blur=1.6) * BROW_OPACITY

    bare = _below(HAIR_EDGE, float(np.interp(look.hairline, (0, 1), HAIRLINE)) + RAGGED * strands, SOFT)
    tone += (look.hair * (1 + HAIR_GRAIN * strands) - tone) * (1 - bare)
    if look.mask:
        cloth = MASK_TONE + MASK_PLEAT * np.sin(2 * np.pi * PLEATS_A_UNIT * (Y + SOFT * X * X))
        tone += (cloth - tone) * _below(MASK_EDGE, 0, RAGGED)
    return np.asarray(cv2.convertScaleAbs(tone, alpha=WHITE), dtype=np.uint8)


def _shading(face: Floats) -> Plane:
    """The sum of SHADING's Gaussians, each of which is a column times a row."""
    spots = {
        (side * (face[vertex(name, 1), 0] + dx), face[vertex(name, 1), 1] + dy, *rest)
        for name, dx, dy, *rest in SHADING
        for side in (-1, 1)
    }
    x, y, wide, high, gain = np.array(sorted(spots)).T
    total = (gain * np.exp(-(((Y - y) / high) ** 2) / 2)) @ np.exp(-(((X.T - x) / wide) ** 2) / 2).T
    return np.asarray(total, dtype=np.float32)


def _stencil(points: Floats, width: float | None = None, blur: float = 1.0) -> Plane:
    """1 inside a polygon, or along a line, and 0 elsewhere."""
    inside = np.zeros(SHAPE, np.uint8)
    paint(inside, to_texels(points), 1, width=width)
    return np.multiply(cv2.GaussianBlur(inside, (0, 0), blur), 1 / WHITE, dtype=np.float32)


def _below(edge: tuple[tuple[float, ...], tuple[float, ...]], offset: float | Plane, softness: float) -> Plane:
    """1 below a symmetrical edge, and 0 above it."""
    return ramp((Y - np.interp(np.abs(X), *edge) - offset).astype(np.float32), softness)
