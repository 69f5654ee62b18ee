"""Train the eye model or the face model, and write its weights in the form the kernel reads.

usage: python -m training.train {eye,face} CHIPS MRL OUT.npz --steps N [OPTION ...]
"""

import argparse
import copy
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge_tracker.kernels.crops import WEIGHTS_VERSION
from edge_tracker.kernels.crops import EyeOutput as Eye
from edge_tracker.kernels.crops import FaceOutput as Face
from training import sampling
from training.batches import batches

RATE, OTHER_RATE = 0.012, 2e-3  # of the hidden layers' weights, and of all else
MOMENTUM, DECAY, WARM_STEPS = 0.9, 0.03, 100
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Keller Jordan's, for Muon
SPARSITY = 0.25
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
            logits = [output for output, (_, knee) in LOSSES[model].items() if knee is None]
            weights[..., logits] *= LOGIT_GAIN
            bias[logits] *= LOGIT_GAIN
        arrays[f"weights{index}"], arrays[f"bias{index}"] = weights.astype(np.float16), bias
    np.savez(path, **arrays)


def orthogonal_step(weights: list[nn.Parameter], momenta: list[torch.Tensor], rate: float) -> None:
    """Muon: each layer moves along its momentum with the singular values evened out. It needs half AdamW's steps."""
    a, b, c = NEWTON_SCHULZ
    for weight, momentum in zip(weights, momenta, strict=True):
        step = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM).flatten(1)
        step = step / (step.norm() + 1e-9)
        for _ in range(4):
            square = step @ step.T
            step = a * step + (b * square + c * square @ square) @ step
        weight.data.mul_(1 - rate * DECAY).sub_(step.view(weight.shape), alpha=rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=LAYERS)
    for name in ("chips", "mrl", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--start", type=Path, help="go on from the .pt file that an earlier run left")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pace", type=float, default=1.0, help="scales the learning rates")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    sampling.seed(args.seed)
    draw = batches(args.model, args.chips, args.mrl, np.random.default_rng(args.seed))
    net = network(args.model)
    net[-1].weight.data *= 0.1
    if args.start:
        net.load_state_dict(torch.load(args.start))
    hidden = [layer.weight for layer in net[:-1:3]]
    momenta = [torch.zeros_like(weight) for weight in hidden]
    others = torch.optim.Adam([p for p in net.parameters() if not any(p is weight for weight in hidden)], fused=True)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    recent, started = 0, time.process_time()
    for step in range(1, args.steps + 1):
        pace = args.pace * min(step / WARM_STEPS, 1.01 - step / args.steps)
        crops, targets = map(torch.from_numpy, draw())
        loss = losses(args.model, net(crops.contiguous(memory_format=torch.channels_last)).flatten(1), targets)
        net.zero_grad()
        (loss.sum() + SPARSITY * sparsity(net)).backward()
        orthogonal_step(hidden, momenta, pace * RATE)
        others.param_groups[0]["lr"] = pace * OTHER_RATE
        others.step()
        recent = 0.99 * recent + 0.01 * loss.detach().numpy()
        if step % (args.steps // 20) == 0 or step == args.steps:
            print(step, f"{time.process_time() - started:.0f} s", np.round(recent, 3), flush=True)
            torch.save(net.state_dict(), args.out.with_suffix(".pt"))
            export(args.model, net, args.out)


if __name__ == "__main__":
    main()
