"""The eye model and the face model in PyTorch, and the files of weights that the kernel reads."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge_tracker.kernels.crops import WEIGHTS_VERSION
from edge_tracker.kernels.crops import EyeOutput as Eye
from edge_tracker.kernels.crops import FaceOutput as Face

OUTPUTS = {"eye": Eye, "face": Face}
# Each layer is (kernel height, kernel width, stride, channels), with no padding. `layout.WIDTHS` limits the channels.
LAYERS = {
    "eye": [(4, 4, 2, 16), (3, 3, 2, 48), (3, 3, 1, 64), (2, 3, 2, 96), (2, 3, 1, 96), (1, 1, 1, 16)],
    "face": [(4, 4, 2, 16), (3, 3, 2, 32), (3, 3, 2, 64), (3, 3, 1, 64), (3, 3, 1, 96), (1, 1, 1, 16)],
}
# For each output: its weight in the loss, and the error past which the loss grows only linearly (None for a chance).
LOSSES: dict[str, dict[int, tuple[float, float | None]]] = {
    "eye": {
        **{Eye.SHUT: (2, None), Eye.APERTURE: (3, 0.1), Eye.VISIBLE: (1, None), Eye.X: (3, 0.03), Eye.Y: (4, 0.03)},
        **{Eye.GAZE_YAW: (2.5, 0.08), Eye.GAZE_PITCH: (3, 0.08)},
    },
    "face": {
        **dict.fromkeys((Face.X, Face.Y, Face.LOG_SIZE, Face.ROLL), (3, 0.03)),
        **dict.fromkeys((Face.YAW, Face.PITCH), (2.5, 0.05)),
        **dict.fromkeys((Face.BROW_Y, Face.NOSE_Y, Face.MOUTH_Y, Face.MOUTH_X), (0.6, 0.03)),
        **dict.fromkeys((Face.MOUTH_VISIBLE, Face.SUNGLASSES), (0.4, None)),
        Face.YAWN: (0.8, None),
        Face.FACE: (1, None),
        Face.MOUTH_OPEN: (8, 0.1),
    },
}
LOGIT_GAIN = 8.0  # lets the chances be sure while the other outputs, which are small, share their last layer


def network(model: str) -> nn.Sequential:
    layers: list[nn.Module] = []
    before = 1
    for height, width, stride, channels in LAYERS[model]:
        layers += [nn.Conv2d(before, channels, (height, width), stride), nn.BatchNorm2d(channels), nn.ReLU(True)]
        before = channels
    return nn.Sequential(*layers[:-2]).to(memory_format=torch.channels_last)


def losses(model: str, output: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    """The mean loss of each output."""
    known = target.isfinite()
    target = target.nan_to_num()
    if model == "eye":  # a negative aperture is a lower bound
        said, asked = output[:, Eye.APERTURE].detach(), target[:, Eye.APERTURE]
        target[:, Eye.APERTURE] = torch.where(asked < 0, torch.maximum(said, -asked), asked)
    rules = [LOSSES[model][index] for index in range(target.shape[1])]
    weight, knee = torch.tensor([(weight, knee or 0) for weight, knee in rules]).T
    output = output[:, : target.shape[1]]
    error = (output - target).abs()
    huber = torch.where(error < knee, error**2 / (2 * knee + 1e-9), error - knee / 2)
    chance = functional.binary_cross_entropy_with_logits(LOGIT_GAIN * output, target, reduction="none")
    return (torch.where(knee > 0, huber, chance) * known).mean(0) * weight


def sparsity(net: nn.Sequential) -> torch.Tensor:
    """The usual share of live activations after the early layers, from their batch norms. The kernel skips the rest."""
    norms = list(net)[1:-4:3]
    return sum(torch.special.ndtr(norm.bias / (norm.weight.abs() + 1e-3)).mean() for norm in norms) / len(norms)


def _gains(model: str) -> np.ndarray:
    """By which a file's outputs are larger than the network's."""
    gains = np.ones(LAYERS[model][-1][-1], np.float32)
    gains[[output for output, (_, knee) in LOSSES[model].items() if knee is None]] = LOGIT_GAIN
    return gains


def export(model: str, net: nn.Sequential, path: Path) -> None:
    """Each layer's weights as (height, width, in, out), with its batch norm folded in."""
    layers = list(copy.deepcopy(net).eval())
    convolutions = [*map(nn.utils.fuse_conv_bn_eval, layers[:-1:3], layers[1::3]), layers[-1]]
    arrays = {
        "version": np.array(WEIGHTS_VERSION),
        "outputs": np.array([output.name for output in OUTPUTS[model]]),
        "strides": np.array([layer[2] for layer in LAYERS[model]]),
    }
    for index, layer in enumerate(convolutions):
        weights, bias = layer.weight.detach().permute(2, 3, 1, 0).numpy().copy(), layer.bias.detach().numpy().copy()
        if layer is convolutions[-1]:
            weights, bias = weights * _gains(model), bias * _gains(model)
        arrays[f"weights{index}"], arrays[f"bias{index}"] = weights.astype(np.float16), bias
    np.savez(path, **arrays)


def load(model: str, path: Path) -> nn.Sequential:
    """What `export` wrote. Its batch norms do nothing."""
    net, file = network(model).eval(), np.load(path)
    for index, layer in enumerate(net[::3]):
        gains = _gains(model) if layer is net[-1] else np.float32([1])
        layer.weight.data.copy_(torch.from_numpy(file[f"weights{index}"] / gains).permute(3, 2, 0, 1))
        layer.bias.data.copy_(torch.from_numpy(file[f"bias{index}"] / gains))
    return net


@torch.no_grad()
def unfold(net: nn.Sequential, crops: torch.Tensor) -> nn.Sequential:
    """Make a loaded network fit to train, with the same outputs: the batch norms take over each channel's scale."""
    for layer, norm in zip(net[:-1:3], net[1::3], strict=True):
        sums = layer(crops)
        lengths = layer.weight.flatten(1).norm(dim=1) + norm.eps
        variance, mean = torch.var_mean(sums, (0, 2, 3))
        layer.weight /= lengths[:, None, None, None]
        layer.bias /= lengths
        norm.running_mean, norm.running_var = mean / lengths, variance / lengths**2
        norm.weight[:], norm.bias[:] = lengths * (norm.running_var + norm.eps).sqrt(), mean
        crops = sums.relu()
    return net.train()
