"""Reading the frame. Only `reduce` touches it, and everything else samples the small view that it leaves."""

import numpy as np

from edge_tracker.kernels.intrinsics import pair, prefetch
from edge_tracker.kernels.layout import CACHE_LINE, VIEW_SIDE
from edge_tracker.kernels.options import HALF, ONE, ZERO, Array, Real, Record, clamp, f32, kernel, u64

ROWS_AHEAD = 4
UNROLLED = 4  # taps at a time; a few outside the run are read again, or from a stale index, and not used
QUARTER = f32(0.25)
INSIDE = f32(1.001)  # keeps a tap's far corner within the view


@kernel
def extent(centre: Real, reach: Real, factor: int, side: int) -> tuple[int, int]:
    """The first block of `factor` pixels and how many: always two or more, and all inside the frame."""
    blocks = side // factor
    first = min(max(int((centre - reach) / factor), 0), blocks - 2)
    return first, min(max(int((centre + reach) / factor) + 1 - first, 2), blocks - first, VIEW_SIDE)


@kernel
def reduce(image: Array, view: Record, x: Real, y: Real, reach_x: Real, reach_y: Real, shrink: Real) -> None:
    """Fill the view with the frame around (x, y), made smaller by the whole number nearest to `shrink`.

    Each view pixel is the sum of four taps in its block, so the cost does not grow with the frame.
    """
    factor = min(max(int(shrink + HALF), 1), min(image.shape) // 2)
    left, width = extent(x, reach_x, factor, image.shape[1])
    top, height = extent(y, reach_y, factor, image.shape[0])
    near = (factor - 1) // 4
    apart, step = u64(factor - 1 - 2 * near), u64(factor)
    for row in range(height):
        ahead = (top + row + ROWS_AHEAD) * factor + near  # a new frame is in no cache
        for line in range(left * factor, (left + width) * factor + CACHE_LINE - 1, CACHE_LINE):
            prefetch(image, ahead, line)
            prefetch(image, ahead + np.int64(apart), line)
        upper = u64((top + row) * factor + near)
        lower, column = upper + apart, u64(left * factor + near)
        i, end = u64(row * width), u64((left + width) * factor)
        if factor == 1:
            for x_in_view in range(u64(width)):
                view.pixels[i + x_in_view] = 4 * image[upper, column + x_in_view]
            continue
        while column < end:  # LLVM would vectorise a counted loop, with strided loads that take twice as long
            far = column + apart
            view.pixels[i] = image[upper, column] + image[upper, far] + image[lower, column] + image[lower, far]
            column, i = column + step, i + u64(1)
    view.factor, view.width, view.height = factor, width, height
    view.left, view.top = left * factor + (factor - 1) / 2, top * factor + (factor - 1) / 2


@kernel
def to_view(view: Record, x: Real, y: Real) -> tuple[Real, Real]:
    return (x - view.left) / f32(view.factor), (y - view.top) / f32(view.factor)


@kernel
def aim(taps: Record, i: int, u: Real, v: Real, width: Real, height: Real) -> None:
    """Point a tap at (u, v) in a view of that size. A place outside it takes the nearest edge."""
    u, v = clamp(u, ZERO, width - INSIDE), clamp(v, ZERO, height - INSIDE)
    column, row = f32(np.int32(u)), f32(np.int32(v))
    taps.across[i], taps.down[i] = u - column, v - row
    taps.index[i] = np.int32(row * width + column)


@kernel
def unpack(taps: Record, i: int, row: int) -> tuple[Real, Real]:
    """The view pixel to the tap's left, in the row above (0) or below (1), and the rise to the one on its right."""
    left, right = f32(np.int32(taps.pairs[i, row] & 0xFFFF)), f32(np.int32(taps.pairs[i, row] >> 16))
    return left, right - left


@kernel
def fetch(view: Record, taps: Record, values: Array, first: int, last: int, gains: Array = None) -> None:
    """Interpolate the aimed taps. The loads are scalar, and are kept apart so that the arithmetic vectorises."""
    below = view.pixels[u64(view.width) :]
    for block in range(u64(first // UNROLLED), u64((last + UNROLLED - 1) // UNROLLED)):
        for each in range(UNROLLED):
            i = block * u64(UNROLLED) + u64(each)
            at = u64(np.uint16(taps.index[i]))
            taps.pairs[i, 0], taps.pairs[i, 1] = pair(view.pixels, at), pair(below, at)
    for i in range(u64(first), u64(last)):
        (upper, upper_rise), (lower, lower_rise) = unpack(taps, i, 0), unpack(taps, i, 1)
        upper, lower = upper + upper_rise * taps.across[i], lower + lower_rise * taps.across[i]
        value = QUARTER * (upper + (lower - upper) * taps.down[i])
        values[i] = value if gains is None else value * gains[i]


@kernel
def slopes(taps: Record, i: int) -> tuple[Real, Real]:
    """The exact derivative of a fetched value, by u and by v."""
    (upper, upper_rise), (lower, lower_rise) = unpack(taps, i, 0), unpack(taps, i, 1)
    twist = lower_rise - upper_rise
    return QUARTER * (upper_rise + twist * taps.down[i]), QUARTER * (lower - upper + twist * taps.across[i])


@kernel
def crop(
    view: Record,
    taps: Record,
    x: Real,
    y: Real,
    step: Real,
    roll: Real,
    width: int,
    height: int,
    mirrored: bool,
    out: Array,
) -> None:
    """A turned grid centred on the frame's (x, y), with `step` frame pixels between its points."""
    cos, sin = np.cos(roll) * step / f32(view.factor), np.sin(roll) * step / f32(view.factor)
    centre_u, centre_v = to_view(view, x, y)
    view_width, view_height = f32(view.width), f32(view.height)
    way = -ONE if mirrored else ONE
    leftmost = way * (ONE - f32(width)) * HALF
    for row in range(height):
        down = f32(row) + (ONE - f32(height)) * HALF
        u, v = centre_u + cos * leftmost - sin * down, centre_v + sin * leftmost + cos * down
        for column in range(u64(width)):
            along = way * f32(np.int32(column))
            aim(taps, u64(row * width) + column, u + along * cos, v + along * sin, view_width, view_height)
    fetch(view, taps, out, 0, width * height)
