"""The two face detectors. Each is given a small grey picture."""

import math
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from edge_tracker.config.tracking import CASCADES
from edge_tracker.errors import ConfigError
from edge_tracker.frame import Image
from edge_tracker.tracking.sighting import Sighting

CHECK_SIDE = 64  # of the small picture that is asked about most often
GRAIN = np.array([8] * 14 + [64])  # YuNet's last bits differ between processors: round its pixels, and its score


class Detector(Protocol):
    """Finds faces."""

    name: str
    trusted: float  # a score from this up needs no second opinion
    patience_s: float  # how long it may fail to see a face that the networks are sure of
    search_shape: tuple[int, int]  # the rows and columns of the picture that a search is made on
    least_size: float  # pixels between the eyes from which it finds nearly every face

    def detect(self, picture: Image) -> list[Sighting]:
        """Every face in the picture."""


class YuNet:
    """Shiqi Yu's network, through OpenCV."""

    name, trusted, patience_s, search_shape, least_size = "yunet", 0.8, 20.0, (160, 224), 9.0
    LEAST_SCORE = 0.25  # low, because the face model has to be sure of what is not `trusted`
    SIZE_OF_HEIGHT = 0.33  # a box's height changes little as the head turns, unlike the eyes' distance

    def __init__(self, path: Path) -> None:
        # A change of input size rebuilds a network, and each costs memory: so one for the checks, and one for the rest.
        try:
            self._networks = [cv2.FaceDetectorYN.create(str(path), "", (0, 0), self.LEAST_SCORE) for _ in range(2)]
        except cv2.error:
            raise ConfigError(f"face.model: {path} is not a YuNet file: run `edge-tracker models install`") from None

    def detect(self, picture: Image) -> list[Sighting]:
        """Every face in the picture."""
        network = self._networks[picture.shape == (CHECK_SIDE, CHECK_SIDE)]
        if network.getInputSize() != picture.shape[::-1]:
            network.setInputSize(picture.shape[::-1])
        faces = network.detect(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))[1]
        return [] if faces is None else [self._sighting(face) for face in (np.rint(faces * GRAIN) / GRAIN).tolist()]

    def _sighting(self, face: list[float]) -> Sighting:
        height, (left_x, left_y, right_x, right_y) = face[3], face[4:8]
        size = max(math.hypot(right_x - left_x, right_y - left_y), self.SIZE_OF_HEIGHT * height)
        roll = math.degrees(math.atan2(right_y - left_y, max(right_x - left_x, size / 2)))
        return Sighting((left_x + right_x) / 2, (left_y + right_y) / 2, size, roll, face[-1])


class Cascades:
    """OpenCV's bundled frontal and profile cascades. They are often wrong, so the face model has the last word."""

    name, trusted, patience_s, search_shape, least_size = CASCADES, math.inf, 120.0, (192, 256), 10.0
    GROWTH, LEAST_NEIGHBOURS, EVEN_NEIGHBOURS = 1.15, 1, 4
    # The point between the eyes and the face's size, as shares of the box. The profile faces the picture's left.
    FRONTAL, PROFILE = (0.5, 0.39, 0.4), (0.33, 0.39, 0.37)

    def __init__(self) -> None:
        folder = Path(cv2.__file__).with_name("data")
        self._frontal = cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_alt2.xml"))
        self._profile = cv2.CascadeClassifier(str(folder / "haarcascade_profileface.xml"))

    def detect(self, picture: Image) -> list[Sighting]:
        """Every face in the picture."""
        mirrored = self._run(self._profile, self.PROFILE, np.ascontiguousarray(picture[:, ::-1]))
        return [
            *self._run(self._frontal, self.FRONTAL, picture),
            *self._run(self._profile, self.PROFILE, picture),
            *(face._replace(x=picture.shape[1] - 1 - face.x) for face in mirrored),
        ]

    def _run(
        self, cascade: cv2.CascadeClassifier, shares: tuple[float, float, float], picture: Image
    ) -> list[Sighting]:
        boxes, votes = cascade.detectMultiScale2(picture, self.GROWTH, self.LEAST_NEIGHBOURS)
        across, down, size = shares
        return [
            Sighting(x + across * side, y + down * side, size * side, 0.0, count / (count + self.EVEN_NEIGHBOURS))
            for (x, y, side, _), count in zip(np.asarray(boxes).tolist(), np.asarray(votes).tolist(), strict=True)
        ]
