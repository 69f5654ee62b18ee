"""How every kernel is compiled, and the small helpers they share.

The kernels give the same bits on every processor, so a board does just what the benchmarks measured. That forbids
fused multiply-adds and reordered arithmetic. Only `add` may be reordered, which lets a sum vectorise.
"""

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
FINITE = {"nnan", "ninf", "nsz"}  # the liberties of fast math that change no value


def kernel(function: Function, liberties: set[str] = FINITE) -> Function:
    """These options hold only on a function that an export calls, never on the export itself."""
    return cast(Function, njit(fastmath=liberties, error_model="numpy", _nrt=False)(function))


def reordered(function: Function) -> Function:
    return kernel(function, {"reassoc", *FINITE})


@reordered
def add(total: float, term: Real) -> float:
    """A float64 total has 29 bits to spare, so its order is lost when it is rounded to float32."""
    return total + float(np.float64(term))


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
    """Four products to an `add`, whose widening would otherwise take half the time."""
    total, part = 0.0, u64(max(last - first, 0) // 4)
    for i in range(u64(first), u64(first) + part):
        j, k, m = i + part, i + u64(2) * part, i + u64(3) * part
        total = add(total, (a[i] * b[i] + a[j] * b[j]) + (a[k] * b[k] + a[m] * b[m]))
    for i in range(u64(first) + u64(4) * part, u64(last)):
        total = add(total, a[i] * b[i])
    return f32(total)


@kernel
def mean_of(values: Array, first: int, last: int) -> Real:
    total = 0.0
    for i in range(u64(first), u64(last)):
        total = add(total, values[i])
    return f32(total) / f32(last - first)


@kernel
def levels(values: Array, first: int, last: int, floor: Real) -> tuple[Real, Real]:
    """The mean, and the gain that brings the values to unit variance. `floor` is the least contrast assumed."""
    mean, squares = mean_of(values, first, last), dot(values, values, first, last) / f32(last - first)
    return mean, ONE / np.sqrt(max(squares - mean * mean, ZERO) + floor * floor)
