"""Looking for faces, in a whole frame or about one place, at a cost that does not grow with the frame."""

import math
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.config.tracking import CASCADES, Face
from edge_tracker.frame import Image
from edge_tracker.tracking.detectors import Cascades, Detector, YuNet
from edge_tracker.tracking.sighting import Sighting
from edge_tracker.tracking.yunet_file import installed_model

CHECK_SIDE, CHECK_SIZES, CHECK_DROP = 64, 4.6, 0.4  # a check's pixels, the sizes they span, and its centre's drop
LEAST_COARSE_SIZE = 8.0  # pixels between the eyes at which both detectors still find a face
WHITE, MOST_GAIN = 255, 6.0  # a dim picture is brightened, but not so far that a lit face in a dark cab burns out


class Finder:
    """A detector, and the reduced pictures that it is shown."""

    def __init__(self, detector: Detector) -> None:
        self.detector, self.name = detector, detector.name
        detector.detect(np.zeros((CHECK_SIDE, CHECK_SIDE), np.uint8))  # a first run is slow: have it now

    def find(self, image: Image) -> list[Sighting]:
        """Every face in the image."""
        height, width = image.shape
        step = max(math.sqrt(image.size / self.detector.search_pixels), 1)
        return self._detect(image, 0, 0, step, max(int(width / step), 1), max(int(height / step), 1))

    def find_large(self, image: Image, size: float) -> list[Sighting]:
        """The faces larger than that. If they are large enough, a check's small picture can hold the whole frame."""
        step = max(image.shape) / CHECK_SIDE
        coarse = size / step >= LEAST_COARSE_SIZE
        faces = self._detect(image, 0, 0, step, CHECK_SIDE, CHECK_SIDE) if coarse else self.find(image)
        return [face for face in faces if face.size > size]

    def find_near(self, image: Image, place: Sighting) -> list[Sighting]:
        """The faces in a small window about that one."""
        side = CHECK_SIZES * place.size
        left, top = place.x - side / 2, place.y + CHECK_DROP * place.size - side / 2
        return self._detect(image, left, top, side / CHECK_SIDE, CHECK_SIDE, CHECK_SIDE)

    def _detect(self, image: Image, left: float, top: float, step: float, width: int, height: int) -> list[Sighting]:
        # Four taps a pixel. `take` reads any strides, and holds a window that overhangs the frame to its edge.
        rows, columns = (
            (start + (np.arange(2 * n) + 0.5) * step / 2).astype(int) for start, n in ((top, height), (left, width))
        )
        taps = image[rows.clip(0, image.shape[0] - 1)].take(columns, axis=1, mode="clip")
        picture = cv2.resize(taps, (width, height), interpolation=cv2.INTER_AREA)
        gain = min(WHITE / (cv2.minMaxLoc(picture)[1] + 1), MOST_GAIN)
        faces = self.detector.detect(np.asarray(cv2.convertScaleAbs(picture, alpha=gain), np.uint8))
        return [face._replace(x=left + face.x * step, y=top + face.y * step, size=face.size * step) for face in faces]


def open_finder(face: Face) -> Finder:
    """The configured detector, else YuNet if it is installed, else the cascades."""
    cv2.setNumThreads(1)  # on pictures this small, workers burn more CPU than they save
    model = face.model or installed_model() or CASCADES
    return Finder(Cascades() if model == CASCADES else YuNet(Path(model)))
