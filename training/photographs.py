"""Chips of FairFace's and Pointing'04's photographs.

usage: python -m training.photographs FACES MARKS TEACHER.npz YUNET OUT
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.kernels.crops import GAZE_PITCH_AT_REST, GAZE_PITCH_GAIN
from training.archives import pictures
from training.chips import Sample, face_chip, save
from training.eye_labels import all_states
from training.labels import LOWERED_AT_MOST, PROFILE_YAW, aperture, label_faces
from training.people import is_stranger

MARGIN, CHECK_SHAPE, AGREED = 36, (96, 96), 0.22
WIDEST_SMILE = 0.4  # no portrait is a yawn, but a wider mouth might be
STEEPEST_TILT, WIDEST_PAN = 30, 60  # past these the eyes barely show, or stop following the marker


def marked(marks: Path) -> dict[str, tuple[np.ndarray, np.void]]:
    """The landmarks and the label of each photograph in which MediaPipe found a face, taken as open-eyed."""
    files, points = (np.load(marks)[key] for key in ("files", "points"))
    labels, gaps = label_faces(points)
    labels["aperture"] = aperture((gaps + gaps.mean(1, keepdims=True)) / 2)
    labels["aperture"][np.abs(labels["yaw"]) > PROFILE_YAW] = -LOWERED_AT_MOST
    labels["yawn"] = np.where(labels["mouth_open"] < WIDEST_SMILE, 0, np.nan)
    return {name: (some, label) for name, some, label in zip(files, points, labels, strict=True) if label["size"] > 0}


def well_marked(picture: np.ndarray, label: np.void, yunet: cv2.FaceDetectorYN) -> bool:
    """Whether YuNet puts the eyes where MediaPipe does. In a profile, that may be on the nose or the mouth."""
    padded = cv2.copyMakeBorder(picture, *[MARGIN] * 4, cv2.BORDER_REPLICATE)
    small = cv2.cvtColor(cv2.resize(padded, yunet.getInputSize(), interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR)
    faces = yunet.detect(small)[1]
    eyes = [] if faces is None else (faces[:, 4:6] + faces[:, 6:8]) / 2 * len(padded) / len(small) - MARGIN
    return any(np.hypot(x - label["x"], y - label["y"]) < AGREED * label["size"] for x, y in eyes)


def fairface(faces: Path, marks: Path, teacher: Path, yunet: cv2.FaceDetectorYN) -> list[Sample]:
    states = all_states(teacher)
    found, samples = marked(marks / "fairface.npz"), []
    for row, picture in pictures(faces / "fairface.zip"):
        person = f"fairface_{Path(row['file']).stem}"
        if row["file"] in found and not is_stranger(person) and well_marked(picture, found[row["file"]][1], yunet):
            (points, label), state = found[row["file"]], states[row["file"]]
            label["person"], label["sunglasses"] = "fairface", state == "sunglasses"
            label["shut"], label["eyes_doubtful"] = {"open": 0, "shut": 1}.get(state, np.nan), state == "unsure"
            samples.append(face_chip(picture, points, label))
    return samples


def pointing(faces: Path, marks: Path) -> list[Sample]:
    found, samples = marked(marks / "pointing04.npz"), []
    for row, picture in pictures(faces / "pointing04.zip"):
        person, pan, tilt = f"pointing_{row['person']}", int(row["pan"]), int(row["tilt"])
        if row["file"] in found and not is_stranger(person):
            points, label = found[row["file"]]
            head = label["yaw"], GAZE_PITCH_GAIN * label["pitch"] + GAZE_PITCH_AT_REST
            label["person"], label["gaze"] = person, np.radians([-pan, -tilt]) - head
            if abs(tilt) > STEEPEST_TILT or abs(pan) > WIDEST_PAN:
                label["gaze"] = np.nan
            if tilt < -STEEPEST_TILT:
                label["shut"], label["eyes_doubtful"] = np.nan, True
            samples.append(face_chip(picture, points, label))
    return samples


if __name__ == "__main__":
    faces, marks, teacher, model, out = map(Path, sys.argv[1:6])
    yunet = cv2.FaceDetectorYN.create(str(model), "", CHECK_SHAPE, 0.3)
    save(fairface(faces, marks, teacher, yunet) + pointing(faces, marks), out, "photographs")
