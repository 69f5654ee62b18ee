"""Draw the face model's crops from chips, each moved, turned and repainted at random. A NaN target is left unjudged."""

import numpy as np
from numpy.random import normal, randint, random, uniform

from edge_tracker.kernels import crops
from edge_tracker.kernels.crops import FaceOutput as Face
from training import paint
from training.chips import DEPTH_SIDE, SCALE, SIDE
from training.paint import compiled, waves
from training.sampling import FACE_SPREAD, MIDDLE, at, backdrop, finish, grid, take

OUTPUTS = len(Face)
LIPSTICK = 0.2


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
def made_up(chip, label, x, y):
    crop = take(chip, x, y, FACE_SPREAD)
    outlined = np.isfinite(label.lips[0, 0, 0, 0]) and abs(label.yaw) < 0.65 and not label.mouth_doubtful
    if outlined and random() < LIPSTICK:
        paint.lipstick(crop, x, y, label.lips)
    return crop


@compiled
def transplant(chip, x, y, label, donor_chip, donor):
    """The crop with somebody else's mouth, so that who it is says nothing of how wide it is open."""
    flip = -1 if label.yaw * donor.yaw < 0 else 1
    seam_x, seam_y = label.seam[0], label.seam[1] + (donor.mouth_open - label.mouth_open) / 2
    mouth = made_up(donor_chip, donor, donor.seam[0] + flip * (x - seam_x), donor.seam[1] + y - seam_y)
    half_height = 0.42 + max(donor.mouth_open, label.mouth_open) / 2
    region = paint.oval(x, y, seam_x - 0.15 * np.sin(label.yaw), seam_y + 0.14, 0.66, half_height, 0.3)
    cheeks_x, cheeks_y = np.linspace(-0.4, 0.4, 8), np.full(8, 0.4)
    tone = take(chip, cheeks_x, cheeks_y).mean() / (take(donor_chip, cheeks_x, cheeks_y).mean() + 0.01)
    crop = take(chip, x, y, FACE_SPREAD)
    paint.fill(crop, region, 0.25, mouth * tone, 1.0)
    return crop


@compiled
def behind_a_hand(label):
    """A mouth that seems shut in mid-yawn may only have closed early, but then the eyes are open."""
    return label.mouth_doubtful and label.shut.mean() > 0.3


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
    if kind < 0.025:  # nostrils and the corners of a mouth pass for the eyes of a small face
        zoom = uniform(1.9, 3.4)
        off_x, off_y = (
            normal(label.seam[0], 0.12),
            normal(0.72 * label.seam[1], 0.15) + crops.FACE_DROP * (1 / zoom - 1),
        )
    elif kind < 0.08:
        heading, distance = uniform(0, 6.28), uniform(1.1, 2.0)
        off_x, off_y, zoom = distance * np.cos(heading), distance * np.sin(heading), uniform(0.9, 2.5)
    elif kind < 0.09:
        angle = uniform(1.3, 5.0)
    scale = crops.FACE_SCALE * zoom
    x, y = grid(side, side, scale, off_x, off_y + crops.FACE_DROP / stretch, angle, stretch)
    right, down = (normal(0, 0.16), normal(0.03, 0.17)) if random() < 0.5 else (0.0, 0.0)
    right = min(max(right, -1.1 - label.yaw), 1.1 - label.yaw)
    x, y = turn(x + 0.02 * waves(x, y, 2.5), y + 0.02 * waves(x, y, 2.5), depth, right, down)

    gap, yawn, pixel = label.mouth_open, label.yawn, 1 / scale
    seam_x, seam_y = label.seam[0], label.seam[1]
    mouth_x, doubtful = label.mouth_x, label.mouth_doubtful
    covered = label.masked or behind_a_hand(label)
    bare = not (label.masked or donor.masked or doubtful) and donor.mouth_doubtful == behind_a_hand(donor)
    if abs(abs(label.yaw) - abs(donor.yaw)) < 0.35 and bare and random() < 0.35:
        crop = transplant(chip, x, y, label, donor_chip, donor)
        gap, yawn, mouth_x = donor.mouth_open, donor.yawn, donor.mouth_x
        seam_y, covered = seam_y + (gap - label.mouth_open) / 2, behind_a_hand(donor)
    else:
        crop = made_up(chip, label, x, y)
    if random() < 0.08:
        paint.beard(crop, x, y, seam_x, seam_y, gap)
    if random() < 0.5:  # other hair, and another room
        head = paint.oval(x, y, -0.55 * np.sin(label.yaw), 0.6, uniform(1.15, 1.5), uniform(1.2, 1.9) + gap / 2, 0.3)
        paint.fill(crop, -head, 0.2, backdrop(scenery, side, side, scale), 1.0)
    sunglasses = label.sunglasses or random() < 0.04
    if not label.sunglasses and (sunglasses or random() < 0.1):
        lenses = backdrop(scenery, side, side, scale)
        paint.spectacles(crop, x, y, 0.5 * np.cos(label.yaw), label.yaw, pixel, sunglasses, lenses)
    extra = random()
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
    elif extra < 0.26:
        paint.cover(crop, x, y, normal(0, 0.2), -uniform(0.65, 1.1), 1.4, 0.55, pixel, False)
    elif extra < 0.32:  # a cup, a phone or a microphone
        covered, width, height = True, uniform(0.3, 0.7), uniform(0.4, 0.9)
        place_x, place_y = seam_x + normal(0, 0.1), seam_y + height - uniform(0.15, 0.55)
        paint.thing(crop, x, y, place_x, place_y, width, height, pixel)
    elif extra < 0.38:  # a patch or a dressing on one eye
        place_x = (0.5 if random() < 0.5 else -0.5) * np.cos(label.yaw) + normal(0, 0.06)
        paint.thing(crop, x, y, place_x, normal(0, 0.06), uniform(0.25, 0.55), uniform(0.22, 0.5), pixel)
    elif extra < 0.44:  # a wheel's rim or spoke
        place_y, half_width = uniform(-0.5, 1.6), uniform(0.1, 0.35)
        paint.bar(crop, x, y, normal(0, 0.4), place_y, half_width, pixel)
        covered |= abs(place_y - seam_y) < half_width
        doubtful |= abs(place_y - seam_y) < half_width + 0.4
    elif extra < 0.47:  # a hand over the eyes
        paint.cover(crop, x, y, normal(0, 0.5), normal(0, 0.1), uniform(0.5, 1.2), uniform(0.3, 0.6), pixel, True)
    if 0.09 <= kind < 0.22:
        crop = (
            take(scenery[randint(len(scenery))], x, y, FACE_SPREAD)
            if kind < 0.18
            else backdrop(scenery, side, side, scale)
        )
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
    target[Face.SUNGLASSES.value] = np.nan if label.eyes_doubtful and not sunglasses else sunglasses
    target[Face.BROW_Y.value], target[Face.NOSE_Y.value] = label.brow_y * stretch, label.nose_y * stretch
    if not (covered or doubtful):
        target[Face.MOUTH_OPEN.value] = gap * stretch
        target[Face.YAWN.value] = yawn
        target[Face.MOUTH_Y.value] = (label.mouth_y + (gap - label.mouth_open) / 2) * stretch
        target[Face.MOUTH_X.value] = mouth_x


@compiled
def face_batch(chips, depths, labels, picks, donors, scenery, noise):
    batch = np.empty((len(picks), 1, crops.FACE_SIDE, crops.FACE_SIDE), np.float32)
    targets = np.empty((len(picks), OUTPUTS), np.float32)
    for i in range(len(picks)):
        a, b = picks[i], donors[i]
        face_sample(chips[a], depths[a], labels[a], chips[b], labels[b], scenery, noise, batch[i, 0], targets[i])
    return batch, targets
