"""One frame: trackers 1 and 2, the lid search, the anchors with tracker 3, and then learning."""

from edge_tracker.kernels.appearance import learn, restart
from edge_tracker.kernels.eye_anchor import UNREAD_S, anchor_eye, readable
from edge_tracker.kernels.face_anchor import (
    DOUBTFUL_S,
    GAPING,
    MOVING_S,
    anchor_face,
    drift,
    look,
    note_chances,
    read_face,
)
from edge_tracker.kernels.layout import JAW, LID, PARAMETERS, POSE, SIZE, SMOOTH
from edge_tracker.kernels.light import level_light
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, clamp, copy, f32, kernel, share
from edge_tracker.kernels.registration import cost, register, search_lid, set_lid
from edge_tracker.kernels.report import report
from edge_tracker.kernels.shift import search_shift
from edge_tracker.kernels.warp import linearise, sample, set_slant
from edge_tracker.mesh import model

LONGEST_GAP_S = f32(0.15)  # velocity is not trusted for longer
LEARNING_S, FIRST_FRAMES = f32(0.09), f32(10)  # the next frame teaches little more, once a model has seen so many
JACOBIAN_S = f32(0.16)  # it is of the shape-free patch, which changes little however the head moves
VELOCITY_GAIN, VELOCITY_MEMORY_S = f32(0.7), f32(0.02)
ORDINARY_LID = f32(model.ORDINARY_LID)
LID_LEASH = f32(0.3)  # how far the lid search is believed against the eye model
MISFIT_MEMORY_S = f32(0.5)
SURPRISE = f32(2.5)  # times the usual misfit, at which the face model is asked at once
EXPLAINED = f32(1.4)  # times the usual misfit, under which the prediction is as good as tracker 1's fit
JOLT = f32(4)  # a pixel's mean distance under the predicted state, past which the face has jumped
SWEEPING = f32(0.035)  # a change of slant in one frame, past which the face model is asked often
# Under moving shadow, or behind a hand, no appearance lasts from frame to frame. The face model then leads.
UNEXPLAINED, SLIPPED = f32(3), f32(1.2)  # a misfit, and a drift from the face model's reading, that show it
CALM, LED_S = f32(2), f32(0.1)  # it leads until a pixel's mean distance from the last frame stays under this so long
LOWERED, JAW_MOVED = f32(0.45), f32(0.03)
JAW_AGREEMENT, JAW_CREEP = f32(4), f32(0.015)
LED_MEMORY_S = f32(0.04)
LEAST_MISFIT = f32(0.2)
SMALLEST_SIZE = f32(4)
INSPECTIONS = 3


@kernel
def inspect(work: Record, image: Array) -> Real:
    """From a rough place in `reading`, close in on a face, and give the chance that there is one."""
    found = ZERO
    for _ in range(INSPECTIONS):
        look(work, image, work.reading)
        found = read_face(work, work.reading)
    return found


@kernel
def take_patch(work: Record, image: Array) -> None:
    look(work, image, work.q)
    sample(work, work.q, 0, work.patch.count)
    copy(work.patch.values, work.patch.accepted, 0, work.patch.count)


@kernel
def seat(work: Record, image: Array) -> None:
    """Put the trackers where the anchors say, and let both appearance models begin again from there."""
    copy(work.anchored, work.q, 0, JAW + 1)
    work.q[JAW] = min(work.q[JAW], ONE)
    set_slant(work.patch, ZERO, ZERO)
    take_patch(work, image)
    restart(work.fast, work.patch.accepted, work.patch.count)
    restart(work.slow, work.patch.accepted, work.patch.count)


@kernel
def anchor_lid(work: Record, image: Array, seconds: Real) -> tuple[Real, Real]:
    """Read both eyes, and give how readable each is. What they say is what tracker 1 then learns the lids to be."""
    anchor_eye(work, image, work.left, 0, seconds)
    anchor_eye(work, image, work.right, 1, seconds)
    left, right = readable(work, image, work.left, 0), readable(work, image, work.right, 1)
    searched = work.q[LID]
    if left + right > HALF:
        openness = (left * work.left.openness + right * work.right.openness) / (left + right)
        set_lid(work, min(ORDINARY_LID * openness, ONE))
    work.anchored[LID] = work.q[LID] + HALF * clamp(searched - work.q[LID], -LID_LEASH, LID_LEASH)
    return left, right


@kernel
def begin(work: Record, image: Array, confidence: Real) -> None:
    """Start on the face just inspected."""
    for i in range(PARAMETERS):
        work.anchored[i] = work.q[i] = work.previous[i] = work.reading[i] if i <= JAW else ZERO
    for i in range(POSE):
        work.velocity[i] = ZERO
    work.confidence, work.face_age_s, work.face_due_s, work.misfit = confidence, ZERO, MOVING_S, ONE
    work.led_s = ZERO
    note_chances(work, ONE)
    for eye in (work.left, work.right):
        eye.visible, eye.age_s = ZERO, UNREAD_S
    work.q[LID] = ORDINARY_LID
    look(work, image, work.q)
    anchor_lid(work, image, ZERO)
    seat(work, image)


@kernel
def follow(work: Record, image: Array, seconds: Real) -> Real:
    """The papers' two trackers. Gives tracker 1's mean distance."""
    q = work.q
    copy(q, work.previous, 0, PARAMETERS)
    for i in range(POSE):
        q[i] += VELOCITY_GAIN * work.velocity[i] * min(seconds, LONGEST_GAP_S)
    q[SIZE] = max(q[SIZE], SMALLEST_SIZE)
    take_patch(work, image)
    misfit = cost(work.patch, work.fast, work.patch.accepted)[0] / f32(work.patch.count)
    if misfit > JOLT and search_shift(work, work.fast):
        take_patch(work, image)
    explained = work.trackers > 1 and misfit < min(EXPLAINED * work.misfit, ONE)
    if not explained and level_light(work.patch, work.slow) > SWEEPING:  # without the eyes, or a blink would slant it
        work.face_due_s = DOUBTFUL_S
    work.jacobian_age_s += seconds
    if work.jacobian_age_s >= JACOBIAN_S or work.fast.frames == ONE:
        linearise(work, q)
        work.jacobian_age_s = ZERO
    if not explained:  # or tracker 2's fit alone will do
        misfit = register(work, work.fast, work.trackers == 1)
    if work.trackers > 1:
        register(work, work.slow, True)
    search_lid(work, work.fast)  # last, because a pose that is half a pixel off looks like a move of the lids
    if seconds > ZERO:
        for i in range(POSE):
            speed = (q[i] - work.previous[i]) / seconds
            work.velocity[i] += share(seconds, VELOCITY_MEMORY_S) * (speed - work.velocity[i])
    return misfit


@kernel
def learn_both(work: Record, seconds: Real) -> None:
    work.unlearned_s += seconds
    if work.unlearned_s >= LEARNING_S or work.fast.frames < FIRST_FRAMES:
        learn(work.fast, work.patch.accepted, work.patch.count, work.unlearned_s)
        learn(work.slow, work.patch.accepted, work.patch.count, work.unlearned_s)
        work.unlearned_s = ZERO


@kernel
def lead(work: Record, image: Array, seconds: Real) -> None:
    """The face model follows the face by itself, and the trackers are put where it says."""
    out = work.anchored
    copy(out, work.previous, 0, JAW + 1)
    look(work, image, out)
    anchor_face(work, LED_MEMORY_S)
    copy(out, work.q, 0, JAW + 1)
    for i in range(POSE):
        work.velocity[i] = ZERO
    for i in range(JAW + 1, SMOOTH):
        out[i] = work.q[i] = ZERO
    work.q[JAW] = min(work.q[JAW], ONE)
    take_patch(work, image)
    if cost(work.patch, work.fast, work.patch.accepted)[0] < CALM * f32(work.patch.count):  # against the last frame
        work.led_s -= seconds
    else:
        work.led_s = LED_S


@kernel
def hold(work: Record, image: Array) -> Real:
    """With the trackers taken out, to measure their worth, the face stays where the face model last put it."""
    copy(work.anchored, work.q, 0, JAW + 1)
    copy(work.q, work.previous, 0, PARAMETERS)
    look(work, image, work.q)
    return ZERO


@kernel
def carry(work: Record, image: Array, seconds: Real) -> bool:
    """The trackers move the anchored state, and now and then the face model corrects it. False if they have slipped."""
    q, out = work.q, work.anchored
    copy(out, work.unmoved, 0, PARAMETERS)
    misfit = follow(work, image, seconds) if work.trackers else hold(work, image)
    for i in range(SMOOTH):
        out[i] = out[i] + q[i] - work.previous[i] if i <= JAW else q[i]
    out[SIZE], out[JAW] = max(out[SIZE], SMALLEST_SIZE), max(out[JAW], ZERO)

    surprised = misfit > min(SURPRISE * max(work.misfit, LEAST_MISFIT), UNEXPLAINED)
    # Under low lids speech puts an alarm off. A shaking picture mimics it to the trackers, and noise to the face model,
    # so the jaw then moves only as far as both agree.
    lowered, jaw = min(work.left.openness, work.right.openness) < LOWERED, work.unmoved[JAW]
    tracked = abs(q[JAW] - work.jaw_when_read)
    if lowered:
        out[JAW] = jaw
        surprised |= tracked > JAW_MOVED
    work.misfit += share(seconds, MISFIT_MEMORY_S) * (misfit - work.misfit)
    if surprised or work.face_age_s >= work.face_due_s:
        # A jaw that falls drags the trackers' pose along, and a crop in the wrong pose overstates the gap.
        slip, work.jaw_when_read = anchor_face(work, LED_MEMORY_S if lowered and jaw > GAPING else ONE), q[JAW]
        if lowered:
            reach = JAW_AGREEMENT * tracked + JAW_CREEP
            out[JAW] = clamp(out[JAW], jaw - reach, jaw + reach)
            if abs(out[JAW] - jaw) > JAW_MOVED:
                work.face_due_s = DOUBTFUL_S
        if work.confidence < HALF:  # they may have run off the face, so look where it was
            copy(work.unmoved, out, 0, PARAMETERS)
        return bool(work.confidence > HALF and slip < (HALF if misfit > UNEXPLAINED else SLIPPED))
    return True


@kernel
def track(work: Record, image: Array, seconds: Real) -> None:
    """Follow the face into a frame that is `seconds` later."""
    work.face_age_s += seconds
    if work.led_s <= ZERO and not carry(work, image, seconds):
        work.led_s, work.face_age_s = LED_S, seconds
    led = work.led_s > ZERO
    if led:
        lead(work, image, seconds)
    left, right = anchor_lid(work, image, seconds)
    if led or drift(work.anchored, work.q, JAW + 1) > ONE:
        seat(work, image)
    elif work.trackers:
        learn_both(work, seconds)
    report(work, image, left, right)
