"""The eye model: each eye's openness and gaze, whether it can be seen, and where its centre is.

A coarse glimpse of each eye is taken on every frame. The model reads an eye when that has changed, or grown old.
In between, tracker 1 carries the lid and tracker 3 the iris.
"""

import numpy as np

from edge_tracker.kernels.crops import CONTRAST_FLOOR, EYE_HEIGHT, EYE_SCALE, EYE_WIDTH
from edge_tracker.kernels.crops import EyeOutput as Out
from edge_tracker.kernels.iris import GLIMPSE_STEP, fix_iris, follow_iris
from edge_tracker.kernels.layout import GLIMPSE, GLIMPSE_HEIGHT, GLIMPSE_WIDTH, LID, PITCH, ROLL, SIZE, YAW
from edge_tracker.kernels.network import infer
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, chance, clamp, f32, kernel, levels, share
from edge_tracker.kernels.view import crop, reduce
from edge_tracker.kernels.warp import project

CHANGED = f32(0.05)  # mean squared difference of two glimpses of unit variance
OLDEST_S, LOW_OLDEST_S, WIDE_OPEN = f32(0.59), f32(0.29), f32(0.5)  # an alarm may hang on eyes that are less open
# A doubtful reading, or one far above the other eye's, is taken again this soon and averaged over as long.
DOUBTFUL_S, DOUBTFUL_ERROR, APART = f32(0.09), f32(0.15), f32(0.3)
UNREAD_S = f32(1e6)  # the age of an eye that has not been read yet
APERTURE_ERROR = f32(0.09)  # as a share of it
LID_CARRY, LEAST_CARRY, MOST_CARRY = f32(0.6), f32(0.03), f32(0.15)  # the last is a share of the openness
WORTH_WATCHING = f32(0.25)
MOST_STRAY = f32(0.2)  # sizes from the mesh's eye
RECENTRE = f32(0.6)
OFF_CENTRE = f32(0.08)  # a crop this far off is read again
EDGE = f32(0.12)  # sizes; an eye nearer than this to the frame's edge is cut off
SMALLEST_READABLE = f32(12)  # pixels between the eyes
FAR_YAW, HIDDEN_YAW = f32(0.5), f32(1.1)  # the far eye of a turned head counts for less, then for nothing
BOWED_PITCH, HIDDEN_PITCH = f32(0.65), f32(0.95)  # and so do both eyes of a bowed one, behind their brows


@kernel
def mesh_eye(work: Record, q: Array, side: int) -> tuple[Real, Real]:
    centre = work.patch.eyes[side]
    return project(q, centre[0], centre[1], centre[2])


@kernel
def glimpse(work: Record, eye: Record) -> None:
    now, q = eye.glimpse, work.anchored
    crop(work.wide, work.taps, eye.x, eye.y, GLIMPSE_STEP * q[SIZE], q[ROLL], GLIMPSE_WIDTH, GLIMPSE_HEIGHT, False, now)
    mean, gain = levels(now, 0, GLIMPSE, f32(CONTRAST_FLOOR))
    for i in range(GLIMPSE):
        now[i] = (now[i] - mean) * gain


@kernel
def read_eye(work: Record, image: Array, eye: Record, side: int) -> Real:
    """Run the model on the eye, move the eye's place toward the centre found, and give how far off it was."""
    net, size, roll = work.eye_model, work.anchored[SIZE], work.anchored[ROLL]
    step, cos, sin = size / f32(EYE_SCALE), np.cos(roll), np.sin(roll)
    reach_x = step * HALF * (f32(EYE_WIDTH) * abs(cos) + f32(EYE_HEIGHT) * abs(sin)) + step
    reach_y = step * HALF * (f32(EYE_WIDTH) * abs(sin) + f32(EYE_HEIGHT) * abs(cos)) + step
    reduce(image, work.close_up, eye.x, eye.y, reach_x, reach_y, step)
    crop(work.close_up, work.taps, eye.x, eye.y, step, roll, EYE_WIDTH, EYE_HEIGHT, side == 0, net.crop)
    infer(net, EYE_WIDTH, EYE_HEIGHT)
    out, way = net.output, f32(2 * side - 1)
    shut, aperture = chance(out[Out.SHUT.value]), max(out[Out.APERTURE.value], ZERO)
    eye.fixed_openness, eye.visible = (ONE - shut) * aperture, chance(out[Out.VISIBLE.value])
    eye.error = eye.fixed_openness * (shut + shut + APERTURE_ERROR)  # the mean distance to the truth, open or shut
    eye.fixed_yaw, eye.fixed_pitch = way * out[Out.GAZE_YAW.value], out[Out.GAZE_PITCH.value]
    off_x, off_y = way * eye.visible * out[Out.X.value], eye.visible * out[Out.Y.value]
    eye.x += RECENTRE * size * (cos * off_x - sin * off_y)
    eye.y += RECENTRE * size * (sin * off_x + cos * off_y)
    return max(abs(off_x), abs(off_y))


@kernel
def exposed(work: Record, side: int) -> Real:
    """How far the face model expects this eye to show."""
    turned_away = work.anchored[YAW] * f32(2 * side - 1)
    by_yaw = (HIDDEN_YAW - turned_away) / (HIDDEN_YAW - FAR_YAW)
    by_pitch = (HIDDEN_PITCH - work.anchored[PITCH]) / (HIDDEN_PITCH - BOWED_PITCH)
    return (ONE - work.sunglasses * work.sunglasses) * clamp(min(by_yaw, by_pitch), ZERO, ONE)


@kernel
def oldest_s(eye: Record, other: Record) -> Real:
    """How long a reading stands while the eye looks the same."""
    lowest = min(eye.fixed_openness, other.fixed_openness if other.visible > HALF else ONE)
    if lowest > WIDE_OPEN:
        return OLDEST_S
    doubtful = eye.visible > HALF and (eye.error > DOUBTFUL_ERROR or eye.fixed_openness > lowest + APART)
    return DOUBTFUL_S if doubtful else LOW_OLDEST_S


@kernel
def anchor_eye(work: Record, image: Array, eye: Record, side: int, seconds: Real) -> None:
    """The eye rides on the tracked mesh from frame to frame, on a short leash from the anchored one."""
    (from_x, from_y), (to_x, to_y) = mesh_eye(work, work.previous, side), mesh_eye(work, work.q, side)
    home_x, home_y = mesh_eye(work, work.anchored, side)
    leash = MOST_STRAY * work.anchored[SIZE] * eye.visible
    eye.x = clamp(eye.x + to_x - from_x, home_x - leash, home_x + leash)
    eye.y = clamp(eye.y + to_y - from_y, home_y - leash, home_y + leash)
    eye.age_s += seconds
    glimpse(work, eye)
    changed = follow_iris(eye) > CHANGED and exposed(work, side) > WORTH_WATCHING
    if changed or eye.age_s >= oldest_s(eye, work.left if side else work.right):
        openness, error = eye.fixed_openness, eye.error
        if read_eye(work, image, eye, side) > OFF_CENTRE:
            read_eye(work, image, eye, side)
        elif not changed:
            rate = share(eye.age_s, DOUBTFUL_S)
            eye.fixed_openness = openness + rate * (eye.fixed_openness - openness)
            eye.error = error + rate * (eye.error - error)
        glimpse(work, eye)
        fix_iris(eye)
        eye.age_s, eye.fixed_lid, eye.yaw, eye.pitch = ZERO, work.q[LID], eye.fixed_yaw, eye.fixed_pitch
    reach = LEAST_CARRY + MOST_CARRY * eye.fixed_openness
    eye.openness = max(eye.fixed_openness + clamp(LID_CARRY * (work.q[LID] - eye.fixed_lid), -reach, reach), ZERO)


@kernel
def readable(work: Record, image: Array, eye: Record, side: int) -> Real:
    """The chance that the eye's reading means anything."""
    size = work.anchored[SIZE]
    edge = EDGE * size
    in_frame = edge < eye.x < image.shape[1] - edge and edge < eye.y < image.shape[0] - edge
    return eye.visible * exposed(work, side) if in_frame and size >= SMALLEST_READABLE else ZERO
