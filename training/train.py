"""Train the eye model or the face model, and write its weights in the form the kernel reads.

usage: python -m training.train {eye,face} CHIPS MRL OUT.npz --steps N [OPTION ...]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge_tracker.kernels.crops import EyeOutput as Eye
from edge_tracker.kernels.crops import FaceOutput as Face
from training import people, samples

BATCH = 128
RATE, GENTLE_RATE = 4e-3, 2e-3
SIMULATED_SHARE = 0.1
SPARSITY = 0.1
# Each layer is (kernel height, kernel width, stride, channels), with no padding. Channels come in sixteens.
LAYERS = {
    "eye": [(4, 4, 2, 16), (3, 3, 2, 32), (3, 3, 1, 64), (3, 3, 2, 64), (1, 2, 1, 96), (1, 1, 1, 16)],
    "face": [(4, 4, 2, 16), (3, 3, 2, 32), (3, 3, 2, 64), (3, 3, 1, 64), (3, 3, 1, 96), (1, 1, 1, 16)],
}
WITHOUT = {"nobody": set(), "kept-out": people.KEPT_OUT, "both": people.KEPT_OUT | people.DEVELOPMENT}
# For each output: its weight in the loss, and the error past which the loss grows only linearly (None for a chance).
LOSSES: dict[str, dict[int, tuple[float, float | None]]] = {
    "eye": {Eye.OPENNESS: (4, 0.15), Eye.VISIBLE: (1, None), Eye.X: (3, 0.03), Eye.Y: (4, 0.03), Eye.ERROR: (1, 0.3)},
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

Batches = Callable[[], tuple[np.ndarray, np.ndarray]]


def chances(groups: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """Running totals of the chance of each item, with a large group (a person) weighing little more than a small."""
    _, group, counts = np.unique(groups, return_inverse=True, return_counts=True)
    weight = emphasis / counts[group] ** 0.7
    simulated = groups == "simulated"
    if simulated.any():
        weight[simulated] *= SIMULATED_SHARE * weight[~simulated].sum() / weight[simulated].sum()
    return np.cumsum(weight / weight.sum())


def batches(model: str, folder: Path, mrl_file: Path, without: set[str], rng: np.random.Generator) -> Batches:
    parts = [np.load(path) for path in sorted(folder.glob("*.npz"))]
    chips, depths, labels = (np.concatenate([part[key] for part in parts]) for key in ("chips", "depths", "labels"))
    scenery, noise = (
        np.concatenate([np.load(path) for path in sorted(folder.glob("scenery*.npy"))]),
        rng.standard_normal(1 << 16, np.float32),
    )
    allowed = ~np.isin(labels["person"], list(without))

    def pick(totals: np.ndarray) -> np.ndarray:
        return np.searchsorted(totals, rng.random(BATCH) * totals[-1])

    if model == "face":
        totals = chances(labels["person"], allowed * (1.0 + (labels["mouth_open"] > 0.25) + (labels["pitch"] > 0.45)))
        donors = chances(
            labels["person"], allowed * (0.05 + labels["mouth_open"].clip(0, 0.3)) * (1 + (labels["yawn"] == 1))
        )
        return lambda: samples.face_batch(chips, depths, labels, pick(totals), pick(donors), scenery, noise)
    totals = chances(labels["person"], allowed * (1.0 + (np.abs(labels["openness"]).min(1) < 0.2)))
    mrl = dict(np.load(mrl_file))
    mrl_totals = chances((2 * mrl["subject"].astype(int) + mrl["open"]).astype(str), np.ones(len(mrl["open"])))
    return lambda: samples.eye_batch(
        chips, labels, pick(totals), mrl["images"], mrl["open"], pick(mrl_totals), scenery, noise
    )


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
    if model == "eye":  # a negative openness is a lower bound
        said, asked = output[:, Eye.OPENNESS].detach(), target[:, Eye.OPENNESS]
        target[:, Eye.OPENNESS] = torch.where(asked < 0, torch.maximum(said, -asked), asked)
        target[:, Eye.ERROR], known[:, Eye.ERROR] = (said - target[:, Eye.OPENNESS]).abs(), known[:, Eye.OPENNESS]
    rules = [LOSSES[model][index] for index in range(target.shape[1])]
    weight, knee = torch.tensor([(weight, knee or 0) for weight, knee in rules]).T
    output = output[:, : target.shape[1]]
    error = (output - target).abs()
    huber = torch.where(error < knee, error**2 / (2 * knee + 1e-9), error - knee / 2)
    chance = functional.binary_cross_entropy_with_logits(LOGIT_GAIN * output, target, reduction="none")
    return (torch.where(knee > 0, huber, chance) * known).mean(0) * weight


def forward(net: nn.Sequential, crops: torch.Tensor, bfloat16: bool) -> torch.Tensor:
    with torch.autocast("cpu", enabled=bfloat16):
        features = net[:-1](crops.contiguous(memory_format=torch.channels_last))
    return net[-1](features.float()).flatten(1)


def sparsity(net: nn.Sequential) -> torch.Tensor:
    """The usual share of live activations after the early layers, from their batch norms. The kernel skips the rest."""
    norms = list(net)[1:-4:3]
    return sum(torch.special.ndtr(norm.bias / (norm.weight.abs() + 1e-3)).mean() for norm in norms) / len(norms)


def export(model: str, net: nn.Sequential, path: Path) -> None:
    """Each layer's weights as (height, width, in, out), with its batch norm folded in."""
    layers = list(net.eval())
    convolutions = [*map(nn.utils.fuse_conv_bn_eval, layers[:-1:3], layers[1::3]), layers[-1]]
    arrays = {"strides": np.array([layer[2] for layer in LAYERS[model]])}
    for index, layer in enumerate(convolutions):
        weights, bias = layer.weight.detach().permute(2, 3, 1, 0).numpy().copy(), layer.bias.detach().numpy().copy()
        if layer is convolutions[-1]:
            logits = [output for output, (_, knee) in LOSSES[model].items() if knee is None]
            weights[..., logits] *= LOGIT_GAIN
            bias[logits] *= LOGIT_GAIN
        arrays[f"weights{index}"], arrays[f"bias{index}"] = weights.astype(np.float16), bias
    np.savez(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=LAYERS)
    for name in ("chips", "mrl", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--without", choices=WITHOUT, default="nobody")
    parser.add_argument("--start", type=Path, help="go on from the .pt file that an earlier run left")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bfloat16", action="store_true", help="twice as fast on a CPU that has it")
    args = parser.parse_args()
    steps = args.steps
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    samples.seed(args.seed)
    draw = batches(args.model, args.chips, args.mrl, WITHOUT[args.without], np.random.default_rng(args.seed))
    net = network(args.model)
    net[-1].weight.data *= 0.1
    if args.start:
        net.load_state_dict(torch.load(args.start))
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, GENTLE_RATE if args.start else RATE, total_steps=steps, pct_start=0.1
    )
    recent, started = 0, time.process_time()
    for step in range(1, steps + 1):
        crops, targets = map(torch.from_numpy, draw())
        loss = losses(args.model, forward(net, crops, args.bfloat16), targets)
        optimiser.zero_grad()
        (loss.sum() + SPARSITY * sparsity(net)).backward()
        optimiser.step()
        schedule.step()
        recent = 0.99 * recent + 0.01 * loss.detach().numpy()
        if step % (steps // 10) == 0:
            print(step, f"{time.process_time() - started:.0f} s", np.round(recent, 3), flush=True)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    torch.save(net.state_dict(), args.out.with_suffix(".pt"))
    export(args.model, net, args.out)


if __name__ == "__main__":
    main()
