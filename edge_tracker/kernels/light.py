"""Light that sweeps across the face. Zero mean and unit variance leave its slant, which a tracker takes for a turn."""

from edge_tracker.kernels.appearance import levels_of
from edge_tracker.kernels.options import ONE, Real, Record, add, clamp, f32, kernel, u64
from edge_tracker.kernels.warp import MIDDLE_Y, set_slant

KEPT = f32(0.98)  # of the slant, each frame: what lasts passes into the appearance model
STEEPEST, NEGLIGIBLE = f32(0.45), f32(0.006)


@kernel
def level_light(patch: Record, model: Record) -> Real:
    """Fit the slant by least squares against the model's mean, take it out of `accepted`, and give the change."""
    mean, gain = levels_of(model, patch.accepted, patch.count)
    along_x = along_y = wide = tall = 0.0
    contrast = ONE / gain
    for i in range(u64(model.first), u64(patch.count)):
        value = patch.accepted[i]
        excess = value - mean - model.mean[i] * contrast
        x, y = patch.neutral[0, i] * value, (patch.neutral[1, i] - MIDDLE_Y) * value
        along_x, along_y = add(along_x, x * excess), add(along_y, y * excess)
        wide, tall = add(wide, x * x), add(tall, y * y)
    across = clamp(KEPT * patch.slant[0] + f32(along_x) / (f32(wide) + ONE), -STEEPEST, STEEPEST)
    down = clamp(KEPT * patch.slant[1] + f32(along_y) / (f32(tall) + ONE), -STEEPEST, STEEPEST)
    change = abs(across - patch.slant[0])
    if max(change, abs(down - patch.slant[1])) > NEGLIGIBLE:
        for i in range(u64(patch.count)):
            patch.accepted[i] /= patch.evening[i]
        set_slant(patch, across, down)
        for i in range(u64(patch.count)):
            patch.accepted[i] *= patch.evening[i]
    return change
