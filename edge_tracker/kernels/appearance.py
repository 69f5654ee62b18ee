"""The online appearance model: one Gaussian a pixel, judged and taught with Huber's weights."""

import numpy as np

from edge_tracker.kernels.crops import CONTRAST_FLOOR
from edge_tracker.kernels.options import ONE, Array, Real, Record, add, f32, kernel, levels, share, u64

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
def distance(model: Record, values: Array, light: Levels, first: int, last: int) -> Real:
    """sum(((x - mu) / sigma)²) over a run of pixels, growing only linearly past three sigmas."""
    mean, gain = light
    total = 0.0
    for i in range(u64(first), u64(last)):
        sigmas = abs((values[i] - mean) * gain - model.mean[i]) * model.precision[i]
        inner = min(sigmas, HUBER)
        total = add(total, inner * (sigmas + sigmas - inner))
    return f32(total)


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
