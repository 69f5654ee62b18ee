"""The face model: a few times a second it says whether the mesh lies on a face, and how far it has drifted."""

import numpy as np

from edge_tracker.kernels.crops import FACE_DROP, FACE_SCALE, FACE_SIDE
from edge_tracker.kernels.crops import FaceOutput as Out
from edge_tracker.kernels.layout import JAW, PITCH, ROLL, SIZE, YAW, X, Y
from edge_tracker.kernels.network import infer
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, chance, clamp, f32, kernel, share
from edge_tracker.kernels.view import crop, reduce

VIEW_REACH, VIEW_DROP = f32(1.55), f32(0.55)  # sizes: the view's half side, and its centre under the eyes
MOST_ZOOM = f32(0.5)
# Differences of pitch, yaw, roll, x, y, size (the last three in sizes) and jaw that count as one unit of drift.
TOLERANCE = np.array([0.25, 0.25, 0.16, 0.16, 0.16, 0.16, 0.3], np.float32)
MEMORY_S = np.array([0.9, 0.3, 0.3, 0.3, 0.3, 0.4, 0.015], np.float32)
STEADY_S, MOVING_S, DOUBTFUL_S = f32(0.39), f32(0.12), f32(0.06)  # until the next reading
SURE, GAPING = f32(0.9), f32(0.4)  # a jaw so low may be a yawn's, which only the face model can tell
TURNING = f32(0.9)  # radians a second; the trackers overstate a turn
COVER_MEMORY_S = f32(0.2)


@kernel
def look(work: Record, image: Array, q: Array) -> None:
    """Reduce the part of the frame that the face is in, to about the patch's scale."""
    drop, reach = VIEW_DROP * q[SIZE], VIEW_REACH * q[SIZE]
    x, y = q[X] - drop * np.sin(q[ROLL]), q[Y] + drop * np.cos(q[ROLL])
    reduce(image, work.wide, x, y, reach, reach, q[SIZE] / work.patch.scale)


@kernel
def read_face(work: Record, q: Array) -> Real:
    """Fill `reading` from the view around the pose q, and give the chance that a face is there."""
    net, reading = work.face_model, work.reading
    x, y, size, roll = q[X], q[Y], q[SIZE], q[ROLL]
    cos, sin = np.cos(roll) * size, np.sin(roll) * size
    centre_x, centre_y = x - f32(FACE_DROP) * sin, y + f32(FACE_DROP) * cos
    crop(work.wide, work.taps, centre_x, centre_y, size / f32(FACE_SCALE), roll, FACE_SIDE, FACE_SIDE, False, net.crop)
    infer(net, FACE_SIDE, FACE_SIDE)
    out = net.output
    reading[PITCH], reading[YAW] = out[Out.PITCH.value], out[Out.YAW.value]
    reading[ROLL] = roll + out[Out.ROLL.value]
    reading[X] = x + cos * out[Out.X.value] - sin * out[Out.Y.value]
    reading[Y] = y + sin * out[Out.X.value] + cos * out[Out.Y.value]
    reading[SIZE] = size * np.exp(clamp(out[Out.LOG_SIZE.value], -MOST_ZOOM, MOST_ZOOM))
    reading[JAW] = max(out[Out.MOUTH_OPEN.value], ZERO) / work.patch.jaw_gap
    return chance(out[Out.FACE.value])


@kernel
def note_chances(work: Record, rate: Real) -> None:
    out = work.face_model.output
    work.yawning = chance(out[Out.YAWN.value])
    work.mouth_visible += rate * (chance(out[Out.MOUTH_VISIBLE.value]) - work.mouth_visible)
    work.sunglasses += rate * (chance(out[Out.SUNGLASSES.value]) - work.sunglasses)


@kernel
def drift(a: Array, b: Array, parameters: int) -> Real:
    """The largest difference between two states' first parameters, in tolerances."""
    worst = ZERO
    for i in range(parameters):
        worst = max(worst, abs(a[i] - b[i]) / (TOLERANCE[i] * (a[SIZE] if X <= i <= SIZE else ONE)))
    return worst


@kernel
def anchor_face(work: Record, longest_memory_s: Real) -> Real:
    """Draw `anchored` toward a new reading, gently while they agree. Gives how far apart their poses were."""
    anchored, reading = work.anchored, work.reading
    work.confidence = read_face(work, anchored)
    slip, pose_slip = drift(anchored, reading, JAW + 1), drift(anchored, reading, JAW)
    if work.confidence > HALF:
        leap = clamp(pose_slip - HALF, ZERO, ONE)
        for i in range(JAW + 1):
            anchored[i] += max(share(work.face_age_s, min(MEMORY_S[i], longest_memory_s)), leap) * (
                reading[i] - anchored[i]
            )
        note_chances(work, share(work.face_age_s, COVER_MEMORY_S))
    work.face_age_s = ZERO
    moving = slip > HALF or anchored[JAW] > GAPING or abs(work.velocity[YAW]) > TURNING
    work.face_due_s = DOUBTFUL_S if work.confidence < SURE or slip > ONE else MOVING_S if moving else STEADY_S
    return pose_slip
