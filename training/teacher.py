"""Mark every frame of a folder of clips with MediaPipe Face Mesh's landmarks, for the networks to learn from.

usage: python training/teacher.py CLIPS OUT YUNET      (in an environment with mediapipe==0.10.21)

Writes OUT/<clip>.npz: `t` (frames) and `points` (frames, 478, 3) in pixels, NaN where no face was found.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import mediapipe as mp
import numpy as np

POINTS = 478
WINDOW_FACES = 3.5  # MediaPipe's detector misses small faces, so it is shown a window this many faces wide


def read(clip: Path) -> tuple[list[np.ndarray], list[float]]:
    capture = cv2.VideoCapture(str(clip))
    frames, times = [], []
    while (frame := capture.read()[1]) is not None:
        frames.append(frame)
        times.append(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
    return frames, times


def window(frames: list[np.ndarray], yunet: str) -> tuple[slice, slice]:
    """The part of the picture around the largest face's usual place."""
    detector = cv2.FaceDetectorYN.create(yunet, "", frames[0].shape[1::-1], 0.6)
    found = (detector.detect(frame)[1] for frame in frames[:: max(len(frames) // 12, 1)])
    boxes = [max(faces, key=lambda face: face[2] * face[3])[:4] for faces in found if faces is not None]
    if not boxes:
        return slice(0, None), slice(0, None)
    x, y, width, height = np.median(boxes, axis=0)
    reach = WINDOW_FACES * height / 2
    rows, columns = (slice(max(int(c - reach), 0), int(c + reach)) for c in (y + height / 2, x + width / 2))
    return rows, columns


def mark(clip: Path, out: Path, yunet: str) -> None:
    frames, times = read(clip)
    rows, columns = window(frames, yunet)
    points = np.full((len(frames), POINTS, 3), np.nan, np.float32)
    with mp.solutions.face_mesh.FaceMesh(refine_landmarks=True) as teacher:
        for index, frame in enumerate(frames):
            part = cv2.cvtColor(frame[rows, columns], cv2.COLOR_BGR2RGB)
            if faces := teacher.process(part).multi_face_landmarks:
                height, width = part.shape[:2]
                marks = np.array([(p.x, p.y, p.z) for p in faces[0].landmark]) * (width, height, width)
                points[index] = marks + np.array([columns.start - 0.5, rows.start - 0.5, 0])
    np.savez(out / f"{clip.stem}.npz", t=times, points=points)


if __name__ == "__main__":
    clips, out = map(Path, sys.argv[1:3])
    out.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(partial(mark, out=out, yunet=sys.argv[3]), sorted(clips.glob("*.mp4"))))
