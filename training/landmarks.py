"""Mark clips and photographs with MediaPipe Face Mesh's landmarks, for the networks to learn from.

usage: python training/landmarks.py CLIPS FACES OUT YUNET      (in an environment with mediapipe==0.10.21)

Writes OUT/<clip>.npz with `t` (frames), and OUT/<zip>.npz with `files`. Each has `points` (n, 478, 3) in pixels, NaN
where no face was found. What is there already is kept.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from zipfile import ZipFile

import cv2
import mediapipe as mp
import numpy as np

POINTS = 478
NEVER_TRAINED_ON = "vlog"
MARGIN, FAINT_FACE = 36, 0.3  # the detector misses a face that fills its picture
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


def landmarks(mesh: mp.solutions.face_mesh.FaceMesh, picture: np.ndarray, left: int, top: int) -> np.ndarray:
    """In the pixels of the frame in which the picture's corner is at (left, top)."""
    faces = mesh.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).multi_face_landmarks
    if not faces:
        return np.full((POINTS, 3), np.nan, np.float32)
    height, width = picture.shape[:2]
    marks = np.array([(p.x, p.y, p.z) for p in faces[0].landmark]) * (width, height, width)
    return (marks + np.array([left - 0.5, top - 0.5, 0])).astype(np.float32)


def mark_clip(clip: Path, out: Path, yunet: str) -> None:
    frames, times = read(clip)
    rows, columns = window(frames, yunet)
    with mp.solutions.face_mesh.FaceMesh(refine_landmarks=True) as mesh:
        points = [landmarks(mesh, frame[rows, columns], columns.start, rows.start) for frame in frames]
    np.savez(out / f"{clip.stem}.npz", t=times, points=points)


def mark_photographs(path: Path, out: Path) -> None:
    points = []
    with ZipFile(path) as archive, mp.solutions.face_mesh.FaceMesh(True, 1, True, FAINT_FACE) as mesh:
        files = [name for name in archive.namelist() if name.endswith(".jpg")]
        for name in files:
            picture = cv2.imdecode(np.frombuffer(archive.read(name), np.uint8), cv2.IMREAD_COLOR)
            padded = cv2.copyMakeBorder(picture, *[MARGIN] * 4, cv2.BORDER_REPLICATE)
            points.append(landmarks(mesh, padded, -MARGIN, -MARGIN))
    np.savez(out / f"{path.stem}.npz", files=files, points=points)


if __name__ == "__main__":
    clips, faces, out = map(Path, sys.argv[1:4])
    out.mkdir(parents=True, exist_ok=True)
    done = {path.stem for path in out.iterdir()}
    with ProcessPoolExecutor(2) as pool:
        jobs = [pool.submit(mark_photographs, path, out) for path in faces.glob("*.zip") if path.stem not in done]
        jobs += [
            pool.submit(mark_clip, clip, out, sys.argv[4])
            for clip in sorted(clips.glob("*.mp4"))
            if clip.stem not in done and NEVER_TRAINED_ON not in clip.stem
        ]
        for job in jobs:
            job.result()
