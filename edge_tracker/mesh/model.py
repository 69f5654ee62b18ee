"""A deformable face: g = g0 + D·shape + A·actions.

Axes are the picture's: x right, y down, z away from the camera. The origin lies between the eyes' centres, and the
unit is the distance between them. A pose turns the face by pitch (chin down), then yaw (nose right), then roll
(clockwise).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
ORDINARY_LID = 0.8  # the eyelid action of an eye whose openness is 1
ACTIONS = (
    "jaw_drop",
    "lip_stretch",
    "lip_corner_depress",
    "upper_lip_raise",
    "brow_lower",
    "outer_brow_raise",
    "eyelid",
)


class Features(NamedTuple):
    """Vertices that mark parts of the face. A pair is (left, right) in the picture."""

    eye_outer: tuple[int, int]
    eye_inner: tuple[int, int]
    brow: tuple[int, int]
    mouth_corner: tuple[int, int]
    nose_tip: int
    lower_lip: int


class Mesh(NamedTuple):
    """With every action at 0 the face is neutral and its eyes are shut; `eyelid` 1 opens them wide."""

    vertices: Floats  # g0, (vertices, 3)
    triangles: NDArray[np.int64]  # (triangles, 3)
    shape_units: Floats  # D, (units, vertices, 3)
    action_units: Floats  # A, (7, vertices, 3), in the order of ACTIONS
    features: Features

    def deformed(self, shape: Floats, actions: Floats) -> Floats:
        """The vertices of one person making one expression."""
        moved: Floats = np.tensordot(shape, self.shape_units, 1) + np.tensordot(actions, self.action_units, 1)
        return self.vertices + moved

    def eye_centres(self, vertices: Floats) -> Floats:
        """(2, 3): midway between each eye's corners."""
        return (vertices[list(self.features.eye_outer)] + vertices[list(self.features.eye_inner)]) / 2
