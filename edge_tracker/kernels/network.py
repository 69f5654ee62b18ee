"""Runs a small convolutional network in 16-bit integers: unpadded layers, each but the last followed by a ReLU.

Most activations are zero after a ReLU, so each layer first lists its live inputs and reads only their weights.
"""

import numpy as np

from edge_tracker.kernels.contrast import even_out
from edge_tracker.kernels.intrinsics import LANES, add_scaled, at_most, load, plus, positive_bits, store
from edge_tracker.kernels.layout import ACTIVATION_UNIT, FIRST_CHANNELS, FIRST_SIDE, OUTPUTS, WIDTHS
from edge_tracker.kernels.options import Array, Record, clamp, f32, kernel, u64

LARGEST = 2**14 - 1
# For each byte, the places of its set bits, and how many they are.
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
PLACES, COUNTS = np.argsort(1 - _BITS, kind="stable").astype(np.int16).ravel(), _BITS.sum(1, np.uint8)
NARROW, SLIM, MIDDLING, BROAD, WIDE = WIDTHS


@kernel
def convolve_crop(net: Record, layer: Record, source: Array, target: Array) -> None:
    """The first layer, all of whose inputs are live. A product rounds down, so each gets half a unit back."""
    bias = plus(load(net.weights, 0, FIRST_CHANNELS), FIRST_SIDE * FIRST_SIDE // 2)
    for y in range(layer.height):
        for x in range(layer.width):
            total, corner = bias, (y * layer.in_width + x) * layer.stride
            for i in range(FIRST_SIDE * FIRST_SIDE):
                value = source[corner + u64(i // FIRST_SIDE) * layer.in_width + u64(i % FIRST_SIDE)]
                total = add_scaled(total, load(net.weights, (i + 1) * FIRST_CHANNELS, FIRST_CHANNELS), value)
            store(target, (y * layer.width + x) * u64(FIRST_CHANNELS), at_most(total, LARGEST))


@kernel
def list_live(net: Record, source: Array, pixels: int, channels: int) -> None:
    """Fill `live` with the indexes of the values over zero, and `first_live` with where each pixel's begin in it."""
    count = u64(0)
    for pixel in range(pixels):
        net.first_live[pixel] = count
        for i in range(pixel * channels, pixel * channels + channels, u64(LANES)):
            bits = positive_bits(load(source, i, LANES))
            store(net.live, count, plus(load(PLACES, bits * LANES, LANES), i))
            count += u64(COUNTS[bits])
    net.first_live[pixels] = count


@kernel
def convolve(net: Record, layer: Record, source: Array, target: Array, channels: int) -> None:
    """Compiled once for each number of channels, so that a pixel's sums stay in registers."""
    weights, run = net.weights, layer.kernel_width * layer.in_channels
    for y in range(layer.height):
        for x in range(layer.width):
            total, count = load(weights, layer.offset, channels), u64(0)
            for row in range(layer.kernel_height):
                pixel = (y * layer.stride + row) * layer.in_width + x * layer.stride
                first, last = u64(net.first_live[pixel]), u64(net.first_live[pixel + layer.kernel_width])
                origin = layer.offset + (u64(1) + row * run - pixel * layer.in_channels) * u64(channels)
                count += last - first
                while first < last:  # a `range` would cost ARM one more instruction each time
                    index, first = u64(net.live[first]), first + u64(1)
                    total = add_scaled(total, load(weights, origin + index * u64(channels), channels), source[index])
            store(target, (y * layer.width + x) * u64(channels), at_most(plus(total, count >> u64(1)), LARGEST))


@kernel
def infer(net: Record, width: int, height: int) -> None:
    """From the grey levels in `crop` to `output`."""
    even_out(net.crop, net.light[0], net.light[1], width, height)
    for i in range(u64(width * height)):
        net.activations[1, i] = np.int32(clamp(net.crop[i] * f32(ACTIVATION_UNIT), f32(-LARGEST), f32(LARGEST)))
    convolve_crop(net, net.layers[0], net.activations[1], net.activations[0])
    for index in range(1, net.depth):
        before, layer = net.layers[index - 1], net.layers[index]
        source, target = net.activations[1 - index % 2], net.activations[index % 2]
        list_live(net, source, before.height * before.width, before.channels)
        if layer.channels == NARROW:
            convolve(net, layer, source, target, NARROW)
        elif layer.channels == SLIM:
            convolve(net, layer, source, target, SLIM)
        elif layer.channels == MIDDLING:
            convolve(net, layer, source, target, MIDDLING)
        elif layer.channels == BROAD:
            convolve(net, layer, source, target, BROAD)
        else:
            convolve(net, layer, source, target, WIDE)
    for i in range(OUTPUTS):
        net.output[i] = net.output_units[i] * f32(net.activations[1 - net.depth % 2, i])
