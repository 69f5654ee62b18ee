"""Label every FairFace photograph's eyes from the few that were looked at, and show those worth a look next.

usage: python -m training.teacher FACES MARKS WORK [--sheet STATE]

The teacher is DINOv2, frozen, with a linear classifier on its features and MediaPipe's lid gaps. It
writes WORK/teacher.npz. `--sheet` draws WORK/sheet.png: the photographs likeliest to be in that state, of those not yet
in eye_labels.csv.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel

from training.archives import pictures
from training.eye_labels import STATES, looked_at
from training.labels import label_faces

BACKBONE, BLOCKS = "facebook/dinov2-small", 6  # its later blocks know less about lids
BAND, BAND_SCALE = (128, 64), 68.0  # pixels of the strip that holds both eyes, and those between them
MARGIN, SEEN = 8, (70, 182)  # the backbone sees the strip without its top and bottom, enlarged to 5x13 tokens
EYE_COLUMNS = [2, 3, 4, 8, 9, 10]
BATCH, DECAY, GAP_GAIN = 64, 0.02, 5.0
PRESUMED_OPEN = 0.15  # the weight of a photograph that was not looked at, and that was not picked as hard
COLUMNS, ROWS, CAPTION = 11, 14, 12


def band(picture: np.ndarray, label: np.void) -> np.ndarray:
    centre = float(label["x"]), float(label["y"])
    matrix = cv2.getRotationMatrix2D(centre, float(np.degrees(label["roll"])), BAND_SCALE / float(label["size"]))
    matrix[:, 2] += np.array(BAND) / 2 - centre
    strip = cv2.warpAffine(picture, matrix, BAND, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return cv2.normalize(strip, None, 0, 255, cv2.NORM_MINMAX)


@torch.no_grad()
def features(bands: np.ndarray) -> torch.Tensor:
    """The backbone's summary of each strip, and its mean over both eyes in each of three rows."""
    backbone = AutoModel.from_pretrained(BACKBONE, num_hidden_layers=BLOCKS)

    def pooled(batch: torch.Tensor) -> torch.Tensor:
        grey = functional.interpolate(batch[:, None, MARGIN:-MARGIN] / 58.0 - 2, SEEN, mode="bicubic")
        tokens = functional.normalize(backbone(grey.expand(-1, 3, -1, -1)).last_hidden_state, dim=2)
        grid = tokens[:, 1:].unflatten(1, (SEEN[0] // backbone.config.patch_size, -1))
        return torch.cat([tokens[:, 0], grid[:, 1:-1, EYE_COLUMNS].mean(2).flatten(1)], 1)

    return torch.cat([pooled(batch) for batch in torch.from_numpy(bands).split(BATCH)])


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
