"""Checks of the face: that there is one, upright, large enough, facing the camera and with its eyes in view."""

from collections.abc import Iterator
from itertools import product
from statistics import fmean, median

import cv2
import numpy as np

from edge_tracker.cameras.pictures import turned
from edge_tracker.config.schema import Config
from edge_tracker.doctor.finding import Finding
from edge_tracker.doctor.sample import Sample
from edge_tracker.frame import Image
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.finder import Finder
from edge_tracker.tracking.sighting import SAME_FACE_SIZES, Sighting

LYING = {90: "on its side", 180: "upside down", 270: "on its side"}  # by the clockwise turn that mends it
FULL_TURN = 360
CREDIBLE, CONVINCING = 0.55, 0.8  # detector scores; under the first it is often furniture
UPRIGHT_ADVANTAGE = 1.02  # a turned picture must score this much better; YuNet scores some upside-down faces well
LEAST_SIZE, GOOD_SIZE = 18, 25  # pixels between the eyes
ZOOM, TILES, ZOOMED_WIDTH = 3, 5, 320  # overlapping tiles, each a third of the picture's side
REGION_SIZES = 2.5  # how far a face may move each way in a suggested `face.region`
WIDEST_DEG = {"yaw": 35, "pitch": 25, "roll": 25}
MOVE_CLOSER = "move closer to the camera, or raise camera.width"
AIM = "sit in the seat, and aim the camera at your face; while the service runs, `edge-tracker snapshot` shows its view"


def check_face(sample: Sample, finder: Finder, config: Config) -> Iterator[Finding]:
    images = [image for image, _ in sample.looks]
    if turn := _mending_turn(images, finder):
        remedy = f"set camera.rotate: {(config.camera.rotate + turn) % FULL_TURN}"
        yield Finding("face", "fail", f"the picture is {LYING[turn]}", remedy)
    elif faces := [face for _, face in sample.looks if face]:
        yield _steadiness(len(faces), len(images))
        yield from _company(sample, finder)
        yield _size(median(face.size for face in faces))
        yield _angle(faces)
        yield _eyes(faces, config)
    else:
        yield _why_untracked(images[-1], finder, config)


def _mending_turn(images: list[Image], finder: Finder) -> int:
    """The clockwise turn that sets the face upright."""
    scores = {turn: fmean(_score(finder, turned(image, turn)) for image in images) for turn in LYING}
    turn = max(scores, key=scores.__getitem__)
    if scores[turn] <= max(UPRIGHT_ADVANTAGE * fmean(_score(finder, image) for image in images), CREDIBLE):
        return 0
    # A tiny upright face scores poorly until it is enlarged, and can lose to a shape in the turned picture.
    if scores[turn] < CONVINCING and any(seen.score >= CONVINCING for seen in _zoomed_search(images[-1], finder)):
        return 0
    return turn


def _score(finder: Finder, image: Image) -> float:
    return max((seen.score for seen in finder.find(image)), default=0.0)


def _steadiness(tracked: int, looks: int) -> Finding:
    if tracked < looks - 1:
        return Finding("face", "warn", f"tracked in only {tracked} of {looks} looks", AIM)
    return Finding("face", "ok", "upright and tracked")


def _company(sample: Sample, finder: Finder) -> Iterator[Finding]:
    image, face = next((image, face) for image, face in reversed(sample.looks) if face)
    if face.doubt == "no_sign_of_life":
        remedy = "cover the picture of a face that is in view, or leave it out of face.region"
        yield Finding("whose face", "fail", "the watched face has not blinked or changed for a minute", remedy)
    elif face.doubt == "several_faces":
        everybody = [Sighting(face.x, face.y, face.size, face.roll, face.confidence)]
        for seen in sorted(finder.find(image), key=lambda seen: -seen.score):  # the cascades may give one face twice
            if seen.score >= CREDIBLE and all(seen.sizes_from(each) > SAME_FACE_SIZES for each in everybody):
                everybody.append(seen)
        remedy = ", or ".join(
            f"for the face {each.x / image.shape[1]:.0%} across and {each.y / len(image):.0%} down, "
            f"set face.region: {_region(each, everybody, image)}"
            for each in everybody
        )
        yield Finding("whose face", "warn", "several faces might be the person's, so the level is unknown", remedy)


def _region(face: Sighting, everybody: list[Sighting], image: Image) -> list[float]:
    """A box about the face that ends short of the others. The tracker allows a face half its size past the edge."""
    centre = np.array([face.x, face.y])
    low, high = centre - REGION_SIZES * face.size, centre + REGION_SIZES * face.size
    for other in everybody:
        apart = np.array([other.x, other.y]) - centre
        axis = np.abs(apart).argmax()
        if apart[axis] > 0:
            high[axis] = min(high[axis], centre[axis] + apart[axis] / 2)
        elif apart[axis] < 0:
            low[axis] = max(low[axis], centre[axis] + apart[axis] / 2)
    return [round(float(share), 2) for share in np.ravel(np.array([low, high]) / image.shape[::-1]).clip(0, 1)]


def _size(size: float) -> Finding:
    observed = f"{size:.0f} pixels between the eyes"
    if size >= GOOD_SIZE:
        return Finding("face size", "ok", observed)
    observed += f", where {GOOD_SIZE} are wanted"
    if size >= LEAST_SIZE:
        return Finding("face size", "warn", f"the face is small: {observed}", MOVE_CLOSER)
    return Finding("face size", "fail", f"the face is too small: {observed}", MOVE_CLOSER)


def _angle(faces: list[FaceState]) -> Finding:
    angles = {name: median(getattr(face, name) for face in faces) for name in WIDEST_DEG}
    observed = ", ".join(f"{name} {round(angle)}" for name, angle in angles.items()) + " degrees"
    moves = {
        "yaw": "move the camera nearer to straight ahead",
        "pitch": "lower the camera" if angles["pitch"] > 0 else "raise the camera",
        "roll": "level the camera",
    }
    remedies = [moves[name] for name, angle in angles.items() if abs(angle) > WIDEST_DEG[name]]
    return Finding("face angle", "warn" if remedies else "ok", observed, "; ".join(remedies) or None)


def _eyes(faces: list[FaceState], config: Config) -> Finding:
    if median(max(face.left_visible, face.right_visible) for face in faces) < config.eyes.visible_threshold:
        remedy = "take off sunglasses, move hair aside, or move the light that glares on the glasses"
        return Finding("eyes", "fail", "neither eye can be read", remedy)
    return Finding("eyes", "ok", "in view")


def _why_untracked(image: Image, finder: Finder, config: Config) -> Finding:
    findable = _score(finder, image) >= CREDIBLE
    sightings = finder.find(image) if findable else _zoomed_search(image, finder)
    face = max(sightings, key=lambda sighting: sighting.score, default=None)
    if face is None or face.score < CREDIBLE:
        return Finding("face", "fail", "no face is in view", AIM)
    height, width = image.shape
    x, y, (left, top, right, bottom) = face.x / width, face.y / height, config.face.region
    if not (left <= x <= right and top <= y <= bottom):
        observed = f"the face is outside face.region, at {x:.2f} across and {y:.2f} down"
        return Finding("face", "fail", observed, "widen face.region, or aim the camera")
    if face.size < GOOD_SIZE or not findable:
        observed = f"the face is too small: {face.size:.0f} pixels between the eyes, in a picture {width} wide"
        return Finding("face size", "fail", observed, "move closer to the camera")
    return Finding("face", "fail", "a face is found, but cannot be tracked", "face the camera, with nothing in the way")


def _zoomed_search(image: Image, finder: Finder) -> Iterator[Sighting]:
    """Faces that are too small for the ordinary search."""
    height, width = image.shape
    rows, columns = height // ZOOM, width // ZOOM
    scale = ZOOMED_WIDTH / columns
    tops, lefts = (np.linspace(0, spare, TILES, dtype=int).tolist() for spare in (height - rows, width - columns))
    for top, left in product(tops, lefts):
        tile = cv2.resize(image[top : top + rows, left : left + columns], None, fx=scale, fy=scale)
        for seen in finder.find(np.asarray(tile, np.uint8)):
            yield seen._replace(x=left + seen.x / scale, y=top + seen.y / scale, size=seen.size / scale)
