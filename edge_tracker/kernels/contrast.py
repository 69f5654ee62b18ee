"""Takes the light out of a crop, so that a shadow's edge or a lamp to one side leaves much the same picture."""

from edge_tracker.kernels.crops import CONTRAST_FLOOR
from edge_tracker.kernels.options import ONE, ZERO, Array, copy, f32, kernel, levels, u64

REACH = f32(0.75)  # of a pixel's grey that passes to the next in the blur: it spreads about five pixels
LOCAL = f32(0.9)  # the rest is the whole crop's mean, by which dark lenses stay darker than a cheek
GLOOM, LEAST_GLOOM = f32(0.2), f32(4)  # keep the noise in a deep shadow from being raised as far as its picture


@kernel
def blur_down(picture: Array, width: int, height: int) -> None:
    """An exponential blur along the columns, there and back. Whole rows are done at once, so it vectorises."""
    row = u64(width)
    for y in range(1, height):
        for i in range(u64(y * width), u64(y * width + width)):
            picture[i] += REACH * (picture[i - row] - picture[i])
    for y in range(height - 2, -1, -1):
        for i in range(u64(y * width), u64(y * width + width)):
            picture[i] += REACH * (picture[i + row] - picture[i])


@kernel
def transpose(source: Array, target: Array, width: int, height: int) -> None:
    for y in range(u64(height)):
        for x in range(u64(width)):
            target[x * u64(height) + y] = source[y * u64(width) + x]


@kernel
def even_out(crop: Array, light: Array, spare: Array, width: int, height: int) -> None:
    """(grey - light) / (grey + light) at zero mean and unit variance, where the light is the grey nearby."""
    pixels = width * height
    copy(crop, light, 0, pixels)
    blur_down(light, width, height)
    transpose(light, spare, width, height)
    blur_down(spare, height, width)
    transpose(spare, light, height, width)
    mean = levels(crop, 0, pixels, ONE)[0]
    gloom = GLOOM * mean + LEAST_GLOOM
    for i in range(u64(pixels)):
        near = LOCAL * light[i] + (ONE - LOCAL) * mean
        crop[i] = (crop[i] - near) / (max(crop[i] + near, ZERO) + gloom)
    middle, gain = levels(crop, 0, pixels, f32(CONTRAST_FLOOR) / (mean + mean + gloom))
    for i in range(u64(pixels)):
        crop[i] = (crop[i] - middle) * gain
