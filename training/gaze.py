"""Fit the eye model's last layer for the gaze again, on the people whose gaze is known.

usage: python -m training.gaze CHIPS STAGE OUT.npz

MediaPipe's irises teach the hidden layers where an iris lies, on thousands of faces. But they also teach each face's
shape as a gaze. Here the two gaze outputs learn what the face model's pose leaves between the head and the marker.
"""

import sys
from pathlib import Path

import numpy as np
import torch

from edge_tracker.kernels import crops
from edge_tracker.kernels.crops import EyeOutput as Eye
from edge_tracker.kernels.crops import FaceOutput as Face
from edge_tracker.kernels.eye_anchor import FAR_YAW, HIDDEN_YAW
from training.network import export, load
from training.sampling import FACE_SPREAD, evened, grid, take

VIEWS, JITTER = 8, 0.015  # of each chip, and the sizes by which they differ
STIFFNESS, SIMULATED_WEIGHT = 0.01, 0.1
SIDES = np.array([-1, 1])
GAZE = [Eye.GAZE_YAW, Eye.GAZE_PITCH]


def head(face: torch.nn.Sequential, chips: np.ndarray) -> np.ndarray:
    """The face model's yaw and pitch."""
    x, y = grid(crops.FACE_SIDE, crops.FACE_SIDE, crops.FACE_SCALE, 0.0, crops.FACE_DROP, 0.0, 1.0)
    batch = [evened(255 * take(chip, x, y, FACE_SPREAD), crops.FACE_SIDE, False) for chip in chips]
    return face(torch.from_numpy(np.stack(batch)[:, None])).flatten(1)[:, [Face.YAW, Face.PITCH]].numpy()


def features(eye: torch.nn.Sequential, chips: np.ndarray, yaws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """What the last layer reads and a 1, for the yaw and for the pitch. A turned head's far eye counts for less."""
    batch = []
    for chip, yaw in zip(chips, yaws, strict=True):
        for side in SIDES:
            off_x, off_y, zoom = rng.normal(0, JITTER, 3)
            scale, centre = crops.EYE_SCALE * (1 + 2 * zoom), side * np.cos(yaw) / 2 + off_x
            x, y = grid(crops.EYE_WIDTH, crops.EYE_HEIGHT, scale, centre, off_y, 0.0, 1.0)
            batch.append(evened(255 * take(chip, x, y), crops.EYE_WIDTH, side < 0))
    hidden = eye[:-1](torch.from_numpy(np.stack(batch)[:, None])).flatten(1).numpy()
    hidden = np.pad(hidden, ((0, 0), (0, 1)), constant_values=1)
    shown = np.clip((HIDDEN_YAW - yaws[:, None] * SIDES) / (HIDDEN_YAW - FAR_YAW), 0, 1)
    shares = shown / shown.sum(1, keepdims=True)
    return np.einsum("ans,nsf->anf", [shares * SIDES, shares], hidden.reshape(len(chips), len(SIDES), -1))


@torch.no_grad()
def main(folder: Path, stage: Path, out: Path) -> None:
    eye, face, rng = load("eye", stage / "eye.npz"), load("face", stage / "face.npz"), np.random.default_rng(0)
    last = eye[-1]
    before = torch.cat([last.weight[GAZE].flatten(1), last.bias[GAZE, None]], 1).numpy()
    normal, pull = STIFFNESS * np.tile(np.eye(before.shape[1]), (2, 1, 1)), STIFFNESS * before[..., None]
    for name, people, weight in (("photographs", "pointing", 1.0), ("simulated", "simulated", SIMULATED_WEIGHT)):
        chips, labels = (np.load(folder / f"{name}.npz")[key] for key in ("chips", "labels"))
        known = np.char.startswith(labels["person"], people) & np.isfinite(labels["gaze"]).all(1)
        known &= (labels["shut"] == 0).all(1) & ~labels["sunglasses"]
        chips, labels = chips[known], labels[known]
        pose = np.stack([labels["yaw"], labels["pitch"]], 1)
        if people == "pointing":
            gaze = labels["gaze"] + (pose - head(face, chips)) * (1, crops.GAZE_PITCH_GAIN)
        else:
            gaze = labels["gaze"] * crops.EYE_GAIN
        for _ in range(VIEWS):
            inputs = features(eye, chips, labels["yaw"], rng)
            across = inputs.transpose(0, 2, 1) * weight / VIEWS / len(chips)
            normal, pull = normal + across @ inputs, pull + across @ gaze.T[..., None]
    fitted = torch.from_numpy(np.linalg.solve(normal, pull)[..., 0] / crops.EYE_GAIN).float()
    last.weight[GAZE], last.bias[GAZE] = fitted[:, :-1, None, None], fitted[:, -1]
    export("eye", eye, out)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
