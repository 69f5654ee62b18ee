"""Tracker 3: the iris. Its appearance is the glimpse of the eye model's last fix, and it has two parameters."""

from edge_tracker.kernels.layout import GLIMPSE, GLIMPSE_HEIGHT, GLIMPSE_WIDTH
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, clamp, copy, dot, f32, kernel

GLIMPSE_STEP = f32(0.05)  # sizes between a glimpse's pixels
EYEBALL = f32(0.3)  # sizes that the iris seems to move for each radian
IRIS_REACH = f32(3)  # glimpse pixels from the iris's centre, within which the picture moves with it
DAMPING = f32(1.5)


@kernel
def fix_iris(eye: Record) -> None:
    """Keep the glimpse, and its Jacobian: its gradient where the iris lies."""
    seen = eye.fixed_glimpse
    copy(eye.glimpse, seen, 0, GLIMPSE)
    centre_x = HALF * f32(GLIMPSE_WIDTH - 1) + eye.fixed_yaw * EYEBALL / GLIMPSE_STEP
    for row in range(1, GLIMPSE_HEIGHT - 1):
        for column in range(1, GLIMPSE_WIDTH - 1):
            i = row * GLIMPSE_WIDTH + column
            within = clamp(IRIS_REACH - abs(f32(column) - centre_x), ZERO, ONE)
            eye.iris_slopes[0, i] = within * HALF * (seen[i - 1] - seen[i + 1])
            eye.iris_slopes[1, i] = within * HALF * (seen[i - GLIMPSE_WIDTH] - seen[i + GLIMPSE_WIDTH])


@kernel
def coarse_square(change: Array) -> Real:
    """The mean square over blocks of four pixels. A lid is as large as that, and a moving picture's grain is not."""
    squares = ZERO
    for row in range(GLIMPSE_HEIGHT - 1):
        for column in range(GLIMPSE_WIDTH - 1):
            i = row * GLIMPSE_WIDTH + column
            block = (change[i] + change[i + GLIMPSE_WIDTH]) + (change[i + 1] + change[i + GLIMPSE_WIDTH + 1])
            squares += block * block
    return squares / f32(4 * 4 * (GLIMPSE_HEIGHT - 1) * (GLIMPSE_WIDTH - 1))


@kernel
def follow_iris(eye: Record) -> Real:
    """One damped Gauss-Newton step from the fix. Gives the mean squared change that a sideways move leaves unexplained.

    A move up or down explains nothing, because a closing lid looks just like it.
    """
    across, down = eye.iris_slopes[0], eye.iris_slopes[1]
    a, b, c = (
        dot(across, across, 0, GLIMPSE) + DAMPING,
        dot(across, down, 0, GLIMPSE),
        dot(down, down, 0, GLIMPSE) + DAMPING,
    )
    change = eye.change
    for i in range(GLIMPSE):
        change[i] = eye.glimpse[i] - eye.fixed_glimpse[i]
    x, y = dot(across, change, 0, GLIMPSE), dot(down, change, 0, GLIMPSE)
    scale = GLIMPSE_STEP / EYEBALL / (a * c - b * b)
    eye.yaw, eye.pitch = eye.fixed_yaw + scale * (c * x - b * y), eye.fixed_pitch + scale * (a * y - b * x)
    for i in range(GLIMPSE):
        change[i] -= x / a * across[i]
    return coarse_square(change)
