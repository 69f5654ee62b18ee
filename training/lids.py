"""Lids closed onto real faces, so that shut eyes come in every age, skin and make-up that open ones do."""

import numpy as np
from numpy.random import normal, random, uniform

from training import paint
from training.paint import compiled, ramp
from training.sampling import take


@compiled
def lower_lid(chip, x, y, edges, closure):
    """The crop with the upper lid drawn down by that share of the gap: its skin stretches, and its lashes follow."""
    upper, lower = np.interp(x, edges[0, :, 0], edges[0, :, 1]), np.interp(x, edges[1, :, 0], edges[1, :, 1])
    middle, half_width = edges[0, :, 0].mean(), (edges[0, -1, 0] - edges[0, 0, 0]) / 2
    lashes, skin, past = uniform(0.015, 0.035), uniform(0.05, 0.13), uniform(0.012, 0.03)
    rise = uniform(0, 0.6) * random() * closure  # of the gap, by which the lower lid comes to meet it
    shadow, fringe = uniform(0, 0.45) * random() * (closure >= 1), uniform(0.012, 0.035)
    from_y, blurred_y, darker = y.copy(), y.copy(), np.ones(x.size, np.float32)
    for i in range(x.size):
        within = ramp((half_width + 0.05 - abs(x[i] - middle)) / 0.08)
        edge, gap = upper[i] - 0.006, (max(lower[i] - upper[i], 0.0) + past) * within
        drop, lift = gap * (closure - rise), gap * rise
        top, meeting = edge - lashes - skin, edge + drop
        if y[i] < meeting:
            stretched = ramp((y[i] - top) / (skin + drop))
            from_y[i] -= drop * stretched
            blurred_y[i] = from_y[i] - 1.2 * drop * stretched * (1 - stretched)  # the fold smooths out
        else:
            below = edge + gap - lift
            from_y[i] += lift * (ramp((y[i] - meeting) / (below - meeting + 1e-4)) - ramp((y[i] - below) / 0.15))
            blurred_y[i] = from_y[i]
        darker[i] -= shadow * within * ramp(1 - abs(y[i] - meeting) / fringe)
    return (take(chip, x, from_y) + take(chip, x, blurred_y)) * darker * np.float32(0.5)


@compiled
def graft_eye(crop, x, y, eye_x, donor_chip, donor_x, flip, opacity):
    """Somebody else's eye, open or shut, in this face. Grafting both kinds keeps the seam from being the clue."""
    eye = take(donor_chip, donor_x + flip * (x - eye_x), y)
    region = paint.oval(x, y, eye_x, normal(-0.01, 0.01), uniform(0.3, 0.36), uniform(0.16, 0.22), 0.3)
    rim = np.abs(region) < 0.04
    paint.fill(crop, region, 0.1, eye * ((crop * rim).sum() + 1e-3) / ((eye * rim).sum() + 1e-3), opacity)
