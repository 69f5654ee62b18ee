"""Frames that keep coming but show nothing: a frozen camera, or a covered lens."""

import math
from collections import deque
from operator import eq
from typing import Protocol

import cv2
import numpy as np

from edge_tracker.config.camera import Camera
from edge_tracker.frame import Frame, Image

LOOK_EVERY_S = 0.43  # a prime number of frames at 10, 15, 25 and 30 fps, so that no short cycle hides between looks
REMEMBERED = 4  # looks; a stuck driver may cycle through its old buffers
SPARSE_SIDE = 8  # pixels a side that are compared before the whole picture is
QUIET_SHARE = 0.9  # of those, unchanged since the last look
LIVE_LOOKS = 3  # in a row that are not quiet, which a key frame cannot explain
MOVED_SHARE = 0.12  # of the mean grey level
RINGING = (5, 5)
DARK = 48  # mean grey level under which an encoder may drop the sensor's noise, and with it all change
DARK_PATIENCE = 4  # times `frozen_s`, for a dark picture
FACE_REACH, FACE_DROP, STRAYED = 1.1, 0.5, 0.5  # in distances between the eyes: half the side of the box that is judged
CELLS = (32, 24)  # the picture is averaged into these, which leaves edges and takes out most noise
SAMPLED_ROWS = 120
STRONGEST = 0.98  # quantile of the cells' edges: a plain wall with one thing on it is a view
NOISE_MARGIN = 3.3  # Gaussian noise has that quantile at 2.9 times its mean size
BLANK_DETAIL, CLEAR_DETAIL = 1.5, 2.0  # grey levels, as `detail` measures them


def _sample(image: Image, rows: int) -> Image:
    step = max(1, min(image.shape) // rows)
    return image[::step, ::step]


def _edges(image: cv2.typing.MatLike) -> cv2.typing.MatLike:
    """How far each pixel is from the mean of its four neighbours."""
    return np.abs(cv2.Laplacian(image, cv2.CV_32F, scale=1 / 4)[1:-1, 1:-1])


def detail(image: Image) -> float:
    """Strength of a picture's edges beyond its noise. A glow through a finger, or a blind sensor, has next to none."""
    sample = _sample(image, SAMPLED_ROWS).astype(np.float32)
    edges = np.sort(_edges(cv2.resize(sample, CELLS, interpolation=cv2.INTER_AREA)), axis=None)
    noise = cv2.mean(_edges(sample))[0] * math.sqrt(math.prod(CELLS) / sample.size)
    return float(edges[int(STRONGEST * edges.size)]) - NOISE_MARGIN * noise


def _moved(before: Image, after: Image, level: float) -> bool:
    """Whether anything changed as much as an eye does when it shuts. Blurring takes out an encoder's ringing."""
    if before.shape != after.shape:
        return True
    return bool(cv2.blur(cv2.absdiff(before, after), RINGING).max() > MOVED_SHARE * level)


class Repeats:
    """Tells when a camera repeats one picture. A live sensor's noise changes most pixels, however still the scene.

    An encoder in between retouches a repeated picture now and then, which a lenient look forgives. But it also repeats
    an empty room between key frames, so leniency is for a face: a living one does not keep that still.
    """

    def __init__(self) -> None:
        self._samples: deque[bytes] = deque([b""], maxlen=REMEMBERED)
        self._noisy_looks = LIVE_LOOKS
        self._held: Frame | None = None
        self.still_s = 0.0

    def frozen(self, frame: Frame, frozen_s: float, lenient: bool) -> bool:
        """Look at one more frame. True once nothing new has been seen for `frozen_s`."""
        sample = _sample(frame.image, SPARSE_SIDE).tobytes()
        quiet = sample in self._samples or sum(map(eq, sample, self._samples[-1])) >= QUIET_SHARE * len(sample)
        self._samples.append(sample)
        self._noisy_looks = 0 if quiet else self._noisy_looks + 1
        if self._noisy_looks >= (LIVE_LOOKS if lenient else 1):
            self._held, self.still_s = None, 0.0
            return False
        level = sum(sample) / len(sample)
        if self._held is None or _moved(self._held.image, frame.image, level):
            self._held = Frame(frame.image.copy(), frame.t)  # a live one's buffer is filled anew
        self.still_s = frame.t - self._held.t
        return self.still_s >= frozen_s * (DARK_PATIENCE if level < DARK else 1)


class FacePlace(Protocol):
    """The point between the eyes, and their distance, in pixels."""

    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def size(self) -> float: ...


class PictureCheck:
    """Looks at about two frames a second, and in between repeats its verdict."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._repeats, self._face_repeats = Repeats(), Repeats()
        self._place: FacePlace | None = None  # stays put while the face does, so that the same pixels are compared
        self.still = False  # the face has not changed for `frozen_s`, though in the dark that is no fault
        self._next_look = 0.0
        self._blank_since: float | None = None
        self._fault: str | None = None

    def reconfigure(self, camera: Camera) -> None:
        self._camera = camera

    def fault(self, frame: Frame, face: FacePlace | None) -> str | None:
        """`frozen`, `covered` or None. A picture in which a face is seen is never covered."""
        if frame.t >= self._next_look:
            self._next_look = frame.t + LOOK_EVERY_S
            self._fault = self._look(frame, face)
        return self._fault

    def _face_frozen(self, frame: Frame, face: FacePlace) -> bool:
        """A camera may go on stamping the time on a picture that has stuck, so the face is judged by itself too."""
        place = self._place
        if place is None or math.hypot(face.x - place.x, face.y - place.y) > STRAYED * place.size:
            place = self._place = face
        reach, centre = FACE_REACH * place.size, (place.y + FACE_DROP * place.size, place.x)
        box = frame.image[tuple(slice(max(int(at - reach), 0), max(int(at + reach), 0)) for at in centre)]
        if not box.size:
            return False
        self._face_repeats.frozen(Frame(box, frame.t), self._camera.frozen_s, lenient=True)
        self.still = self._face_repeats.still_s >= self._camera.frozen_s
        return self.still and float(box.mean()) >= DARK

    def _look(self, frame: Frame, face: FacePlace | None) -> str | None:
        frozen = self._repeats.frozen(frame, self._camera.frozen_s, face is not None or self._fault == "frozen")
        self.still = False
        if face and self._face_frozen(frame, face):
            return "frozen"
        if face or detail(frame.image) > (CLEAR_DETAIL if self._fault == "covered" else BLANK_DETAIL):
            self._blank_since = None
            return "frozen" if frozen else None
        if self._blank_since is None:
            self._blank_since = frame.t
        if not self._camera.covered_enabled:
            return None
        return "covered" if frame.t - self._blank_since >= self._camera.covered_s else self._fault
