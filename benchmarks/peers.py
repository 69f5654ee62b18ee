"""The pipelines that edge-tracker is compared with. `cpu.py` runs this in an environment of their own.

usage: python peers.py NAME FRAMES.npy FPS      (pip install mediapipe==0.10.21 dlib face_recognition_models)

Prints the process's CPU seconds, over all threads, for every frame but the first.
"""

import importlib.util
import sys
import time
from collections.abc import Callable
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


def main(name: str, path: str, fps: str) -> None:
    cv2.setNumThreads(1)
    frames = list(np.load(path))
    if name == "dlib":
        step = dlib_landmarks(float(fps))
    else:
        step = mediapipe(name == "mediapipe-refined")
        frames = [cv2.cvtColor(frame, cv2.COLOR_GRAY2RGB) for frame in frames]  # not charged to it
    step(frames[0])
    started = time.process_time()
    for frame in frames[1:]:
        step(frame)
    print(time.process_time() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
