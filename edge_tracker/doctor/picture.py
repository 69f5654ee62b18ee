"""Checks of the frames themselves: that they come, often enough, and with enough light."""

from statistics import median

import numpy as np

from edge_tracker.cameras.faults import BLANK_DETAIL, detail
from edge_tracker.doctor.finding import Finding
from edge_tracker.doctor.sample import Sample
from edge_tracker.frame import Image
from edge_tracker.tracking.face_state import FaceState

LEAST_FPS, GOOD_FPS = 9.0, 20.0
DARK, DIM, WASHED_OUT = 35, 50, 230  # mean grey levels; video's black is 16
ADD_LIGHT = "add light: a lamp, or an infrared one with a camera that has no infrared filter"


def check_camera(sample: Sample) -> Finding:
    first, *others = (image for image, _ in sample.looks)
    height, width = first.shape
    observed = f"{sample.camera}, {width}x{height}"
    if others and detail(first) > BLANK_DETAIL and all(np.array_equal(first, other) for other in others):
        return Finding("camera", "fail", f"{observed}, is frozen on one picture", "reconnect or restart the camera")
    return Finding("camera", "ok", observed)


def check_frame_rate(sample: Sample) -> Finding:
    if sample.fps is None:
        return Finding("frame rate", "skip", "too few frames to tell")
    observed = f"{sample.fps:.0f} fps"
    if sample.fps >= GOOD_FPS:
        return Finding("frame rate", "ok", observed)
    remedy = "add light, since many cameras slow down in the dark; raise camera.fps; or lower camera.width and height"
    if sample.fps >= LEAST_FPS:
        return Finding("frame rate", "warn", f"{observed}: alarms work, but quick blinks are missed", remedy)
    return Finding("frame rate", "fail", f"{observed} is too slow to follow the lids", remedy)


def check_light(sample: Sample) -> Finding:
    """Judges the face where there is one: a bright window does not light it, and a dark cab need not darken it."""
    faces = [_around_eyes(image, face) for image, face in sample.looks if face]
    parts = [part for part in faces if part.size] or [image for image, _ in sample.looks]
    level = median(float(part.mean()) for part in parts)
    subject, grey = "the face" if faces else "the picture", f"(grey level {level:.0f} of 255)"
    if level < DARK:
        return Finding("light", "fail", f"{subject} is too dark {grey}", f"{ADD_LIGHT}; and uncover the lens")
    if level < DIM:
        return Finding("light", "warn", f"{subject} is dark {grey}", ADD_LIGHT)
    if level > WASHED_OUT:
        return Finding("light", "warn", f"{subject} is washed out {grey}", "dim the light, or move it further away")
    if not faces and median(detail(part) for part in parts) <= BLANK_DETAIL:
        return Finding("light", "fail", "the picture is blank", "uncover the lens, and aim it at the seat")
    return Finding("light", "ok", f"{subject} is well lit {grey}")


def _around_eyes(image: Image, face: FaceState) -> Image:
    x, y, size = round(face.x), round(face.y), round(face.size)
    return image[max(y - size // 2, 0) : max(y + size, 0), max(x - size, 0) : max(x + size, 0)]
