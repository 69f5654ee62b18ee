"""How every kernel is compiled, and the small helpers they share.

The kernels give the same bits on every processor, so a board does just what the benchmarks measured. That forbids
fused multiply-adds and reordered arithmetic. A long sum is kept in `reals`, which fixes its order.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from edge_tracker.kernels.reals import COUNT, all_of, leading, reals, sum_of

Record = Any  # one of the records in `layout`
Array = Any
Real = Any  # float32. A Python float in a pixel loop would halve its speed, so constants are wrapped in `f32`.
Function = TypeVar("Function", bound=Callable[..., Any])

f32: Callable[[Any], Real] = np.float32
u64: Callable[[Any], Any] = np.uint64  # numba tests a signed index for wrapping, which keeps a loop from vectorising
ZERO, HALF, ONE = f32(0), f32(0.5), f32(1)
FINITE = {"nnan", "ninf", "nsz"}  # the liberties of fast math that change no value


def kernel(function: Function) -> Function:
    """These options hold only on a function that an export calls, never on the export itself."""
    return cast(Function, njit(fastmath=FINITE, error_model="numpy", _nrt=False)(function))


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
    """It reads a little past `last`, which in a record does no harm."""
    total, i = all_of(ZERO), first
    while i + COUNT <= last:
        total, i = total + reals(a, i) * reals(b, i), i + COUNT
    if i < last:
        total += leading(reals(a, i) * reals(b, i), last - i)
    return sum_of(total)


@kernel
def levels(values: Array, first: int, last: int, floor: Real) -> tuple[Real, Real]:
    """The mean, and the gain that brings the values to unit variance. `floor` is the least contrast assumed."""
    total, squares, i = all_of(ZERO), all_of(ZERO), first
    while i + COUNT <= last:
        some = reals(values, i)
        total, squares, i = total + some, squares + some * some, i + COUNT
    if i < last:
        some = leading(reals(values, i), last - i)
        total, squares = total + some, squares + some * some
    mean, mean_square = sum_of(total) / f32(last - first), sum_of(squares) / f32(last - first)
    return mean, ONE / np.sqrt(max(mean_square - mean * mean, ZERO) + floor * floor)
