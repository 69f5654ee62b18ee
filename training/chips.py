"""Cut labelled, upright pictures of faces ("chips") and of scenery out of the clips.

usage: python -m training.chips CLIPS MARKS YUNET OUT
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.kernels.crops import FACE_DROP
from training.labels import EYE_CORNERS, LABEL, label_clip
from training.people import is_stranger

SIDE, SCALE = 192, 44.0  # a chip's pixels, and those between its eyes
DEPTH_SIDE = 24
ORDINARY_FRAMES = 60  # taken from each clip, beside those with lowered lids or an open mouth
RARE_FRAMES = 110
SCENERY_FRAMES, SCENERY_CHIPS, LOST_EVERY = 4, 10, 3

Sample = tuple[np.ndarray, np.ndarray, np.ndarray]  # chip, depth, label


def to_chip(x: float, y: float, size: float, roll: float) -> np.ndarray:
    """The 2x3 map from a frame's pixels to a chip's."""
    matrix = cv2.getRotationMatrix2D((float(x), float(y)), float(np.degrees(roll)), SCALE / float(size))
    matrix[:, 2] += ((SIDE - 1) / 2 - x, (SIDE - 1) / 2 - FACE_DROP * SCALE - y)
    return matrix


def cut(image: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    shrink = 1 / np.hypot(*matrix[0, :2])
    if shrink > 1.4:
        image = cv2.GaussianBlur(image, (0, 0), 0.35 * shrink)
    return cv2.warpAffine(image, matrix, (SIDE, SIDE), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def depth_map(pixels: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """A coarse map over the chip of depth behind the eyes, in sizes, with which the face can be turned a little."""
    places = pixels * (DEPTH_SIDE - 1) / (SIDE - 1)
    rows, columns = np.mgrid[:DEPTH_SIDE, :DEPTH_SIDE]
    nearness = 1 / np.float32((columns[..., None] - places[:, 0]) ** 2 + (rows[..., None] - places[:, 1]) ** 2 + 0.3)
    weight = nearness * nearness * nearness
    return (weight @ depth / weight.sum(-1)).astype(np.float32)


def face_chip(image: np.ndarray, points: np.ndarray, label: np.void) -> Sample:
    matrix = to_chip(label["x"], label["y"], label["size"], label["roll"])
    some = points[::3]
    depth = (some[:, 2] - points[np.ravel(EYE_CORNERS), 2].mean()) / label["size"]
    return cut(image, matrix), depth_map(some[:, :2] @ matrix[:, :2].T + matrix[:, 2], depth), label


def chosen_frames(labels: np.ndarray, clip: dict, rng: np.random.Generator) -> set[int]:
    found = np.isfinite(labels["size"])
    rare = (labels["aperture"].min(1) < 0.55) | (labels["mouth_open"] > 0.2)
    share = 0.12 if clip["group"] in ("stretched", "nap") else max(1.0, clip["seconds"] / 40)  # those repeat frames
    return {
        int(index)
        for kind, count in ((found & rare, RARE_FRAMES), (found & ~rare, ORDINARY_FRAMES))
        for index in rng.permutation(np.flatnonzero(kind))[: int(count * share)]
    }


def scenery(image: np.ndarray, yunet: str, rng: np.random.Generator, near: np.void | None) -> Iterator[np.ndarray]:
    """Chips with no face near their middle: from anywhere, or from where one has just been, as a lost track sees."""
    height, width = image.shape
    detector = cv2.FaceDetectorYN.create(yunet, "", (width, height), 0.55)
    faces = detector.detect(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR))[1]
    for _ in range(SCENERY_CHIPS):
        x, y, size = rng.uniform(0, width), rng.uniform(0, height), rng.uniform(0.04, 0.2) * min(width, height)
        if near is not None:
            x, y, size = rng.normal((near["x"], near["y"], near["size"]), np.array([0.7, 0.7, 0.1]) * near["size"])
        if faces is None or all(np.hypot(x - a - w / 2, y - b - h / 2) > 0.7 * h for a, b, w, h in faces[:, :4]):
            yield cut(image, to_chip(x, y, size, 0))


def lost_faces(labels: np.ndarray) -> dict[int, np.void]:
    """Some frames in which MediaPipe has lost the face, each with the last label before it."""
    found = np.isfinite(labels["size"])
    last = np.maximum.accumulate(np.where(found, np.arange(len(found)), -1))
    return {int(index): labels[last[index]] for index in np.flatnonzero(~found & (last >= 0))[::LOST_EVERY]}


def main(clips: Path, marks: Path, yunet: str, out: Path) -> None:
    rng = np.random.default_rng(0)
    faces: list[Sample] = []
    backdrops: list[np.ndarray] = []
    for name, clip in json.loads((clips / "labels.json").read_text()).items():
        if is_stranger(clip["person"]):
            continue
        marked = np.load(marks / f"{name}.npz")
        points = marked["points"]
        labels = label_clip(marked["t"], points, clip)
        chosen = chosen_frames(labels, clip, rng)
        views = (
            0 if clip["group"] in ("stretched", "nap") else SCENERY_FRAMES * (3 if clip["group"] == "dashcam" else 1)
        )
        scenic = set(rng.integers(len(labels), size=views))
        lost = lost_faces(labels)
        with VideoFile(clips / f"{name}.mp4", 0) as video:
            for index, (image, _) in enumerate(video):
                if index in chosen:
                    faces.append(face_chip(image, points[index], labels[index]))
                if index in scenic or index in lost:
                    backdrops += scenery(image, yunet, rng, lost.get(index))
    save(faces, out, "clips")
    np.save(out / "scenery.npy", backdrops)


def save(faces: list[Sample], out: Path, name: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    chips, depths, labels = zip(*faces, strict=True)
    np.savez(out / f"{name}.npz", chips=chips, depths=depths, labels=np.array(list(labels), LABEL))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))
