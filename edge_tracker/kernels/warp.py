"""The shape-free patch x(q), and its Jacobian."""

import numpy as np

from edge_tracker.kernels.layout import ACTIONS, PITCH, POSE, ROLL, SIZE, SMOOTH, YAW, X, Y
from edge_tracker.kernels.options import ONE, ZERO, Array, Real, Record, copy, f32, kernel, u64
from edge_tracker.kernels.view import aim, fetch, slopes, to_view

MIDDLE_Y = f32(0.5)  # of the patch, in sizes under the eyes

Row = tuple[Real, Real, Real]


@kernel
def rotation(q: Array, scale: Real) -> tuple[Row, Row, Row]:
    """scale · Rz(roll) · Ry(yaw) · Rx(pitch), by rows."""
    cp, sp, cw, sw = np.cos(q[PITCH]), np.sin(q[PITCH]), np.cos(q[YAW]), np.sin(q[YAW])
    cr, sr = np.cos(q[ROLL]) * scale, np.sin(q[ROLL]) * scale
    return (
        (cr * cw, -cr * sw * sp - sr * cp, -cr * sw * cp + sr * sp),
        (sr * cw, -sr * sw * sp + cr * cp, -sr * sw * cp - cr * sp),
        (scale * sw, scale * cw * sp, scale * cw * cp),
    )


@kernel
def along(row: Row, x: Real, y: Real, z: Real) -> Real:
    return row[0] * x + row[1] * y + row[2] * z


@kernel
def project(q: Array, x: Real, y: Real, z: Real) -> tuple[Real, Real]:
    """Weak perspective: where a point of the mesh falls in the frame."""
    across, down, _ = rotation(q, q[SIZE])
    return q[X] + along(across, x, y, z), q[Y] + along(down, x, y, z)


@kernel
def set_slant(patch: Record, across: Real, down: Real) -> None:
    patch.slant[0], patch.slant[1] = across, down
    for i in range(u64(patch.count)):
        patch.evening[i] = ONE - across * patch.neutral[0, i] - down * (patch.neutral[1, i] - MIDDLE_Y)


@kernel
def sample(work: Record, q: Array, first: int, last: int) -> None:
    """Fill a run of `patch.values` from the view, under the state q."""
    patch, view, points = work.patch, work.wide, work.patch.points
    for axis in range(3):
        copy(patch.neutral[axis], points[axis], first, last)
        for action in range(ACTIONS):
            amount, run = q[POSE + action], patch.runs[POSE + action]
            if amount != ZERO and patch.moves_along[action, axis]:
                moves, places = patch.actions[action, axis], points[axis]
                for i in range(u64(max(run[0], first)), u64(min(run[1], last))):
                    places[i] += amount * moves[i]
    across, down, _ = rotation(q, q[SIZE] / f32(view.factor))
    origin_u, origin_v = to_view(view, q[X], q[Y])
    width, height = f32(view.width), f32(view.height)
    for i in range(u64(first), u64(last)):
        x, y, z = points[0, i], points[1, i], points[2, i]
        aim(work.taps, i, origin_u + along(across, x, y, z), origin_v + along(down, x, y, z), width, height)
    fetch(view, work.taps, patch.values, first, last, patch.evening)


@kernel
def linearise(work: Record, q: Array) -> None:
    """The derivatives of the values just sampled under q. Those by x, y and size are for a change of one size.

    The papers take finite differences, at twelve more samplings a frame. The chain rule needs none.
    """
    patch, points, jacobian = work.patch, work.patch.points, work.patch.jacobian
    scale = q[SIZE] / f32(work.wide.factor)
    across, down, away = rotation(q, scale)
    ear_u, ear_v, ear_w = across[0] / scale, down[0] / scale, away[0] / scale  # the axis that pitch turns about
    cos, sin = np.cos(q[ROLL]), np.sin(q[ROLL])
    for i in range(u64(patch.count)):
        by_u, by_v = slopes(work.taps, i)
        jacobian[X, i], jacobian[Y, i] = by_u * patch.evening[i] * scale, by_v * patch.evening[i] * scale
    shrink = ONE / scale
    for i in range(u64(patch.count)):  # one loop over so many arrays would not vectorise
        by_u, by_v = jacobian[X, i] * shrink, jacobian[Y, i] * shrink
        x, y, z = points[0, i], points[1, i], points[2, i]
        u, v, w = along(across, x, y, z), along(down, x, y, z), along(away, x, y, z)
        jacobian[PITCH, i] = by_u * (ear_v * w - ear_w * v) + by_v * (ear_w * u - ear_u * w)
        jacobian[YAW, i] = -w * (by_u * cos + by_v * sin)
        jacobian[ROLL, i] = by_v * u - by_u * v
        jacobian[SIZE, i] = by_u * u + by_v * v
    across, down, _ = rotation(q, f32(1))
    for parameter in range(POSE, SMOOTH):
        moves, row = patch.actions[parameter - POSE], jacobian[parameter]
        for i in range(u64(patch.runs[parameter, 0]), u64(patch.runs[parameter, 1])):
            x, y, z = moves[0, i], moves[1, i], moves[2, i]
            row[i] = jacobian[X, i] * along(across, x, y, z) + jacobian[Y, i] * along(down, x, y, z)
