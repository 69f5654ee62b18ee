"""Looking for faces, in a whole frame or about one place, at a cost that does not grow with the frame."""

import cmath
import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from edge_tracker.config.tracking import CASCADES, Face
from edge_tracker.frame import Image
from edge_tracker.tracking.detectors import CHECK_SIDE, Cascades, Detector, YuNet
from edge_tracker.tracking.sighting import Sighting
from edge_tracker.tracking.yunet_file import installed_model

CHECK_SIZES, CHECK_DROP = 4.6, 0.4  # the sizes that a check spans, and its centre's drop
CHECK_SHAPE = CHECK_SIDE, CHECK_SIDE
TILE, SLACK = 32, 0.01  # YuNet pads a picture to whole tiles
UPRIGHT_DEG = 15.0
WHITE, MOST_GAIN = 255, 6.0  # a dim or hazy picture is stretched from black to white, by no more than this


class Window(NamedTuple):
    """A part of the frame, as a detector is shown it."""

    x: float  # of its centre
    y: float
    step: float  # the frame's pixels to one of its own
    shape: tuple[int, int]
    roll: float = 0.0  # degrees


def whole(image: Image, shape: tuple[int, int]) -> Window:
    """The window of that shape, laid the frame's way round, that holds all of it."""
    height, width = image.shape
    rows, columns = shape if width >= height else shape[::-1]
    return Window(width / 2, height / 2, max(width / columns, height / rows), (rows, columns))


def reduced(image: Image, window: Window) -> Image:
    """Four taps a pixel, so the cost does not grow with the frame. What overhangs the frame takes its edge."""
    (rows, columns), turn = window.shape, math.radians(window.roll)
    across, down = (np.arange(0.5 - n, n, dtype=np.float32) * (window.step / 2) for n in (columns, rows))
    if turn:
        x = window.x + math.cos(turn) * across - math.sin(turn) * down[:, None]
        y = window.y + math.sin(turn) * across + math.cos(turn) * down[:, None]
        taps = image[y.astype(int).clip(0, image.shape[0] - 1), x.astype(int).clip(0, image.shape[1] - 1)]
    else:
        lines = image[(window.y + down).astype(int).clip(0, image.shape[0] - 1)]
        taps = lines.take((window.x + across).astype(int), axis=1, mode="clip")
    return np.asarray(cv2.resize(taps, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


class Finder:
    """A detector, and the reduced pictures that it is shown."""

    def __init__(self, detector: Detector) -> None:
        self.detector, self.name = detector, detector.name
        detector.detect(np.zeros((CHECK_SIDE, CHECK_SIDE), np.uint8))  # a first run is slow: have it now

    def find(self, image: Image) -> list[Sighting]:
        """Every face in the image that is not tiny."""
        return self.find_in(image, whole(image, self.detector.search_shape))

    def find_large(self, image: Image, size: float) -> list[Sighting]:
        """The faces in the smallest picture that shows all those larger than that."""
        step = max(size / self.detector.least_size, whole(image, self.detector.search_shape).step)
        rows, columns = (max(TILE * math.ceil(side / step / TILE - SLACK), CHECK_SIDE) for side in sorted(image.shape))
        return self.find_in(image, whole(image, (rows, columns)))

    def find_near(self, image: Image, place: Sighting) -> list[Sighting]:
        """The faces in a small window about that one. No detector knows a lolling head, so the window lolls too."""
        roll = place.roll if abs(place.roll) > UPRIGHT_DEG else 0.0
        drop, turn = CHECK_DROP * place.size, math.radians(roll)
        x, y = place.x - drop * math.sin(turn), place.y + drop * math.cos(turn)
        return self.find_in(image, Window(x, y, CHECK_SIZES * place.size / CHECK_SIDE, CHECK_SHAPE, roll))

    def find_in(self, image: Image, window: Window) -> list[Sighting]:
        picture = reduced(image, window)
        darkest, brightest = cv2.minMaxLoc(picture)[:2]
        gain = min(WHITE / (brightest - darkest + 1), MOST_GAIN)
        stretched = cv2.convertScaleAbs(picture, alpha=gain, beta=-gain * darkest)
        faces = self.detector.detect(np.asarray(stretched, np.uint8))
        rows, columns = window.shape
        to_frame = cmath.rect(window.step, math.radians(window.roll))
        places = (complex(face.x - columns / 2, face.y - rows / 2) * to_frame for face in faces)
        return [
            Sighting(
                window.x + at.real, window.y + at.imag, face.size * window.step, face.roll + window.roll, face.score
            )
            for face, at in zip(faces, places, strict=True)
        ]


def open_finder(face: Face) -> Finder:
    """The configured detector, else YuNet if it is installed, else the cascades."""
    cv2.setNumThreads(1)  # on pictures this small, workers burn more CPU than they save
    model = face.model or installed_model() or CASCADES
    return Finder(Cascades() if model == CASCADES else YuNet(Path(model)))
