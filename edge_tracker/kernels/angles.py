"""From the trackers' angles to the head's.

Weak perspective measures from the line of sight, by which a head that only leans aside seems to turn.
"""

import numpy as np

from edge_tracker.kernels.options import ONE, Array, Real, clamp, f32, kernel
from edge_tracker.kernels.warp import rotation

DEGREES = f32(57.29578)


@kernel
def head_angles(q: Array, x: Real, y: Real, focal_length: Real) -> tuple[Real, Real, Real]:
    """Pitch, yaw and roll in degrees, of a head seen at (x, y) from the frame's middle.

    They are a neck's: yaw about the camera's upright, then pitch, then roll about the nose.
    """
    across, down, away = rotation(q, ONE)
    level = np.sqrt(x * x + focal_length * focal_length)
    distance = np.sqrt(level * level + y * y)
    cos, sin = level / distance, y / distance  # tip the line of sight back to the horizon
    upright = (cos * down[0] + sin * away[0], cos * down[1] + sin * away[1], cos * down[2] + sin * away[2])
    pitch = np.arcsin(clamp(-upright[2], -ONE, ONE))
    yaw = np.arctan2(-across[2], cos * away[2] - sin * down[2]) - np.arctan2(x, focal_length)
    return pitch * DEGREES, yaw * DEGREES, np.arctan2(upright[0], upright[1]) * DEGREES
