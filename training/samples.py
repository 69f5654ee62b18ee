"""Draw training crops from chips, each moved, reshaped and repainted at random. A NaN target is left unjudged."""

import numpy as np
from numpy.random import normal, randint, random, uniform

from edge_tracker.kernels import crops
from edge_tracker.kernels.crops import EyeOutput as Eye
from edge_tracker.kernels.crops import FaceOutput as Face
from training import paint
from training.chips import DEPTH_SIDE, SCALE, SIDE
from training.paint import compiled, ramp, waves

MIDDLE = (SIDE - 1) / 2
MRL_SCALE, MRL_X, MRL_Y = 41.0, 15.5, 16.5  # an MRL picture's pixels to a size, and its eye's centre
EYE_OUTPUTS, FACE_OUTPUTS = len(Eye), len(Face)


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
def finish(crop, x, y, width, most_blur, noise, mirrored, out):
    paint.expose(crop, x, y, width, most_blur, noise)
    picture = ((crop - crop.mean()) / np.sqrt(crop.var() + crops.CONTRAST_FLOOR**2)).reshape(-1, width)
    out[:] = picture[:, ::-1] if mirrored else picture


@compiled
def eye_sample(chip, label, mrl, mrl_open, scenery, noise, out, target):
    """One eye crop: of `mrl` one time in five, else of the chip; one in five is not a visible eye."""
    width, height, scale = crops.EYE_WIDTH, crops.EYE_HEIGHT, crops.EYE_SCALE * np.exp(normal(0, 0.11))
    infrared = random() < 0.2
    yaw = 0.0 if infrared else label.yaw
    side = -1 if random() < 0.5 + 0.3 * yaw else 1  # more often the nearer eye
    eye_x, pixel = 0.5 * np.cos(yaw), 1 / scale
    off_x, off_y = (normal(0, 0.04), normal(0, 0.035)) if random() < 0.7 else (uniform(-0.2, 0.2), uniform(-0.16, 0.16))
    kind = 1.0 if infrared else random()
    if kind < 0.09:  # a crop that has slid off the eye, mostly onto the brow or a rim
        off_x, off_y = normal(0, 0.25), -uniform(0.3, 0.55) if random() < 0.6 else uniform(0.32, 1.3)
    angle, stretch = normal(0, 0.1), uniform(0.78, 1.18)
    x, y = grid(width, height, scale, side * eye_x + off_x, off_y, angle, stretch)
    brow = uniform(0.7, 1.4)
    warped_x = x + 0.01 * waves(x, y, 6.0)
    warped_y = y + 0.01 * waves(x, y, 6.0) + (brow - 1) * np.minimum(y + 0.12, 0)
    if infrared:
        crop = np.empty(x.size, np.float32)
        for i in range(x.size):
            crop[i] = at(mrl, MRL_X + (warped_x[i] - side * eye_x) * MRL_SCALE, MRL_Y + warped_y[i] * MRL_SCALE) / 255
    else:
        crop = take(chip, warped_x, warped_y)

    if random() < 0.3:  # an eye as pale as infrared and denoising leave it, or as dark as make-up
        contrast, eye = uniform(0.35, 1.4), paint.oval(x, y, side * eye_x, 0.0, 0.33, 0.17, 0.3)
        paint.fill(crop, eye, 0.15, contrast * crop + (1 - contrast) * np.median(crop), 1.0)
    hidden = kind < 0.20 or ((label.sunglasses or label.sideways) and not infrared)
    if 0.09 <= kind < 0.13:
        crop = take(scenery[randint(len(scenery))], x, y)
    elif 0.13 <= kind < 0.155:
        paint.cover(crop, x, y, side * eye_x + normal(0, 0.15), normal(0, 0.1), uniform(0.5, 1), 0.5, pixel, True)
    elif 0.155 <= kind < 0.20 or random() < 0.25:
        dark = 0.155 <= kind < 0.20
        paint.spectacles(crop, x, y, eye_x, yaw, pixel, dark, backdrop(scenery, width, height, scale))
    if random() < 0.08:  # a fringe, a cap or a mask at the crop's edge
        paint.cover(
            crop, x, y, normal(0, 0.3), (1 if random() < 0.3 else -1) * uniform(0.68, 0.85), 1.5, 0.5, pixel, False
        )
    mirrored = random() < 0.5
    finish(crop, x, y, width, 2 if infrared else 4, noise, mirrored, out)

    target[:] = np.nan
    turned_away = side * yaw
    if hidden or turned_away > 0.85:
        target[Eye.VISIBLE.value] = 0
        return
    target[Eye.VISIBLE.value] = 1 if turned_away < 0.6 else np.nan
    # MRL says only open or shut, and calls half-lowered lids open: a negative target is a lower bound.
    target[Eye.OPENNESS.value] = (-0.6 if mrl_open else 0.0) if infrared else label.openness[(side + 1) // 2]
    if not infrared:
        along, down, ratio = -off_x, -off_y * stretch, scale / crops.EYE_SCALE
        target[Eye.X.value] = (np.cos(angle) * along + np.sin(angle) * down) * ratio * (-1 if mirrored else 1)
        target[Eye.Y.value] = (np.cos(angle) * down - np.sin(angle) * along) * ratio


@compiled
def turn(x, y, depth, right, down):
    """Where on the chip each place comes from, were the head turned by these small angles."""
    from_x, from_y = x.copy(), y.copy()
    to_depth = (DEPTH_SIDE - 1) / (SIDE - 1)
    for i in range(x.size):
        for _ in range(2):
            u, v = MIDDLE + from_x[i] * SCALE, MIDDLE + (from_y[i] - crops.FACE_DROP) * SCALE
            z = at(depth, u * to_depth, v * to_depth)
            from_x[i], from_y[i] = (x[i] + z * np.sin(right)) / np.cos(right), (y[i] + z * np.sin(down)) / np.cos(down)
    return from_x, from_y


@compiled
def gape(chip, x, y, label, gap):
    """The crop with a shut mouth pulled open."""
    seam_x, seam_y = label.seam[0], label.seam[1]
    half_width = uniform(0.27, 0.4) * np.cos(label.yaw)
    pulled = y.copy()
    for i in range(x.size):
        pulled[i] -= gap * ramp((y[i] - seam_y + 0.1) / (gap + 0.1)) * ramp(1.6 - abs(x[i] - seam_x))
    crop = take(chip, x, pulled, 0.6)
    mouth = paint.oval(x, y, seam_x - 0.15 * gap * np.sin(label.yaw), seam_y + gap / 2 - 0.05, half_width, gap / 2, 0.2)
    inside = crop.mean() * (uniform(0.1, 0.5) + uniform(0, 0.6) * np.maximum(y - seam_y - gap / 3, 0) / gap)
    teeth = uniform(-0.1, 0.08)
    for i in range(x.size):
        inside[i] += crop[i] * ramp((seam_y + teeth - y[i]) / 0.07)
    paint.fill(crop, mouth, 0.08, inside, 1.0)
    return crop


@compiled
def transplant(chip, x, y, label, donor_chip, donor):
    """The crop with somebody else's mouth, so that who it is says nothing of how wide it is open."""
    flip = -1 if label.yaw * donor.yaw < 0 else 1
    seam_x, seam_y = label.seam[0], label.seam[1] + (donor.mouth_open - label.mouth_open) / 2
    mouth = take(donor_chip, donor.seam[0] + flip * (x - seam_x), donor.seam[1] + y - seam_y, 0.6)
    half_height = 0.42 + max(donor.mouth_open, label.mouth_open) / 2
    region = paint.oval(x, y, seam_x - 0.15 * np.sin(label.yaw), seam_y + 0.14, 0.66, half_height, 0.3)
    cheeks_x, cheeks_y = np.linspace(-0.4, 0.4, 8), np.full(8, 0.4)
    tone = take(chip, cheeks_x, cheeks_y).mean() / (take(donor_chip, cheeks_x, cheeks_y).mean() + 0.01)
    crop = take(chip, x, y, 0.6)
    paint.fill(crop, region, 0.25, mouth * tone, 1.0)
    return crop


@compiled
def out_of_frame(crop, off_x, seam_y):
    """Cut up to half of the face off, and give whether the mouth went. Lengths are pixels from the crop's middle."""
    side, slant, which = crops.FACE_SIDE, normal(0, 0.15), random()
    if which < 0.5:
        right = which < 0.25
        paint.run_off(crop, side, side / 2 - off_x + uniform(3, 22) * (1 if right else -1), slant, True, right)
        return False
    edge = uniform(-22, -11) if which < 0.7 else uniform(0, 22)
    paint.run_off(crop, side, side / 2 + edge, slant, False, edge >= 0)
    return 0 <= edge < seam_y + 2


@compiled
def face_sample(chip, depth, label, donor_chip, donor, scenery, noise, out, target):
    """One face crop; one in five holds no face, or one too far from its middle."""
    side, kind = crops.FACE_SIDE, random()
    reach = 1.0 if random() < 0.65 else 3.5  # mostly as when tracking, else as from a detector's rough box
    off_x, off_y, zoom = normal(0, 0.07 * reach), normal(0, 0.07 * reach), np.exp(normal(0, 0.055 * reach))
    angle, stretch = normal(0, 0.07 * reach), np.exp(normal(0, 0.045))
    if kind < 0.08:
        heading, distance = uniform(0, 6.28), uniform(1.1, 2.0)
        off_x, off_y, zoom = distance * np.cos(heading), distance * np.sin(heading), uniform(0.9, 2.5)
    elif kind < 0.09:
        angle = uniform(1.3, 5.0)
    scale = crops.FACE_SCALE * zoom
    x, y = grid(side, side, scale, off_x, off_y + crops.FACE_DROP / stretch, angle, stretch)
    right, down = (normal(0, 0.16), normal(0.03, 0.17)) if random() < 0.7 else (0.0, 0.0)
    right = min(max(right, -1.1 - label.yaw), 1.1 - label.yaw)
    x, y = turn(x + 0.02 * waves(x, y, 2.5), y + 0.02 * waves(x, y, 2.5), depth, right, down)

    gap, yawn, pixel = label.mouth_open, label.yawn, 1 / scale
    seam_x, seam_y = label.seam[0], label.seam[1]
    mouth_x, doubtful = label.mouth_x, label.mouth_doubtful
    bare = not (label.masked or donor.masked or doubtful or donor.mouth_doubtful)
    if abs(abs(label.yaw) - abs(donor.yaw)) < 0.35 and bare and random() < 0.45:
        crop = transplant(chip, x, y, label, donor_chip, donor)
        gap, yawn, mouth_x = donor.mouth_open, donor.yawn, donor.mouth_x
        seam_y += (gap - label.mouth_open) / 2
    elif gap < 0.06 and not (label.masked or doubtful) and random() < 0.06:
        gap = uniform(0.2, 0.8)
        crop = gape(chip, x, y, label, gap)
        seam_y, yawn = seam_y + gap / 2, 1.0 if gap > 0.45 else np.nan
    else:
        crop = take(chip, x, y, 0.6)
    if random() < 0.12:
        paint.beard(crop, x, y, seam_x, seam_y, gap)
    if random() < 0.5:  # other hair, and another room
        head = paint.oval(x, y, -0.55 * np.sin(label.yaw), 0.6, uniform(1.15, 1.5), uniform(1.2, 1.9) + gap / 2, 0.3)
        paint.fill(crop, -head, 0.2, backdrop(scenery, side, side, scale), 1.0)
    sunglasses = label.sunglasses or random() < 0.07
    if not label.sunglasses and (sunglasses or random() < 0.2):
        lenses = backdrop(scenery, side, side, scale)
        paint.spectacles(crop, x, y, 0.5 * np.cos(label.yaw), label.yaw, pixel, sunglasses, lenses)
    covered, extra = label.masked, random()
    if extra < 0.10:
        covered = True
        paint.cover(
            crop,
            x,
            y,
            seam_x * 0.7 + normal(0, 0.08),
            seam_y + 0.15,
            uniform(0.6, 1),
            uniform(0.45, 0.85),
            pixel,
            extra < 0.05,
        )
    elif extra < 0.20:
        place_x = (1 if random() < 0.5 else -1) * uniform(0.8, 1.4)
        paint.cover(crop, x, y, place_x, uniform(-0.5, 1.5), uniform(0.2, 0.5), uniform(0.3, 1), pixel, extra < 0.15)
    elif extra < 0.28:
        paint.cover(crop, x, y, normal(0, 0.2), -uniform(0.75, 1.1), 1.4, 0.55, pixel, False)
    if 0.09 <= kind < 0.22:
        crop = take(scenery[randint(len(scenery))], x, y, 0.6) if kind < 0.18 else backdrop(scenery, side, side, scale)
    if random() < 0.12:
        covered |= out_of_frame(crop, off_x * scale, (seam_y - off_y - crops.FACE_DROP) * scale)
    mirrored = random() < 0.5
    finish(crop, x, y, side, 2, noise, mirrored, out)

    target[:] = np.nan
    target[Face.FACE.value] = kind >= 0.22
    if kind < 0.22:
        return
    # Tipping a turned head about the picture's axis also rolls the line between its eyes.
    eyes_x, eyes_z = np.cos(label.yaw), np.sin(label.yaw)
    eyes_y, eyes_z = -eyes_z * np.sin(down), eyes_z * np.cos(down)
    eyes_x, eyes_z = eyes_x * np.cos(right) - eyes_z * np.sin(right), eyes_x * np.sin(right) + eyes_z * np.cos(right)
    flip = -1 if mirrored else 1
    along, below = -off_x, -off_y * stretch - crops.FACE_DROP
    target[Face.X.value] = (np.cos(angle) * along + np.sin(angle) * below) * zoom * flip
    target[Face.Y.value] = (np.cos(angle) * below - np.sin(angle) * along) * zoom + crops.FACE_DROP
    target[Face.LOG_SIZE.value] = np.log(zoom)
    target[Face.ROLL.value] = (np.arctan2(eyes_y * stretch, eyes_x) - angle) * flip
    target[Face.YAW.value] = np.arcsin(eyes_z) * flip
    target[Face.PITCH.value] = label.pitch + down / max(np.cos(label.yaw), 0.6)
    target[Face.MOUTH_VISIBLE.value] = 0.0 if covered else np.nan if doubtful else 1.0
    target[Face.SUNGLASSES.value] = sunglasses
    target[Face.BROW_Y.value], target[Face.NOSE_Y.value] = label.brow_y * stretch, label.nose_y * stretch
    if not (covered or doubtful):
        target[Face.MOUTH_OPEN.value] = gap * stretch
        target[Face.YAWN.value] = yawn
        target[Face.MOUTH_Y.value] = (label.mouth_y + (gap - label.mouth_open) / 2) * stretch
        target[Face.MOUTH_X.value] = mouth_x


@compiled
def eye_batch(chips, labels, picks, mrl, mrl_open, mrl_picks, scenery, noise):
    batch = np.empty((len(picks), 1, crops.EYE_HEIGHT, crops.EYE_WIDTH), np.float32)
    targets = np.empty((len(picks), EYE_OUTPUTS), np.float32)
    for i in range(len(picks)):
        a, b = picks[i], mrl_picks[i]
        eye_sample(chips[a], labels[a], mrl[b], mrl_open[b], scenery, noise, batch[i, 0], targets[i])
    return batch, targets


@compiled
def face_batch(chips, depths, labels, picks, donors, scenery, noise):
    batch = np.empty((len(picks), 1, crops.FACE_SIDE, crops.FACE_SIDE), np.float32)
    targets = np.empty((len(picks), FACE_OUTPUTS), np.float32)
    for i in range(len(picks)):
        a, b = picks[i], donors[i]
        face_sample(chips[a], depths[a], labels[a], chips[b], labels[b], scenery, noise, batch[i, 0], targets[i])
    return batch, targets
