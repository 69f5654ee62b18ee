"""What the clips lack, painted onto a crop: rims, glare, sunglasses, masks, hands, beards, lipstick and other light.

`crop` is grey from 0 to 1. `x` and `y` give each pixel's place on the face, in sizes from between the eyes.
"""

import numpy as np
from numba import njit
from numpy.random import normal, random, uniform

compiled = njit(fastmath={"nsz", "arcp", "contract", "afn", "reassoc"}, error_model="numpy")  # labels hold NaN


@compiled
def ramp(value):
    return min(max(value, 0.0), 1.0)


@compiled
def waves(x, y, frequency):
    """A smooth random field of about unit size."""
    field = np.zeros(x.shape, np.float32)
    for _ in range(2):
        a, b, phase = normal(0, frequency), normal(0, frequency), uniform(0, 1)
        for i in range(x.size):
            turn = a * x[i] + b * y[i]
            turn = turn / 6.283 + phase
            saw = 2 * (turn - np.floor(turn)) - 1
            field[i] += 4 * saw * (1 - abs(saw))  # close to a sine, and far cheaper
    return field


@compiled
def oval(x, y, centre_x, centre_y, half_width, half_height, squareness):
    """Signed distance, roughly, from an outline between an ellipse and a rounded box."""
    distance = np.empty(x.shape, np.float32)
    for i in range(x.size):
        a, b = ((x[i] - centre_x) / half_width) ** 2, ((y[i] - centre_y) / half_height) ** 2
        radius = (1 - squareness) * np.sqrt(a + b) + squareness * np.sqrt(np.sqrt(a * a + b * b))
        distance[i] = (radius - 1) * min(half_width, half_height)
    return distance


@compiled
def fill(crop, distance, softness, tone, opacity):
    for i in range(crop.size):
        crop[i] += (tone[i] - crop[i]) * opacity * ramp(0.5 - distance[i] / softness)


@compiled
def flat(crop, tone):
    return np.full(crop.shape, tone, np.float32)


@compiled
def spectacles(crop, x, y, eye_x, yaw, pixel, dark, scenery):
    """Rims, arms and glare over the eyes; with `dark`, lenses that hide them."""
    shift, drop = uniform(0.2, 0.45) * np.sin(yaw) + normal(0, 0.03), normal(0.05, 0.06)
    width = eye_x * uniform(0.72, 0.95)
    height, squareness = uniform(0.26, 0.42) if dark else uniform(0.17, 0.38), random()
    strength = 1.0 if dark else min(6 * crop.std(), 1.0)  # a faint eye must not be drowned by what is painted on it
    from_middle = np.abs(x - shift)
    lens = oval(from_middle, y, eye_x * 1.05, drop * (0.6 if dark else 1.0), width, height, squareness)
    if dark:
        mirror = uniform(0.2, 1.0) if random() < 0.6 else uniform(0, 0.15)
        fill(crop, lens, pixel, scenery * mirror + uniform(0, 0.25) * crop.mean(), uniform(0.95, 1.0))
    elif random() < 0.4:
        fill(crop, lens, pixel, scenery, uniform(0.05, 0.3) * strength)
    if random() < 0.4:
        spot = oval(
            from_middle, y, eye_x + normal(0, 0.2), normal(0, 0.15), uniform(0.02, 0.08), uniform(0.02, 0.06), 0
        )
        fill(crop, spot, 2 * pixel, flat(crop, 1.0), uniform(0.3, 1.0) * strength)
    thickness = uniform(0.005, 0.04)
    tone = flat(crop, uniform(0, 0.3) * crop.mean() if random() < 0.75 else uniform(0.5, 1))
    fill(crop, np.abs(lens) - thickness, pixel, tone, uniform(0.4, 1) * strength)
    fill(crop, oval(x, y, shift, drop - height / 2, 0.14, thickness + 0.005, 1), pixel, tone, 0.8 * strength)
    # From the side, the nearer arm lies along the upper lid, and looks much like the line of a shut one.
    behind, stout = -np.sign(yaw) * (x - shift) - 1.05 * eye_x - width, uniform(0.012, 0.06)
    arm = np.abs(y + stout + uniform(0.04, 0.2) + uniform(-0.05, 0.2) * behind) - stout
    fill(crop, np.maximum(arm, -behind), pixel, tone, uniform(0.6, 1) * strength)


@compiled
def cover(crop, x, y, centre_x, centre_y, half_width, half_height, pixel, skin):
    """A hand, with the creases between its fingers, or else cloth."""
    tone = crop.mean() * uniform(0.7, 1.5) if skin else random()
    shade = tone * (1 + 0.1 * waves(x, y, 3.0))
    creases = waves(x, y, 16.0)
    if skin and random() < 0.5:  # fingers side by side, the gap between two of which is much like a shut lid
        angle = normal(0, 0.35) if random() < 0.7 else uniform(0, 3.14)
        across = (y * np.cos(angle) - x * np.sin(angle) + 0.015 * waves(x, y, 3.0)) / uniform(0.16, 0.4) + random()
        gaps = np.exp(-(((across % 1 - 0.5) / uniform(0.05, 0.25)) ** 2))
        shade *= (1 - uniform(0.15, 0.7) * gaps).astype(np.float32)
        creases *= np.float32(random())
    for i in range(crop.size):
        shade[i] *= 1 - (0.35 if skin else 0.1) * ramp(creases[i] - 0.8)
    fill(crop, oval(x, y, centre_x, centre_y, half_width, half_height, random()), 1.5 * pixel, shade, 1.0)


@compiled
def any_tone(crop, x, y):
    """Black, white or the skin's own, and plain or grained."""
    tone = crop.mean() * (uniform(0.05, 0.5) if random() < 0.45 else uniform(0.7, 1.8))
    return tone * (1 + uniform(0, 0.12) * waves(x, y, 3.0) + uniform(0, 0.05) * waves(x, y, 40.0))


@compiled
def thing(crop, x, y, centre_x, centre_y, half_width, half_height, pixel):
    outline = oval(x, y, centre_x, centre_y, half_width, half_height, random())
    fill(crop, outline, uniform(1, 3) * pixel, any_tone(crop, x, y), 1.0)


@compiled
def bar(crop, x, y, through_x, through_y, half_width, pixel):
    """A spoke, a strap or a lock of hair, mostly lying across the face."""
    angle = normal(0, 0.3) if random() < 0.6 else uniform(0, 3.14)
    outline = np.abs((y - through_y) * np.cos(angle) - (x - through_x) * np.sin(angle)) - half_width
    fill(crop, outline, uniform(1, 5) * pixel, any_tone(crop, x, y), 1.0)


@compiled
def beard(crop, x, y, seam_x, seam_y, gap):
    hair = oval(x, y, seam_x * 0.8, seam_y + uniform(0, 0.3), uniform(0.5, 0.95), uniform(0.35, 0.65), 0.3)
    if random() < 0.3:
        hair = oval(x, y, seam_x, seam_y - gap / 2 - 0.2, uniform(0.35, 0.5), uniform(0.07, 0.13), 0.5)
    lips = oval(x, y, seam_x, seam_y, 0.36, 0.1 + gap / 2, 0.0)
    tone = crop.mean() * (uniform(0.1, 0.6) if random() < 0.8 else uniform(1, 1.5))
    fill(crop, np.maximum(hair, -lips), 0.15, tone * (1 + 0.2 * waves(x, y, 30.0)), uniform(0.5, 0.95))


@compiled
def lipstick(crop, x, y, lips):
    """Dark lips look like the gap between them, and so like a yawn."""
    outline = np.ones(x.size)
    for lip in lips:
        top, bottom = np.interp(x, lip[0, :, 0], lip[0, :, 1]), np.interp(x, lip[1, :, 0], lip[1, :, 1])
        beside = np.maximum(lip[0, 0, 0] - x, x - lip[0, -1, 0])
        outline = np.minimum(outline, np.maximum(np.maximum(top - y, y - bottom), beside))
    fill(crop, outline - uniform(0.01, 0.035), 0.06, crop * uniform(0.15, 0.65), 1.0)


@compiled
def blur_rows(picture, side):
    for row in picture:
        before = row[0]
        for i in range(row.size):
            here = row[i]
            row[i] += side * (before + row[min(i + 1, row.size - 1)] - 2 * here)
            before = here


@compiled
def blur(crop, width, across, down):
    blur_rows(crop.reshape(-1, width), across)
    blur_rows(crop.reshape(-1, width).T, down)


@compiled
def run_off(crop, width, edge, slant, across, far_side):
    """What the tracker sees past the frame's edge: its last pixels, drawn out. The edge is a column or else a row."""
    picture = crop.reshape(-1, width) if across else crop.reshape(-1, width).T
    lines, length = picture.shape
    for line in range(lines):
        last = min(max(int(edge + slant * (line - lines / 2)), 0), length - 1)
        for i in range(last, length) if far_side else range(last):
            picture[line, i] = picture[line, last]


@compiled
def expose(crop, x, y, width, most_blur, noise):
    """Another light, skin tone and camera. Gives grey levels."""
    light = uniform(0, min(0.3, crop.std() / (crop.mean() + 0.01))) * waves(x, y, 1.5)
    if random() < 0.2:  # the hard edge of a shadow
        light -= uniform(0.1, min(0.6, 0.1 + 2 * crop.std() / (crop.mean() + 0.01))) * np.minimum(
            np.maximum(4 * waves(x, y, 2.0), 0), 1
        )
    if random() < 0.15:  # a lamp or a low sun to one side
        slope = normal(0, 0.75) * (x - x.mean()) + normal(0, 0.25) * (y - y.mean())
        light += np.minimum(np.maximum(slope, -0.7), 0.7).astype(np.float32)
    if random() < 0.22:  # sun through leaves: patches of any size, with soft or hard edges
        patches = (waves(x, y, uniform(2, 7)) + waves(x, y, 3.0)) * uniform(0.4, 3)
        light = uniform(0.15, 0.6) * np.minimum(np.maximum(patches, -1), 1).astype(np.float32)
    # A curve that bends either way: dark skin under bright eyes, or the flat pale faces of infrared.
    bend = np.exp(normal(0, 0.6))
    for i in range(crop.size):
        lit = ramp(crop[i])
        crop[i] = lit / (lit + bend * (1 - lit) + 1e-6) * max(1 + light[i], 0.15)
    if random() < 0.15:  # haze, from a dirty lens or a window behind
        crop += uniform(0, 1.5) * crop.mean()
    if random() < 0.5:
        for _ in range(np.random.randint(1, most_blur + 1)):
            blur(crop, width, uniform(0, 0.33), uniform(0, 0.33))
    level = uniform(15, 60) if random() < 0.2 else uniform(60, 190) if random() < 0.93 else uniform(190, 250)
    gain = level / (crop.mean() + 0.02)
    start = np.random.randint(noise.size - crop.size)
    grain = noise[start : start + crop.size].copy()
    if random() < 0.5:
        blur(grain, width, 0.25, 0.25)
    grain *= min(abs(normal(0, 3.5)), (0.45 if random() < 0.15 else 0.17) * gain * crop.std()) + 0.3
    for i in range(crop.size):
        crop[i] = min(max(crop[i] * gain + grain[i], 0), 255)
