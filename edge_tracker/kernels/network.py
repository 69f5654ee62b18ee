"""Runs a small convolutional network: unpadded layers, each but the last followed by a ReLU.

Most activations are zero after a ReLU, so each output pixel first lists its live inputs and reads only their weights.
"""

from edge_tracker.kernels.contrast import even_out
from edge_tracker.kernels.intrinsics import add_scaled, load, store_above
from edge_tracker.kernels.layout import LANES
from edge_tracker.kernels.options import ZERO, Array, Real, Record, copy, f32, kernel, u64

ONE_BLOCK, TWO_BLOCKS = u64(LANES), u64(2 * LANES)
NO_FLOOR = f32(-1e30)


@kernel
def list_live(net: Record, layer: Record, source: Array, start: int) -> int:
    """List the non-zero inputs under the kernel, whose first is at `start`, and give their count."""
    count, row, channels = u64(0), layer.offset, layer.channels
    run, line = layer.kernel_width * layer.in_channels, layer.in_width * layer.in_channels
    for y in range(layer.kernel_height):
        for i in range(start + y * line, start + y * line + run):
            value = source[i]
            row += channels
            net.live_values[count], net.live_rows[count] = value, row
            count += u64(value != ZERO)  # no branch: it could not be predicted
    return int(count)


@kernel
def convolve(net: Record, layer: Record, source: Array, target: Array, floor: Real) -> None:
    weights, channels = net.weights, layer.channels
    for y in range(layer.height):
        for x in range(layer.width):
            live = u64(list_live(net, layer, source, (y * layer.in_width + x) * layer.stride * layer.in_channels))
            out, channel = (y * layer.width + x) * channels, u64(0)
            while channel + TWO_BLOCKS <= channels:
                low, high = load(weights, layer.offset + channel), load(weights, layer.offset + channel + ONE_BLOCK)
                for i in range(live):
                    row, value = net.live_rows[i] + channel, net.live_values[i]
                    low = add_scaled(low, load(weights, row), value)
                    high = add_scaled(high, load(weights, row + ONE_BLOCK), value)
                store_above(target, out + channel, low, floor)
                store_above(target, out + channel + ONE_BLOCK, high, floor)
                channel += TWO_BLOCKS
            if channel < channels:
                low = load(weights, layer.offset + channel)
                for i in range(live):
                    low = add_scaled(low, load(weights, net.live_rows[i] + channel), net.live_values[i])
                store_above(target, out + channel, low, floor)


@kernel
def infer(net: Record, width: int, height: int) -> None:
    """From a crop's grey levels in `activations[0]` to `output`."""
    even_out(net.activations[0], net.light[0], net.light[1], width, height)
    for index in range(net.depth):
        floor = ZERO if index < net.depth - 1 else NO_FLOOR
        convolve(net, net.layers[index], net.activations[index % 2], net.activations[1 - index % 2], floor)
    copy(net.activations[net.depth % 2], net.output, 0, LANES)
