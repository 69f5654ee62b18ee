"""Draw the eye model's crops from chips, moved, reshaped and repainted at random. A NaN target is left unjudged."""

import numpy as np
from numpy.random import normal, randint, random, uniform

from edge_tracker.kernels import crops
from edge_tracker.kernels.crops import EyeOutput as Eye
from training import paint
from training.labels import SURELY_OPEN
from training.lids import graft_eye, lower_lid
from training.paint import compiled, waves
from training.sampling import at, backdrop, finish, grid, take

MRL_SCALE, MRL_X, MRL_Y = 41.0, 15.5, 16.5  # an MRL picture's pixels to a size, and its eye's centre
OUTPUTS = len(Eye)
# Shares of the samples that can be so. Blends come on top of the grafts.
INFRARED, CLOSED, NARROWED, GRAFTED = 0.1, 0.17, 0.14, 0.16
BLENDED = 0.6  # of two shut eyes: few faces are shut, and the model would learn them by heart
ASTRAY, SCENERY, COVERED, DARK_LENSES = 0.035, 0.05, 0.115, 0.145  # running totals


@compiled
def repainted(chip, label, donor_chip, donor, x, y, side):
    """The eye as it is, with its lid lowered, or somebody else's. Gives the crop, `shut`, `aperture` and the gaze."""
    index, choice = (side + 1) // 2, random()
    shut, aperture, gaze = label.shut[index], label.aperture[index], label.gaze.copy()
    plain = not (label.sunglasses or label.eyes_doubtful) and side * label.yaw < 0.7
    if plain and shut == 0 and (aperture > 0.55 or aperture < 0) and np.isfinite(label.lids[0, 0, 0, 0]):
        if choice < CLOSED:
            return lower_lid(chip, x, y, label.lids[index], 1.0), 1.0, np.nan, gaze
        if choice < CLOSED + NARROWED and aperture > 0.8:
            closure = uniform(0.1, 0.68)
            return lower_lid(chip, x, y, label.lids[index], closure), 0.0, aperture * (1 - closure), gaze
    crop = take(chip, x, y)
    if plain and abs(abs(donor.yaw) - abs(label.yaw)) < 0.35 and np.isfinite(donor.shut).all():
        flip = -1 if label.yaw * donor.yaw < 0 else 1
        donor_shut, donor_aperture = donor.shut[(flip * side + 1) // 2], donor.aperture[(flip * side + 1) // 2]
        blended = shut == donor_shut == 1 and random() < BLENDED
        blended |= shut == donor_shut == 0 and abs(aperture - donor_aperture) < 0.1 and aperture < 0.75
        if blended or choice > 1 - GRAFTED:
            eye_x, donor_x = side * np.cos(label.yaw) / 2, flip * side * np.cos(donor.yaw) / 2
            graft_eye(crop, x, y, eye_x, donor_chip, donor_x, flip, uniform(0.15, 0.85) if blended else 1.0)
            return crop, donor_shut, donor_aperture, gaze * np.float32(np.nan)
    return crop, shut, aperture, gaze


@compiled
def hide(crop, x, y, eye_x, pixel):
    """A hand, a patch, a dressing or a spoke, over the whole eye."""
    which = random()
    if which < 0.3:
        paint.cover(crop, x, y, eye_x + normal(0, 0.15), normal(0, 0.1), uniform(0.5, 1), 0.5, pixel, True)
    elif which < 0.65:
        paint.thing(crop, x, y, eye_x + normal(0, 0.04), normal(0, 0.04), uniform(0.3, 0.55), uniform(0.2, 0.45), pixel)
    else:
        half_width = uniform(0.13, 0.4)
        paint.bar(crop, x, y, eye_x, uniform(-1, 1) * (half_width - 0.12), half_width, pixel)


@compiled
def eye_sample(chip, label, donor_chip, donor, mrl, mrl_open, scenery, noise, out, target):
    """One eye crop, of `mrl` or of the chip."""
    width, height, scale = crops.EYE_WIDTH, crops.EYE_HEIGHT, crops.EYE_SCALE * np.exp(normal(0, 0.09))
    infrared = random() < INFRARED
    yaw = 0.0 if infrared else label.yaw
    side = -1 if random() < 0.5 + 0.3 * yaw else 1  # more often the nearer eye
    eye_x, pixel = side * 0.5 * np.cos(yaw), 1 / scale
    off_x, off_y = (normal(0, 0.03), normal(0, 0.03)) if random() < 0.8 else (uniform(-0.2, 0.2), uniform(-0.16, 0.16))
    kind = 1.0 if infrared else random()
    if kind < ASTRAY:  # a crop that has slid off the eye, mostly onto the brow or a rim
        off_x, off_y = normal(0, 0.25), -uniform(0.3, 0.55) if random() < 0.6 else uniform(0.32, 1.3)
    angle, stretch = normal(0, 0.08), np.exp(normal(-0.02, 0.08))
    x, y = grid(width, height, scale, eye_x + off_x, off_y, angle, stretch)
    if random() < 0.15:  # seen from the side
        x = (eye_x + off_x + (x - eye_x - off_x) * uniform(1, 1.3)).astype(np.float32)
        off_x = np.nan
    arch = uniform(0.2, 1.0) if random() < 0.25 else 0.0  # seen from below, a shut lid's line curves upward
    ripple = np.float32(uniform(0.003, 0.014)) * waves(x, y, 6.0)
    from_x, from_y = x + ripple, (y + ripple[::-1] + uniform(-0.25, 0.3) * np.minimum(y + 0.12, 0)).astype(np.float32)
    from_y -= np.float32(arch) * np.minimum((x - np.float32(eye_x)) ** 2 - np.float32(0.04), np.float32(0.05))
    if infrared:
        crop = np.empty(x.size, np.float32)
        for i in range(x.size):
            crop[i] = at(mrl, MRL_X + (from_x[i] - eye_x) * MRL_SCALE, MRL_Y + from_y[i] * MRL_SCALE) / 255
        # MRL says only open or shut, and calls half-lowered lids open: a negative aperture is a lower bound.
        shut, aperture, gaze = 1.0 - mrl_open, -0.5, np.full(2, np.nan, np.float32)
    else:
        crop, shut, aperture, gaze = repainted(chip, label, donor_chip, donor, from_x, from_y, side)

    if random() < 0.2:  # an eye as pale as infrared and denoising leave it, or as dark as make-up
        contrast, eye = uniform(0.45, 1.4), paint.oval(x, y, eye_x, 0.0, 0.33, 0.17, 0.3)
        paint.fill(crop, eye, 0.15, contrast * crop + (1 - contrast) * crop.mean(), 1.0)
    if ASTRAY <= kind < SCENERY:
        crop = take(scenery[randint(len(scenery))], x, y)
    elif SCENERY <= kind < COVERED:
        hide(crop, x, y, eye_x, pixel)
    elif COVERED <= kind < DARK_LENSES or random() < (0.4 if abs(yaw) > 0.5 else 0.15):
        dark = COVERED <= kind < DARK_LENSES
        paint.spectacles(crop, x, y, abs(eye_x), yaw, pixel, dark, backdrop(scenery, width, height, scale))
    if random() < 0.1:  # a fringe, a cap or a mask at the crop's edge
        edge_y = (1 if random() < 0.35 else -1) * uniform(0.66, 0.85)
        paint.cover(crop, x, y, normal(0, 0.3), edge_y, 1.5, 0.5, pixel, False)
    finish(crop, x, y, width, 2 if infrared else 6, noise, side < 0, out)

    target[:] = np.nan
    turned_away = side * yaw
    if kind < DARK_LENSES or (label.sunglasses and not infrared) or turned_away > 0.9:
        target[Eye.VISIBLE.value] = 0
        return
    if turned_away < 0.6 and (infrared or not label.eyes_doubtful):
        target[Eye.VISIBLE.value] = 1
    target[Eye.SHUT.value] = shut
    if shut < 1:
        target[Eye.APERTURE.value] = aperture
    if shut == 0 and abs(aperture) > SURELY_OPEN:
        target[Eye.GAZE_YAW.value], target[Eye.GAZE_PITCH.value] = gaze[0] * side, gaze[1]
    if not infrared:
        along, down, ratio = -off_x, -off_y * stretch, scale / crops.EYE_SCALE
        target[Eye.X.value] = (np.cos(angle) * along + np.sin(angle) * down) * ratio * side
        target[Eye.Y.value] = (np.cos(angle) * down - np.sin(angle) * along) * ratio


@compiled
def eye_batch(chips, labels, picks, donors, mrl, mrl_open, mrl_picks, scenery, noise):
    batch = np.empty((len(picks), 1, crops.EYE_HEIGHT, crops.EYE_WIDTH), np.float32)
    targets = np.empty((len(picks), OUTPUTS), np.float32)
    for i in range(len(picks)):
        a, b, c = picks[i], donors[i], mrl_picks[i]
        eye_sample(
            chips[a], labels[a], chips[b], labels[b], mrl[c], mrl_open[c], scenery, noise, batch[i, 0], targets[i]
        )
    return batch, targets
