"""Catches a jolt that is too large for Gauss-Newton, by sliding a sparse patch over the view in whole pixels."""

import numpy as np

from edge_tracker.kernels.layout import SIZE, X, Y
from edge_tracker.kernels.options import ONE, ZERO, Real, Record, f32, kernel, u64

POINTS = 96
STEPS, STEP = 5, f32(0.06)  # each way, and in sizes


@kernel
def likeness(work: Record, model: Record, offset: int) -> Real:
    """The correlation of the model's mean with the patch last sampled, were its taps moved by that many pixels."""
    view, count = work.wide, work.patch.count
    seen = squares = expected = product = points = ZERO
    for i in range(u64(model.first), u64(count), u64(count // POINTS)):
        at = min(max(np.int64(work.taps.index[i]) + offset, 0), view.width * view.height - 1)
        value = f32(view.pixels[u64(at)])
        seen, squares, points = seen + value, squares + value * value, points + ONE
        expected, product = expected + model.mean[i], product + value * model.mean[i]
    return (product - seen * expected / points) / np.sqrt(max(squares - seen * seen / points, ONE))


@kernel
def search_shift(work: Record, model: Record) -> bool:
    """Move q to the shift that suits the model best, and give whether it moved."""
    view, q = work.wide, work.q
    step = max(int(STEP * q[SIZE] / f32(view.factor)), 1)
    best, best_across, best_down = likeness(work, model, 0), 0, 0
    for down in range(-STEPS * step, STEPS * step + 1, step):
        for across in range(-STEPS * step, STEPS * step + 1, step):
            score = likeness(work, model, down * view.width + across)
            if score > best:
                best, best_across, best_down = score, across, down
    if max(abs(best_across), abs(best_down)) <= step:
        return False
    # A tap's index is of the pixel up and to the left of it, by half a pixel on average.
    q[X] += f32((best_across - 0.5) * view.factor)
    q[Y] += f32((best_down - 0.5) * view.factor)
    return True
