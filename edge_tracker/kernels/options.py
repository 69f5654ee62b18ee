"""How every kernel is compiled, and the small helpers they share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

Record = Any  # one of the records in `layout`
Array = Any
Real = Any  # float32. A Python float in a pixel loop would halve its speed, so constants are wrapped in `f32`.
Function = TypeVar("Function", bound=Callable[..., Any])

f32: Callable[[Any], Real] = np.float32
u64: Callable[[Any], Any] = np.uint64  # numba tests a signed index for wrapping, which keeps a loop from vectorising
ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)


def kernel(function: Function) -> Function:
    """These options hold only on a function that an export calls, never on the export itself."""
    return cast(Function, njit(fastmath=True, error_model="numpy", _nrt=False)(function))


@kernel
def clamp(value: Real, low: Real, high: Real) -> Real:
    return min(max(value, low), high)


@kernel
def chance(logit: Real) -> Real:
    return ONE / (ONE + np.exp(-clamp(logit, f32(-20), f32(20))))


@kernel
def share(seconds: Real, memory_s: Real) -> Real:
    """How far a running mean moves in that time, whatever the frame rate."""
    return seconds / (seconds + memory_s)


@kernel
def copy(source: Array, target: Array, first: int, last: int) -> None:
    for i in range(u64(first), u64(last)):
        target[i] = source[i]


@kernel
def dot(a: Array, b: Array, first: int, last: int) -> Real:
    total = ZERO
    for i in range(u64(first), u64(last)):
        total += a[i] * b[i]
    return total


@kernel
def levels(values: Array, first: int, last: int, floor: Real) -> tuple[Real, Real]:
    """The mean, and the gain that brings the values to unit variance. `floor` is the least contrast assumed."""
    total, squares, near = ZERO, ZERO, values[first]
    for i in range(u64(first), u64(last)):
        total += values[i] - near
        squares += (values[i] - near) * (values[i] - near)
    mean = total / f32(last - first)
    return near + mean, ONE / np.sqrt(max(squares / f32(last - first) - mean * mean, ZERO) + floor * floor)
