"""An eye, painted on the head's texture with its lids where the mesh's eyelid action puts them."""

import cv2
import numpy as np

from edge_tracker.frame import Image
from edge_tracker.mesh.builtin import ACTION_UNITS, vertex
from edge_tracker.mesh.model import Floats
from edge_tracker.simulator.brush import WHITE, Plane, ramp
from edge_tracker.simulator.look import Look
from edge_tracker.simulator.skin import X, Y, to_texels

# Lengths are in the mesh's units.
REACH = np.array((0.32, 0.22))  # of the painted part, from the eye's centre
EDGE = 0.016
IRIS, PUPIL, GLINT = 0.094, 0.04, 0.012  # radii
IRIS_Y = -0.012
GLINT_OFFSET = (-0.025, -0.022)
GAZE_REACH = (0.09, 0.05)
PUPIL_TONE, GLINT_TONE = 0.04, 0.9
SCLERA = (0.28, 0.62)  # its tone: a constant, and a share of the skin's
CORNER_SHADE, LID_SHADE, LID_SHADOW = 0.4, 0.5, 0.07
LASH_WIDTH, LASH_DARK = 0.016, 0.8
LOWER_LASH_WIDTH, LOWER_LASH_DARK = 0.012, 0.25
CREASE_Y, CREASE_ARCH, CREASE_WIDTH, CREASE_DARK = -0.04, -0.115, 0.014, 0.4


class Eye:
    """The picture's left (-1) or right (1) eye."""

    def __init__(self, look: Look, face: Floats, side: int, texture: Image) -> None:
        inner, outer, upper, lower = (
            face[vertex(name, side), :2].tolist()
            for name in ("eye_inner", "eye_outer", "upper_lid_inner", "lower_lid_inner")
        )
        centre = np.add(inner, outer) / 2
        (left, top), (right, bottom) = np.rint(to_texels(np.array([centre - REACH, centre + REACH]))).astype(int)
        self._tile = texture[top:bottom, left:right]
        self._look = look
        self._x, self._y = X[:, left:right] - float(centre[0]), Y[top:bottom]
        half_width = (outer[0] - inner[0]) / 2
        along = self._x / half_width  # -1 at the inner corner, 1 at the outer
        self._from_corners = self._y - along * (outer[1] - inner[1]) / 2 - float(centre[1])
        # A parabola through both corners, which is 1 at the lids' vertices.
        self._arch = np.maximum(1 - along**2, 0) / (1 - float((upper[0] - centre[0]) / half_width) ** 2)
        self._shut = upper[1], lower[1]
        self._within = ramp((1 - np.abs(along)) * abs(half_width) + EDGE, 3 * EDGE)
        self._sclera = (SCLERA[0] + SCLERA[1] * look.skin) * (1 - CORNER_SHADE * along**2)
        crease = _line(self._from_corners - CREASE_Y - CREASE_ARCH * self._arch, CREASE_WIDTH) * self._within
        self._skin = self._tile * (1 - CREASE_DARK * look.crease * crease) / WHITE
        self._painted: tuple[float, float, float] | None = None

    def paint(self, eyelid: float, gaze_x: float, gaze_y: float) -> None:
        """Repaint this eye's part of the texture."""
        if self._painted == (eyelid, gaze_x, gaze_y):
            return
        self._painted = eyelid, gaze_x, gaze_y
        upper, lower = (
            self._from_corners
            - self._arch * float(shut + ACTION_UNITS["eyelid"][lid][1] * eyelid * self._look.aperture)
            for shut, lid in zip(self._shut, ("upper_lid_inner", "lower_lid_inner"), strict=True)
        )
        ball = self._ball(self._x - gaze_x * GAZE_REACH[0], self._y - IRIS_Y - gaze_y * GAZE_REACH[1])
        ball *= 1 - LID_SHADE * ramp(LID_SHADOW / 2 - upper, LID_SHADOW)
        opening = np.maximum(ramp(upper, EDGE) - ramp(lower, EDGE), 0)
        tone = self._skin * (1 - LOWER_LASH_DARK * self._within * _line(lower - LOWER_LASH_WIDTH, LOWER_LASH_WIDTH))
        tone += (ball - tone) * opening
        tone *= 1 - LASH_DARK * self._within * _line(upper, LASH_WIDTH * self._look.lashes)
        self._tile[:] = cv2.convertScaleAbs(tone, alpha=WHITE)

    def _ball(self, x: Plane, y: Plane) -> Plane:
        """The eyeball with no lids, given each texel's place from the pupil."""
        radius = np.hypot(x, y)
        ball: Plane = self._sclera + (self._look.iris - self._sclera) * ramp(IRIS - radius, EDGE)
        ball += (PUPIL_TONE - ball) * ramp(PUPIL - radius, EDGE)
        ball += (GLINT_TONE - ball) * _line(x - GLINT_OFFSET[0], GLINT) * _line(y - GLINT_OFFSET[1], GLINT)
        return ball


def _line(distance: Plane, width: float) -> Plane:
    """1 on a line, fading to either side."""
    return np.exp(np.square(distance) * np.float32(-0.5 / width**2))
