"""What a frame gives: the trackers' and the anchors' state, in the units that people use."""

import numpy as np

from edge_tracker.kernels.angles import DEGREES, head_angles
from edge_tracker.kernels.crops import EYE_GAIN, GAZE_PITCH_AT_REST, GAZE_PITCH_GAIN
from edge_tracker.kernels.layout import JAW, LID, SIZE, X, Y
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, clamp, f32, kernel

IRIS_HIDDEN, IRIS_SHOWS = f32(0.2), f32(0.45)  # the openness between which it comes out from behind the lids


@kernel
def iris_seen(eye: Record, readable: Real) -> Real:
    return readable * clamp((eye.openness - IRIS_HIDDEN) / (IRIS_SHOWS - IRIS_HIDDEN), ZERO, ONE)


@kernel
def report_gaze(work: Record) -> None:
    """The head's angles and the eyes' in it. Each eye counts by how well its iris shows."""
    out = work.report
    left, right = iris_seen(work.left, out.left_visible), iris_seen(work.right, out.right_visible)
    out.iris_seen = max(left, right)
    left_share = left / max(left + right, f32(1e-6))
    yaw = work.right.yaw + left_share * (work.left.yaw - work.right.yaw)
    pitch = work.right.pitch + left_share * (work.left.pitch - work.right.pitch)
    cos, sin = np.cos(out.roll / DEGREES), np.sin(out.roll / DEGREES)  # the eyes' own axes roll with the head
    yaw, pitch = cos * yaw - sin * pitch, sin * yaw + cos * pitch
    out.gaze_yaw = out.yaw + DEGREES * f32(EYE_GAIN) * yaw
    out.gaze_pitch = f32(GAZE_PITCH_GAIN) * out.pitch + DEGREES * (f32(EYE_GAIN) * pitch + f32(GAZE_PITCH_AT_REST))


@kernel
def report(work: Record, image: Array, left: Real, right: Real) -> None:
    """Fill `work.report`, given how readable each eye is."""
    out, q, (height, width) = work.report, work.anchored, image.shape
    focal_length = work.focal_length * f32(max(width, height))
    out.pitch, out.yaw, out.roll = head_angles(q, q[X] - HALF * f32(width), q[Y] - HALF * f32(height), focal_length)
    out.confidence, out.x, out.y, out.size = work.confidence, q[X], q[Y], q[SIZE]
    out.jaw_drop, out.lip_stretch = min(q[JAW], ONE), q[JAW + 1]
    out.lip_corner_depress, out.upper_lip_raise = q[JAW + 2], q[JAW + 3]
    out.brow_lower, out.outer_brow_raise, out.eyelid = q[JAW + 4], q[JAW + 5], q[LID]
    out.left_open, out.left_error, out.left_visible = work.left.openness, work.left.error, left
    out.right_open, out.right_error, out.right_visible = work.right.openness, work.right.error, right
    out.mouth_open, out.yawning, out.mouth_visible = q[JAW] * work.patch.jaw_gap, work.yawning, work.mouth_visible
    out.steady = ZERO if work.led_s > ZERO else ONE
    report_gaze(work)
