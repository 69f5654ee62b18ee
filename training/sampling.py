"""Taking a crop from a chip, and finishing it as the kernels would."""

import numpy as np
from numpy.random import normal, randint, random, uniform

from edge_tracker.kernels import crops
from edge_tracker.kernels.contrast import even_out
from training import paint
from training.chips import SCALE, SIDE
from training.paint import compiled

MIDDLE = (SIDE - 1) / 2
FACE_SPREAD = 0.6  # chip pixels between a face crop's taps and their middle, much as in the kernels' view


@compiled
def seed(value):
    np.random.seed(value)


@compiled
def grid(width, height, scale, centre_x, centre_y, angle, stretch):
    x, y = np.empty(width * height, np.float32), np.empty(width * height, np.float32)
    cos, sin = np.cos(angle) / scale, np.sin(angle) / scale
    for i in range(x.size):
        u, v = i % width - (width - 1) / 2, i // width - (height - 1) / 2
        x[i], y[i] = centre_x + cos * u - sin * v, centre_y + (sin * u + cos * v) / stretch
    return x, y


@compiled
def at(image, u, v):
    last = image.shape[0] - 1.001
    u, v = min(max(u, 0.0), last), min(max(v, 0.0), last)
    column, row = int(u), int(v)
    u, v = u - column, v - row
    top = image[row, column] * (1 - u) + image[row, column + 1] * u
    return top * (1 - v) + (image[row + 1, column] * (1 - u) + image[row + 1, column + 1] * u) * v


@compiled
def take(chip, x, y, spread=0.0):
    """The chip at places on the face; with `spread`, the mean of four taps that far out."""
    crop = np.empty(x.size, np.float32)
    for i in range(x.size):
        u, v = MIDDLE + x[i] * SCALE, MIDDLE + (y[i] - crops.FACE_DROP) * SCALE
        if spread:
            a, b = at(chip, u - spread, v - spread), at(chip, u + spread, v - spread)
            crop[i] = (a + b + at(chip, u - spread, v + spread) + at(chip, u + spread, v + spread)) / (4 * 255)
        else:
            crop[i] = at(chip, u, v) / 255
    return crop


@compiled
def backdrop(scenery, width, height, scale):
    x, y = grid(
        width,
        height,
        scale * uniform(0.8, 1.7),
        normal(0, 0.3),
        normal(0.4, 0.3),
        uniform(0, 6.28) if random() < 0.5 else normal(0, 0.3),
        1.0,
    )
    return take(scenery[randint(len(scenery))], x, y)


@compiled
def evened(greys, width, mirrored):
    """What a network reads."""
    out = (greys.reshape(-1, width)[:, ::-1] if mirrored else greys.reshape(-1, width)).copy()
    even_out(out.reshape(-1), np.empty_like(greys), np.empty_like(greys), width, len(out))
    return out


@compiled
def finish(crop, x, y, width, most_blur, noise, mirrored, out):
    paint.expose(crop, x, y, width, most_blur, noise)
    out[:] = evened(crop, width, mirrored)
