"""The eye model: each eye's openness, whether it can be seen, and where its centre is.

A coarse glimpse of each eye is taken on every frame. The model reads an eye when that has changed, or grown old.
"""

import numpy as np

from edge_tracker.kernels.crops import CONTRAST_FLOOR, EYE_HEIGHT, EYE_SCALE, EYE_WIDTH
from edge_tracker.kernels.crops import EyeOutput as Out
from edge_tracker.kernels.layout import GLIMPSE_HEIGHT, GLIMPSE_WIDTH, ROLL, SIZE, YAW
from edge_tracker.kernels.network import infer
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, chance, clamp, f32, kernel, levels
from edge_tracker.kernels.view import crop, reduce
from edge_tracker.kernels.warp import project

GLIMPSE, GLIMPSE_STEP = GLIMPSE_WIDTH * GLIMPSE_HEIGHT, f32(0.05)
CHANGED = f32(0.04)  # mean squared difference of two glimpses of unit variance
OLDEST_S = f32(0.29)
WORTH_WATCHING = f32(0.25)
MOST_STRAY = f32(0.2)  # sizes from the mesh's eye
RECENTRE = f32(0.6)
OFF_CENTRE = f32(0.08)  # a crop this far off is read again
EDGE = f32(0.12)  # sizes; an eye nearer than this to the frame's edge is cut off
SMALLEST_READABLE = f32(12)  # pixels between the eyes
FAR_YAW, HIDDEN_YAW = f32(0.3), f32(1.0)  # the far eye of a turned head counts for less, then for nothing


@kernel
def mesh_eye(work: Record, q: Array, side: int) -> tuple[Real, Real]:
    centre = work.patch.eyes[side]
    return project(q, centre[0], centre[1], centre[2])


@kernel
def glimpse_changed(work: Record, eye: Record, keep: bool) -> bool:
    now, q = work.solver.weighted, work.anchored
    crop(work.wide, work.taps, eye.x, eye.y, GLIMPSE_STEP * q[SIZE], q[ROLL], GLIMPSE_WIDTH, GLIMPSE_HEIGHT, now)
    mean, gain = levels(now, 0, GLIMPSE, f32(CONTRAST_FLOOR))
    change = ZERO
    for i in range(GLIMPSE):
        value = (now[i] - mean) * gain
        change += (value - eye.glimpse[i]) * (value - eye.glimpse[i])
        if keep:
            eye.glimpse[i] = value
    return bool(change > CHANGED * f32(GLIMPSE))


@kernel
def read_eye(work: Record, image: Array, eye: Record) -> Real:
    """Run the model on the eye, move the eye's place toward the centre found, and give how far off it was."""
    net, size, roll = work.eye_model, work.anchored[SIZE], work.anchored[ROLL]
    step, cos, sin = size / f32(EYE_SCALE), np.cos(roll), np.sin(roll)
    reach_x = step * HALF * (f32(EYE_WIDTH) * abs(cos) + f32(EYE_HEIGHT) * abs(sin)) + step
    reach_y = step * HALF * (f32(EYE_WIDTH) * abs(sin) + f32(EYE_HEIGHT) * abs(cos)) + step
    reduce(image, work.close_up, eye.x, eye.y, reach_x, reach_y, step)
    crop(work.close_up, work.taps, eye.x, eye.y, step, roll, EYE_WIDTH, EYE_HEIGHT, net.activations[0])
    infer(net, EYE_WIDTH * EYE_HEIGHT)
    eye.openness, eye.visible = max(net.output[Out.OPENNESS.value], ZERO), chance(net.output[Out.VISIBLE.value])
    eye.error = max(net.output[Out.ERROR.value], ZERO)
    off_x, off_y = eye.visible * net.output[Out.X.value], eye.visible * net.output[Out.Y.value]
    eye.x += RECENTRE * size * (cos * off_x - sin * off_y)
    eye.y += RECENTRE * size * (sin * off_x + cos * off_y)
    return max(abs(off_x), abs(off_y))


@kernel
def exposed(work: Record, side: int) -> Real:
    """How far the face model expects this eye to show."""
    turned_away = work.anchored[YAW] * f32(2 * side - 1)
    return (ONE - work.sunglasses) * clamp((HIDDEN_YAW - turned_away) / (HIDDEN_YAW - FAR_YAW), ZERO, ONE)


@kernel
def anchor_eye(work: Record, image: Array, eye: Record, side: int, seconds: Real) -> None:
    """The eye rides on the tracked mesh from frame to frame, on a short leash from the anchored one."""
    (from_x, from_y), (to_x, to_y) = mesh_eye(work, work.previous, side), mesh_eye(work, work.q, side)
    home_x, home_y = mesh_eye(work, work.anchored, side)
    leash = MOST_STRAY * work.anchored[SIZE] * eye.visible
    eye.x = clamp(eye.x + to_x - from_x, home_x - leash, home_x + leash)
    eye.y = clamp(eye.y + to_y - from_y, home_y - leash, home_y + leash)
    eye.age_s += seconds
    if eye.age_s >= OLDEST_S or (exposed(work, side) > WORTH_WATCHING and glimpse_changed(work, eye, False)):
        if read_eye(work, image, eye) > OFF_CENTRE:
            read_eye(work, image, eye)
        glimpse_changed(work, eye, True)
        eye.age_s = ZERO


@kernel
def readable(work: Record, image: Array, eye: Record, side: int) -> Real:
    """The chance that the eye's reading means anything."""
    size = work.anchored[SIZE]
    edge = EDGE * size
    in_frame = edge < eye.x < image.shape[1] - edge and edge < eye.y < image.shape[0] - edge
    return eye.visible * exposed(work, side) if in_frame and size >= SMALLEST_READABLE else ZERO
