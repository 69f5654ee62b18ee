"""Catches a jolt that is too large for Gauss-Newton, by sliding a sparse patch over the view in whole pixels."""

import numpy as np

from edge_tracker.kernels.layout import SIZE, X, Y
from edge_tracker.kernels.options import ONE, ZERO, Array, Record, f32, kernel, u64
from edge_tracker.kernels.reals import COUNT, all_of, one_of, reals

POINTS = 96
STEPS, STEP = 5, f32(0.06)  # each way, and in sizes


@kernel
def likenesses(work: Record, model: Record, offset: int, scores: Array) -> None:
    """How the model's mean correlates with the last patch's taps, moved by that many pixels and by COUNT - 1 more."""
    view, count = work.wide, work.patch.count
    seen = squares = product = all_of(ZERO)
    expected = points = ZERO
    for i in range(u64(model.first), u64(count), u64(count // POINTS)):
        values = reals(
            view.pixels, max(min(np.int64(work.taps.index[i]) + offset, view.width * view.height - COUNT), 0)
        )
        seen, squares, points = seen + values, squares + values * values, points + ONE
        expected, product = expected + model.mean[i], product + values * all_of(model.mean[i])
    for more in range(COUNT):
        total = one_of(seen, more)
        spread = np.sqrt(max(one_of(squares, more) - total * total / points, ONE))
        scores[more] = (one_of(product, more) - total * expected / points) / spread


@kernel
def search_shift(work: Record, model: Record) -> bool:
    """Move q to the shift that suits the model best, and give whether it moved."""
    view, q, scores = work.wide, work.q, work.solver.weighted  # free until the fit
    step = max(int(STEP * q[SIZE] / f32(view.factor)), 1)
    likenesses(work, model, 0, scores)
    reach, best, best_across, best_down = STEPS * step, scores[0], 0, 0
    for down in range(-reach, reach + 1, step):
        for left in range(-reach, reach + 1, COUNT):
            likenesses(work, model, down * view.width + left, scores)
            for more in range(min(reach + 1 - left, COUNT)):
                if scores[more] > best:
                    best, best_across, best_down = scores[more], left + more, down
    if max(abs(best_across), abs(best_down)) <= step:
        return False
    # A tap's index is of the pixel up and to the left of it, by half a pixel on average.
    q[X] += f32((best_across - 0.5) * view.factor)
    q[Y] += f32((best_down - 0.5) * view.factor)
    return True
