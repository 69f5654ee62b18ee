"""What the simulated person is doing in one frame."""

from typing import NamedTuple

import numpy as np

from edge_tracker.mesh.model import ORDINARY_LID, Floats

GAZE_DEG = (28.0, 20.0)  # that the eyes turn at a `gaze_x` and a `gaze_y` of 1


class Pose(NamedTuple):
    """The tracker's 13 parameters, in FaceState's units, then what it does not track. The defaults suit 320x240."""

    pitch: float = 0.0
    yaw: float = 0.0
    roll: float = 0.0
    x: float = 160.0
    y: float = 104.0
    size: float = 44.0
    jaw_drop: float = 0.0
    lip_stretch: float = 0.0
    lip_corner_depress: float = 0.0
    upper_lip_raise: float = 0.0
    brow_lower: float = 0.0
    outer_brow_raise: float = 0.0
    eyelid: float = ORDINARY_LID  # 0 is shut
    gaze_x: float = 0.0  # -1 to 1, positive to the picture's right
    gaze_y: float = 0.0  # -1 to 1, positive down
    right_eyelid: float | None = None  # the picture's right eye, when it differs from the left

    def eye_angles(self) -> tuple[float, float]:
        """How far the eyes are turned in the head: yaw and pitch, in degrees."""
        return self.gaze_x * GAZE_DEG[0], self.gaze_y * GAZE_DEG[1]

    def rotation(self) -> Floats:
        """(3, 3): pitch, then yaw, then roll."""
        angles = np.radians((self.pitch, self.yaw, self.roll))
        (cp, cw, cr), (sp, sw, sr) = np.cos(angles).tolist(), np.sin(angles).tolist()
        pitch = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        yaw = np.array([[cw, 0, -sw], [0, 1, 0], [sw, 0, cw]])
        roll = np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
        turned: Floats = roll @ yaw @ pitch
        return turned


class Projection:
    """Weak perspective: from the mesh's space to pixels, whose centres are whole numbers."""

    def __init__(self, pose: Pose) -> None:
        self.rotation = pose.rotation()
        self.size = pose.size
        self._matrix = self.rotation[:2].T * pose.size
        self._origin = np.array((pose.x, pose.y))

    def __call__(self, points: Floats) -> Floats:
        pixels: Floats = points @ self._matrix + self._origin
        return pixels

    def nearness(self, side: int) -> float:
        """-1 to 1: how squarely the head's left (-1) or right (1) side faces the camera."""
        return float(-side * self.rotation[2, 0])
