"""Small pictures of an alarm, for those who ask for them."""

from collections import deque

import cv2
import numpy as np

from edge_tracker.frame import Frame, Image
from edge_tracker.records.entries import Picture
from edge_tracker.tracking.face_state import FaceState

# Half the width, and the reach above and below the eyes, in distances between the eyes.
FRAMING = {"eyes": (1.0, 0.4, 0.35), "face": (1.4, 1.3, 1.9)}
WIDTH = 112  # pixels
JPEG = (cv2.IMWRITE_JPEG_QUALITY, 75)
EARLIER = 3  # the first picture of an alarm is from this many looks before it


class Photographer:
    """Remembers the last few looks, in memory, so that an alarm's pictures can begin before it."""

    def __init__(self, subject: str) -> None:
        self.subject = subject
        self._face: FaceState | None = None
        self._recent: deque[tuple[float, Image]] = deque(maxlen=EARLIER)

    def look(self, t: float, frame: Frame | None, face: FaceState | None) -> None:
        if (crop := self._crop(frame, face)) is not None:
            self._recent.append((t, crop))

    def earlier(self, since: float) -> list[Picture]:
        return [_picture(t, crop) for t, crop in self._recent if t >= since][:1]

    def take(self, t: float, frame: Frame | None, face: FaceState | None) -> list[Picture]:
        crop = self._crop(frame, face)
        return [] if crop is None else [_picture(t, crop)]

    def _crop(self, frame: Frame | None, face: FaceState | None) -> Image | None:
        # Where a face was shows how it left. Where the eyes were could now show any other part of it.
        self._face = face = face or (self._face if self.subject == "face" else None)
        if frame is None or face is None:
            return None
        half, above, below = (reach * face.size for reach in FRAMING[self.subject])
        top, bottom, left, right = (
            max(round(edge), 0) for edge in (face.y - above, face.y + below, face.x - half, face.x + half)
        )
        crop = frame.image[top:bottom, left:right]
        if not crop.size:
            return None
        scale = WIDTH / (2 * half)
        size = max(round(scale * crop.shape[1]), 1), max(round(scale * crop.shape[0]), 1)
        return np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR))


def _picture(t: float, crop: Image) -> Picture:
    return Picture(round(t, 3), cv2.imencode(".jpg", crop, JPEG)[1].tobytes())
