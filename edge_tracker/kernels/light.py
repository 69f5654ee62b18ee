"""Light that sweeps across the face. Zero mean and unit variance leave its slant, which a tracker takes for a turn."""

from edge_tracker.kernels.appearance import levels_of
from edge_tracker.kernels.options import ONE, ZERO, Real, Record, clamp, f32, kernel, u64
from edge_tracker.kernels.reals import COUNT, all_of, leading, reals, sum_of
from edge_tracker.kernels.warp import MIDDLE_Y, set_slant

KEPT = f32(0.98)  # of the slant, each frame: what lasts passes into the appearance model
STEEPEST, NEGLIGIBLE = f32(0.45), f32(0.006)


@kernel
def level_light(patch: Record, model: Record) -> Real:
    """Fit the slant by least squares against the model's mean, take it out of `accepted`, and give the change."""
    mean, gain = levels_of(model, patch.accepted, patch.count)
    along_x = along_y = wide = tall = all_of(ZERO)
    for i in range(model.first, patch.count, COUNT):
        values = leading(reals(patch.accepted, i), patch.count - i)
        excess = values - all_of(mean) - reals(model.mean, i) * all_of(ONE / gain)
        x, y = reals(patch.neutral[0], i) * values, (reals(patch.neutral[1], i) - all_of(MIDDLE_Y)) * values
        along_x, along_y, wide, tall = along_x + x * excess, along_y + y * excess, wide + x * x, tall + y * y
    across = clamp(KEPT * patch.slant[0] + sum_of(along_x) / (sum_of(wide) + ONE), -STEEPEST, STEEPEST)
    down = clamp(KEPT * patch.slant[1] + sum_of(along_y) / (sum_of(tall) + ONE), -STEEPEST, STEEPEST)
    change = abs(across - patch.slant[0])
    if max(change, abs(down - patch.slant[1])) > NEGLIGIBLE:
        for i in range(u64(patch.count)):
            patch.accepted[i] /= patch.evening[i]
        set_slant(patch, across, down)
        for i in range(u64(patch.count)):
            patch.accepted[i] *= patch.evening[i]
    return change
