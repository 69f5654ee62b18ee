"""Train the eye model or the face model, and write its weights in the form the kernel reads.

usage: python -m training.train {eye,face} CHIPS MRL OUT.npz --steps N [OPTION ...]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training import sampling
from training.batches import batches
from training.network import LAYERS, export, load, losses, network, sparsity, unfold

RATE, OTHER_RATE = 0.012, 2e-3  # of the hidden layers' weights, and of all else
MOMENTUM, DECAY, WARM_STEPS = 0.9, 0.03, 100
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Keller Jordan's, for Muon
SPARSITY = 0.25
UNFOLDING_BATCHES = 20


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
    parser.add_argument("--start", type=Path, help="go on from these weights, which may be the shipped ones")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pace", type=float, default=1.0, help="scales the learning rates")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    sampling.seed(args.seed)
    draw = batches(args.model, args.chips, args.mrl, np.random.default_rng(args.seed))
    if args.start:
        crops = np.concatenate([draw()[0] for _ in range(UNFOLDING_BATCHES)])
        net = unfold(load(args.model, args.start), torch.from_numpy(crops))
    else:
        net = network(args.model)
        net[-1].weight.data *= 0.1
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
            export(args.model, net, args.out)


if __name__ == "__main__":
    main()
