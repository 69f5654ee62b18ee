"""Fitting the state to one appearance model: Gauss-Newton for twelve parameters, and a search for the lid.

On entry and on return `patch.accepted` holds the patch under q.
"""

import numpy as np

from edge_tracker.kernels.appearance import Levels, distance, huber_weight, levels_of
from edge_tracker.kernels.layout import LID, PARAMETERS, PITCH, POSE, ROLL, SIZE, SMOOTH, YAW, X, Y
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, clamp, copy, dot, f32, kernel, u64
from edge_tracker.kernels.warp import sample

MOST_TRIALS = 8
MOST_HALVINGS = 2
NORMAL_FRAMES = 6
# Steps are measured by how far they move the mesh, in sizes.
REACH = np.array([0.4, 0.4, 0.8, 1, 1, 0.8, 0.4, 0.1, 0.1, 0.1, 0.1, 0.1], np.float32)
SETTLED = f32(0.01)  # a step this short ends the fit, and the last tracker takes it on trust
LONGEST_STEP = f32(0.25)
# Each of these counts, for each pixel, against the square of a step or of an action.
DAMPING = np.array([0.3, 0.3, 0.1, 0.1, 0.1, 0.5, 0.03, 0.03, 0.03, 0.03, 0.03, 0.03], np.float32)
RELAXATION = f32(0.003)
MOST_TURN = f32(1.3)
PINNED = f32(1e12)
LID_STEPS = 6


@kernel
def overlap(patch: Record, model: Record, a: int, b: int) -> tuple[int, int]:
    """The model's pixels that both parameters move."""
    return max(patch.runs[a, 0], patch.runs[b, 0], model.first), min(patch.runs[a, 1], patch.runs[b, 1])


@kernel
def cost(patch: Record, model: Record, values: Array) -> tuple[Real, Levels]:
    """Their distance from the model, and the levels at which that was taken."""
    light = levels_of(model, values, patch.count)
    return distance(model, values, light, model.first, patch.count), light


@kernel
def weigh(patch: Record, model: Record, solver: Record, light: Levels) -> None:
    """weights = W, and weighted = W·r with r in grey levels, as the Jacobian is."""
    mean, gain = light
    for i in range(u64(model.first), u64(patch.count)):
        sigmas = ((patch.accepted[i] - mean) * gain - model.mean[i]) * model.precision[i]
        steepness = model.precision[i] * gain
        solver.weights[i] = huber_weight(sigmas) * steepness * steepness
        solver.weighted[i] = huber_weight(sigmas) * steepness * sigmas


@kernel
def descend(patch: Record, model: Record, solver: Record, q: Array, light: Levels) -> None:
    """step = -JᵀW·r, with a slight pull of each action toward rest."""
    weigh(patch, model, solver, light)
    for a in range(SMOOTH):
        first, last = overlap(patch, model, a, a)
        solver.step[a] = -dot(patch.jacobian[a], solver.weighted, first, last)
        if a >= POSE:
            solver.step[a] -= RELAXATION * f32(patch.count) * q[a]


@kernel
def measure_curvature(patch: Record, model: Record, solver: Record) -> None:
    """normal = JᵀWJ, below its diagonal. It only shapes the steps, so it may be a few frames old."""
    for a in range(SMOOTH):
        first, last = overlap(patch, model, a, a)
        row = patch.jacobian[a]
        for i in range(u64(first), u64(last)):
            solver.weighted[i] = row[i] * solver.weights[i]
        for b in range(a + 1):
            first, last = overlap(patch, model, a, b)
            model.normal[a, b] = dot(solver.weighted, patch.jacobian[b], first, last)
        model.normal[a, a] += DAMPING[a] * f32(patch.count)
    model.normal_age = 0


@kernel
def factorise(model: Record, solver: Record, q: Array) -> None:
    """The normal matrix's Cholesky factor. An action that is pressed against its limit is pinned there."""
    factor = solver.factor
    for a in range(SMOOTH):
        for b in range(a):
            factor[a, b] = (model.normal[a, b] - dot(factor[a], factor[b], 0, b)) / factor[b, b]
        pinned = a >= POSE and (q[a] <= ZERO if solver.step[a] < ZERO else q[a] >= ONE)
        factor[a, a] = PINNED if pinned else np.sqrt(max(model.normal[a, a] - dot(factor[a], factor[a], 0, a), ONE))


@kernel
def solve(solver: Record) -> Real:
    """Turn the direction of descent into the Gauss-Newton step, and give its length."""
    factor, step = solver.factor, solver.step
    for a in range(SMOOTH):
        step[a] = (step[a] - dot(factor[a], step, 0, a)) / factor[a, a]
    length = ZERO
    for a in range(SMOOTH - 1, -1, -1):
        for b in range(a + 1, SMOOTH):
            step[a] -= factor[b, a] * step[b]
        step[a] /= factor[a, a]
        length = max(length, abs(step[a]) * REACH[a])
    return length


@kernel
def advance(q: Array, step: Array, fraction: Real, out: Array) -> None:
    size = q[SIZE]
    for a in (PITCH, YAW):
        out[a] = clamp(q[a] + fraction * step[a], -MOST_TURN, MOST_TURN)
    out[ROLL] = q[ROLL] + fraction * step[ROLL]
    for a in (X, Y, SIZE):
        out[a] = q[a] + fraction * step[a] * size
    for a in range(POSE, SMOOTH):
        out[a] = clamp(q[a] + fraction * step[a], ZERO, ONE)
    out[LID] = q[LID]


@kernel
def register(work: Record, model: Record, last: bool) -> Real:
    """Move q to lower its distance from the model, and give the mean distance of a pixel."""
    patch, solver, q = work.patch, work.solver, work.q
    best, light = cost(patch, model, patch.accepted)
    descend(patch, model, solver, q, light)
    model.normal_age += 1
    if model.normal_age >= NORMAL_FRAMES or model.frames == ONE:
        measure_curvature(patch, model, solver)
    factorise(model, solver, q)
    length = solve(solver)
    fraction, halvings = LONGEST_STEP / max(length, LONGEST_STEP), 0
    for _ in range(MOST_TRIALS):
        if length * fraction < SETTLED:
            if last and halvings == 0:  # or the next tracker, which starts from `accepted`, would take it again
                advance(q, solver.step, fraction, q)
            break
        advance(q, solver.step, fraction, solver.trial)
        sample(work, solver.trial, 0, patch.count)
        tried, light = cost(patch, model, patch.values)
        if tried < best:
            best = tried
            copy(solver.trial, q, 0, PARAMETERS)
            copy(patch.values, patch.accepted, 0, patch.count)
            descend(patch, model, solver, q, light)
            length = solve(solver)
            fraction, halvings = LONGEST_STEP / max(length, LONGEST_STEP), 0
        elif halvings == MOST_HALVINGS:
            break
        else:
            fraction, halvings = fraction * HALF, halvings + 1
    return best / f32(patch.count - model.first)


@kernel
def set_lid(work: Record, lid: Real) -> None:
    patch = work.patch
    work.q[LID] = lid
    sample(work, work.q, patch.runs[LID, 0], patch.runs[LID, 1])
    copy(patch.values, patch.accepted, patch.runs[LID, 0], patch.runs[LID, 1])


@kernel
def search_lid(work: Record, model: Record) -> None:
    """Lids outrun any local gradient, so try their whole range, on their own pixels, and refine by a parabola."""
    patch, costs = work.patch, work.solver.step
    light = levels_of(model, patch.accepted, patch.count)
    best = 0
    for i in range(LID_STEPS + 1):
        set_lid(work, f32(i / LID_STEPS))
        costs[i] = distance(model, patch.accepted, light, patch.runs[LID, 0], patch.runs[LID, 1])
        if costs[i] < costs[best]:
            best = i
    middle = min(max(best, 1), LID_STEPS - 1)
    before, here, after = costs[middle - 1], costs[middle], costs[middle + 1]
    bend = before + after - here - here
    lowest = f32(middle) + HALF * (before - after) / bend if bend > ZERO else f32(best)
    set_lid(work, clamp(lowest / f32(LID_STEPS), ZERO, ONE))
