"""The online appearance model: one Gaussian a pixel, judged and taught with Huber's weights."""

import numpy as np

from edge_tracker.kernels.crops import CONTRAST_FLOOR
from edge_tracker.kernels.options import ONE, ZERO, Array, Real, Record, f32, kernel, levels, share, u64
from edge_tracker.kernels.reals import COUNT, Reals, all_of, leading, lesser, magnitude, reals, sum_of

HUBER = f32(3)  # sigmas
VARIANCE_FLOOR = f32(0.01)
FIRST_VARIANCE = f32(0.02)

Levels = tuple[Real, Real]


@kernel
def levels_of(model: Record, values: Array, count: int) -> Levels:
    """The mean and gain that bring this model's pixels to zero mean and unit variance."""
    return levels(values, model.first, count, f32(CONTRAST_FLOOR))


@kernel
def huber_weight(sigmas: Real) -> Real:
    return HUBER / max(abs(sigmas), HUBER)


@kernel
def restart(model: Record, values: Array, count: int) -> None:
    """mu starts as the first patch."""
    mean, gain = levels_of(model, values, count)
    for i in range(u64(model.first), u64(count)):
        model.mean[i] = (values[i] - mean) * gain
        model.variance[i] = FIRST_VARIANCE
        model.precision[i] = ONE / np.sqrt(FIRST_VARIANCE + VARIANCE_FLOOR)
    model.frames = ONE


@kernel
def distances(model: Record, values: Array, light: Levels, first: int) -> Reals:
    """((x - mu) / sigma)² of COUNT pixels, growing only linearly past three sigmas."""
    mean, gain = light
    errors = (reals(values, first) - all_of(mean)) * all_of(gain) - reals(model.mean, first)
    sigmas = magnitude(errors) * reals(model.precision, first)
    inner = lesser(sigmas, all_of(HUBER))
    return inner * (sigmas + sigmas - inner)


@kernel
def distance(model: Record, values: Array, light: Levels, first: int, last: int) -> Real:
    """Their sum over a run of pixels."""
    total, i = all_of(ZERO), first
    while i + COUNT <= last:
        total, i = total + distances(model, values, light, i), i + COUNT
    return sum_of(total + leading(distances(model, values, light, i), last - i))


@kernel
def learn(model: Record, values: Array, count: int, seconds: Real) -> None:
    """var = (1-a)·var + a·(x-mu)², mu = (1-a)·mu + a·x. The variance takes a = 1/t for as long as that is larger."""
    mean, gain = levels_of(model, values, count)
    model.frames += ONE
    rate = share(seconds, model.memory_s)
    variance_rate = max(rate, ONE / model.frames)
    for i in range(u64(model.first), u64(count)):
        error = (values[i] - mean) * gain - model.mean[i]
        weight = huber_weight(error * model.precision[i])
        model.mean[i] += rate * weight * error
        model.variance[i] += variance_rate * weight * (error * error - model.variance[i])
        model.precision[i] = ONE / np.sqrt(model.variance[i] + VARIANCE_FLOOR)
