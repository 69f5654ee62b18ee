"""Loads the shipped eye and face models into the kernels' memory. `training/network.py` writes these files."""

from enum import IntEnum
from pathlib import Path

import numpy as np

from edge_tracker.errors import EdgeTrackerError
from edge_tracker.kernels.crops import WEIGHTS_VERSION
from edge_tracker.kernels.layout import ACTIVATION_UNIT, CACHE_LINE, FIRST_CHANNELS, FIRST_SIDE, WEIGHT_UNIT, WIDTHS

WEIGHTS = Path(__file__).with_name("weights")
FIRST_SHAPE = FIRST_SIDE, FIRST_SIDE, 1, FIRST_CHANNELS


def load_network(record: np.void, name: str, width: int, height: int, outputs: type[IntEnum]) -> None:
    """Fill a `layout.NETWORK` that reads crops of that size, and gives those outputs."""
    path = WEIGHTS / name
    with np.load(path) as file:
        if file.get("version") != WEIGHTS_VERSION or file["outputs"].tolist() != [output.name for output in outputs]:
            raise EdgeTrackerError(f"{path} belongs to another version: install edge-tracker again")
        offset, strides, shrunk = 0, file["strides"].tolist(), np.ones(1, np.float32)
        for index, stride in enumerate(strides):
            # A channel whose weights pass 1 is shrunk to fit the integers, and the next layer makes up for it.
            weights = file[f"weights{index}"] * shrunk[:, None]
            shrunk = np.maximum(np.abs(weights).max((0, 1, 2)), 1)
            kernel_height, kernel_width, in_channels, channels = weights.shape
            if channels not in WIDTHS or (index == 0 and weights.shape != FIRST_SHAPE):
                raise EdgeTrackerError(f"{path} has a layer of shape {weights.shape}, which the kernels cannot run")
            reads = kernel_height, kernel_width, stride, width, in_channels
            width, height = (width - kernel_width) // stride + 1, (height - kernel_height) // stride + 1
            record["layers"][index] = (*reads, height, width, channels, offset)
            for block in (file[f"bias{index}"] * ACTIVATION_UNIT, weights * (WEIGHT_UNIT - 1)):
                record["weights"][offset : offset + block.size] = np.rint(block / shrunk).ravel()
                offset += block.size
            offset += -offset % (CACHE_LINE // record["weights"].itemsize)
    record["depth"], record["output_units"] = len(strides), shrunk / ACTIVATION_UNIT
