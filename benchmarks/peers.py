"""The pipelines that edge-tracker is compared with. `cpu.py` runs this in an environment of their own.

usage: python peers.py NAME FRAMES FPS      (pip install mediapipe==0.10.21 dlib face_recognition_models)

Given FRAMES.npy, it prints the process's CPU seconds, over all threads, for every frame but the first.
Given FRAMES.y4m, it plays them in real time, for `live.py` to measure.
"""

import importlib.util
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

Step = Callable[[np.ndarray], object]


def mediapipe(refined: bool) -> Step:
    from mediapipe.python.solutions.face_mesh import FaceMesh

    return FaceMesh(refine_landmarks=refined).process


def dlib_landmarks(fps: float) -> Step:
    """68 landmarks on every frame, in a box that the HOG detector renews once a second at 240 lines."""
    import dlib

    models = Path(importlib.util.find_spec("face_recognition_models").origin).with_name("models")
    detect = dlib.get_frontal_face_detector()
    predict = dlib.shape_predictor(str(models / "shape_predictor_68_face_landmarks.dat"))
    box, count = None, 0

    def step(image: np.ndarray) -> object:
        nonlocal box, count
        if count % round(fps) == 0 or box is None:
            shrink = max(min(image.shape) / 240, 1)
            faces = detect(cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink))
            box = dlib.scale_rect(faces[0], shrink) if faces else box
        count += 1
        return box and predict(image, box)

    return step


def played(path: str, fps: float) -> Iterator[np.ndarray]:
    """Each frame's luma, when it is due."""
    with Path(path).open("rb") as file:
        width, height = (int(word[1:]) for word in file.readline().split()[1:3])
        due = time.monotonic()
        while file.readline():
            yield np.frombuffer(file.read(width * height), np.uint8).reshape(height, width)
            file.seek(width * height // 2, os.SEEK_CUR)
            due += 1 / fps
            time.sleep(max(due - time.monotonic(), 0))


def main(name: str, path: str, fps: str) -> None:
    cv2.setNumThreads(1)
    step = dlib_landmarks(float(fps)) if name == "dlib" else mediapipe(name == "mediapipe-refined")

    def prepared(image: np.ndarray) -> np.ndarray:
        return np.array(image) if name == "dlib" else cv2.cvtColor(image, cv2.COLOR_GRAY2RGB)

    if path.endswith(".y4m"):
        for image in played(path, float(fps)):
            step(prepared(image))
        return
    frames = [prepared(image) for image in np.load(path)]  # not charged to it
    step(frames[0])
    started = time.process_time()
    for frame in frames[1:]:
        step(frame)
    print(time.process_time() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
