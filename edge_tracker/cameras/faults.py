"""Frames that keep coming but show nothing: a frozen camera, or a covered lens."""

import zlib
from collections import deque

import cv2
import numpy as np

from edge_tracker.cameras.frame import Frame, Image
from edge_tracker.config.camera import Camera

LOOK_EVERY_S = 0.43  # a prime number of frames at 10, 15, 25 and 30 fps, so that no short cycle hides between looks
REMEMBERED = 4  # a stuck driver may cycle through its buffers, and an encoder's key frames differ from the rest
SPARSE_SIDE = 16  # pixels a side that are compared before the whole picture is
DARK = 48  # mean grey level under which an encoder may drop the sensor's noise, and with it all change
DARK_PATIENCE = 4  # times `frozen_s`, for a dark picture
THUMBNAIL = (16, 12)
SAMPLES_A_CELL = 8  # a side; averaging them takes out the noise of a blind sensor at full gain
BLANK_DETAIL, CLEAR_DETAIL = 1.0, 1.3  # grey levels, as `detail` measures them


def _sample(image: Image, rows: int) -> Image:
    step = max(1, min(image.shape) // rows)
    return image[::step, ::step]


def detail(image: Image) -> float:
    """How much structure a picture has at the scale of a head. Smooth shading and noise have next to none."""
    sample = _sample(image, THUMBNAIL[1] * SAMPLES_A_CELL).astype(np.float32)
    cells = cv2.resize(sample, THUMBNAIL, interpolation=cv2.INTER_AREA)
    return float(np.abs(cv2.Laplacian(cells, cv2.CV_32F)[1:-1, 1:-1]).mean()) / 4


class Repeats:
    """Tells when a camera gives the very same picture again. A live sensor never does, however still the scene."""

    def __init__(self) -> None:
        self._sparse: deque[bytes] = deque(maxlen=REMEMBERED)
        self._whole: deque[int] = deque(maxlen=REMEMBERED)
        self._changed_at = 0.0

    def frozen(self, frame: Frame, frozen_s: float) -> bool:
        """Look at one more frame. True once nothing new has been seen for `frozen_s`."""
        sample = _sample(frame.image, SPARSE_SIDE)
        if (sparse := sample.tobytes()) not in self._sparse:
            self._sparse.append(sparse)
        elif (whole := zlib.crc32(frame.image.tobytes())) not in self._whole:
            self._whole.append(whole)
        else:
            return frame.t - self._changed_at >= frozen_s * (DARK_PATIENCE if sample.mean() < DARK else 1)
        self._changed_at = frame.t
        return False


class PictureCheck:
    """Looks at about two frames a second, and in between repeats its verdict."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._repeats = Repeats()
        self._next_look = 0.0
        self._blank_since: float | None = None
        self._fault: str | None = None

    def reconfigure(self, camera: Camera) -> None:
        self._camera = camera

    def fault(self, frame: Frame, face_seen: bool) -> str | None:
        """`frozen`, `covered` or None. A picture in which a face is seen is never covered."""
        if frame.t >= self._next_look:
            self._next_look = frame.t + LOOK_EVERY_S
            self._fault = self._look(frame, face_seen)
        return self._fault

    def _look(self, frame: Frame, face_seen: bool) -> str | None:
        frozen = self._repeats.frozen(frame, self._camera.frozen_s)
        if face_seen or detail(frame.image) > (CLEAR_DETAIL if self._fault == "covered" else BLANK_DETAIL):
            self._blank_since = None
            return "frozen" if frozen else None
        if self._blank_since is None:
            self._blank_since = frame.t
        return "covered" if frame.t - self._blank_since >= self._camera.covered_s else self._fault
