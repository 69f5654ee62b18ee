"""Label every FairFace photograph's eyes from the few that were looked at, and show those worth a look next.

usage: python -m training.teacher FACES MARKS WORK [--sheet STATE]

The teacher is ImageNet's ResNet-18, frozen, with a linear classifier on its features and MediaPipe's lid gaps. It
writes WORK/teacher.npz. `--sheet` draws WORK/sheet.png: the photographs likeliest to be in that state, of those not yet
in eye_labels.csv.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch.nn import functional

from training.archives import pictures
from training.eye_labels import STATES, looked_at
from training.labels import label_faces

BACKBONE = "timm/resnet18.a1_in1k"
BAND, BAND_SCALE = (128, 64), 68.0  # pixels of the strip that holds both eyes, and those between them
BATCH, DECAY, GAP_GAIN = 64, 0.02, 5.0
PRESUMED_OPEN = 0.15  # the weight of a photograph that was not looked at, and that was not picked as hard
COLUMNS, ROWS, CAPTION = 11, 14, 12


def band(picture: np.ndarray, label: np.void) -> np.ndarray:
    centre = float(label["x"]), float(label["y"])
    matrix = cv2.getRotationMatrix2D(centre, float(np.degrees(label["roll"])), BAND_SCALE / float(label["size"]))
    matrix[:, 2] += np.array(BAND) / 2 - centre
    strip = cv2.warpAffine(picture, matrix, BAND, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return cv2.normalize(strip, None, 0, 255, cv2.NORM_MINMAX)


def features(bands: np.ndarray) -> torch.Tensor:
    """ResNet-18 as far as its third stage, averaged along the two rows that hold the eyes."""
    weights = load_file(hf_hub_download(BACKBONE, "model.safetensors"))

    def layer(x: torch.Tensor, conv: str, norm: str, stride: int) -> torch.Tensor:
        kernel = weights[f"{conv}.weight"]
        x = functional.conv2d(x, kernel, None, stride, kernel.shape[-1] // 2)
        return functional.batch_norm(
            x, *(weights[f"{norm}.{k}"] for k in ("running_mean", "running_var", "weight", "bias"))
        )

    def stages(x: torch.Tensor) -> torch.Tensor:
        x = functional.max_pool2d(layer(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
        for block in ("1.0", "1.1", "2.0", "2.1", "3.0", "3.1"):
            name, stride = f"layer{block}", 2 if block in ("2.0", "3.0") else 1
            skip = layer(x, f"{name}.downsample.0", f"{name}.downsample.1", 2) if stride == 2 else x
            x = layer(x, f"{name}.conv1", f"{name}.bn1", stride).relu()
            x = (skip + layer(x, f"{name}.conv2", f"{name}.bn2", 1)).relu()
        return torch.cat([x[:, :, 1:3, 1:-1].mean(3).flatten(1), x[:, :, 1:3, 1:-1].amax((2, 3))], 1)

    batches = (torch.from_numpy(bands)[:, None].expand(-1, 3, -1, -1) / 58.0 - 2).split(BATCH)
    return torch.cat([stages(batch.contiguous(memory_format=torch.channels_last)) for batch in batches])


def classify(inputs: torch.Tensor, states: torch.Tensor, weight: torch.Tensor) -> np.ndarray:
    """The chance of each state for each photograph."""
    linear = torch.nn.Linear(inputs.shape[1], len(STATES))
    optimiser = torch.optim.LBFGS(linear.parameters(), max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        each = functional.cross_entropy(linear(inputs), states, reduction="none")
        total = (each * weight).sum() / weight.sum() + DECAY * linear.weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return linear(inputs).softmax(1).detach().numpy()


def sheet(bands: np.ndarray, files: np.ndarray) -> np.ndarray:
    cells = np.zeros((ROWS * COLUMNS, BAND[1] + CAPTION, BAND[0] + 4), np.uint8)
    for cell, strip, name in zip(cells, bands, files, strict=False):
        cell[CAPTION:, : BAND[0]] = strip
        cv2.putText(cell, Path(name).stem, (2, CAPTION - 1), cv2.FONT_HERSHEY_SIMPLEX, 0.42, 255, 1, cv2.LINE_AA)
    return np.vstack([np.hstack(row) for row in cells.reshape(ROWS, COLUMNS, *cells.shape[1:])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("faces", "marks", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--sheet", choices=STATES)
    args = parser.parse_args()
    marked = np.load(args.marks / "fairface.npz")
    labels, gaps = label_faces(marked["points"])
    found = np.isfinite(labels["size"])
    files, labels, gaps = marked["files"][found], labels[found], gaps[found]
    photographs = {row["file"]: (row, picture) for row, picture in pictures(args.faces / "fairface.zip")}
    bands = np.array([band(photographs[name][1], label) for name, label in zip(files, labels, strict=True)])
    if not (kept := args.work / "features.pt").exists():
        torch.save(features(bands), kept)
    inputs = torch.cat([torch.load(kept), torch.from_numpy(np.sort(gaps)).float()], 1)
    inputs = (inputs - inputs.mean(0)) / (inputs.std(0) + 1e-3)
    inputs[:, -2:] *= GAP_GAIN

    known = looked_at()
    states = torch.tensor([STATES.index(known.get(name, "open")) for name in files])
    easy = np.array([photographs[name][0]["picked"] != "hard" for name in files])
    fresh = ~np.isin(files, list(known))
    chances = classify(inputs, states, torch.from_numpy(np.where(fresh, PRESUMED_OPEN * easy, 1)))
    np.savez(args.work / "teacher.npz", files=files, chances=chances)
    if args.sheet:
        order = np.argsort(-chances[:, STATES.index(args.sheet)] * fresh)
        cv2.imwrite(str(args.work / "sheet.png"), sheet(bands[order], files[order]))


if __name__ == "__main__":
    main()
