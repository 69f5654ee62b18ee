"""A recording, frame by frame."""

import logging
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Self

import cv2

from edge_tracker.cameras.container import is_cut_short
from edge_tracker.cameras.decoder import Decoder, fourcc
from edge_tracker.cameras.pictures import check_size, turned
from edge_tracker.config.camera import USUAL_FPS
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame, Image

log = logging.getLogger(__name__)

TEXT_CODEC = "ansi"  # FFmpeg will play a text file as a scrolling terminal
LONGEST_DAMAGE = 60  # packets in a row that cannot be decoded; OpenCV reports the end in the same way
SHORTFALL_S = 2.0


class VideoFile:
    """Frames timed by the file's own timestamps, from 0.

    A frame whose timestamp does not rise comes one frame interval after the last. The interval is from the file's
    header, or from `untimed_fps` for a raw stream, which has none.
    """

    def __init__(self, path: Path | str, rotate: int = 0, untimed_fps: float = USUAL_FPS) -> None:
        self._path, self._rotate = Path(path), rotate
        self._cut_short = self._check_file()
        self._decoder = Decoder(str(self._path.absolute()))  # a relative name with a colon would read as a protocol
        capture = self._decoder.capture
        codec = fourcc(capture, cv2.CAP_PROP_FOURCC)
        self._pictures = self._decode()
        self._first = list(islice(self._pictures, 2)) if codec != TEXT_CODEC else []
        self._check_start()
        count, fps = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        self.frame_count = int(count) if count > 0 and fps > 0 else None
        # FFmpeg gives raw H.264 no timestamps, and makes some up for raw MJPEG.
        self._untimed = not self.frame_count and (codec == "MJPG" or self._first[0][1] == self._first[1][1])
        self.fps = untimed_fps if self._untimed or fps <= 0 else fps
        if self._untimed:
            log.warning("%s has no timestamps, so it is timed at %g fps; camera.fps changes that", path, self.fps)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._decoder.capture.release()

    def __iter__(self) -> Iterator[Frame]:
        """Every frame, once. A file that was cut short gives what it has, and then raises CameraError."""
        interval, start = 1 / self.fps, self._first[0][1]
        t = -interval
        for image, stamp in chain(self._first, self._pictures):
            t = stamp - start if stamp - start > t and not self._untimed else t + interval
            yield Frame(turned(image, self._rotate), t)
        if self._cut_short:
            raise CameraError(f"{self._path}: the file is truncated; it ends after {t:.1f} s")
        if self.frame_count and self.frame_count * interval > t + SHORTFALL_S:
            log.warning("%s: the frames end at %.1f s of a stated %.1f s", self._path, t, self.frame_count * interval)

    def _decode(self) -> Iterator[tuple[Image, float]]:
        failures = 0
        while failures < LONGEST_DAMAGE:
            picture = self._decoder.read()
            failures = 0 if picture else failures + 1
            if picture:
                yield picture

    def _check_file(self) -> bool:
        try:
            if not self._path.is_file():
                raise CameraError(f"{self._path}: {'not a video file' if self._path.exists() else 'no such file'}")
            if not self._path.stat().st_size:
                raise CameraError(f"{self._path}: the file is empty")
            return is_cut_short(self._path)
        except OSError as error:
            raise CameraError(f"{self._path}: {error.strerror}") from None

    def _check_start(self) -> None:
        if len(self._first) > 1:
            check_size(self._first[0][0], str(self._path))
        elif self._cut_short:
            raise CameraError(f"{self._path}: the file is truncated, and no frames can be read from it")
        elif self._first:
            raise CameraError(f"{self._path}: a single picture, not a video")
        else:
            raise CameraError(f"{self._path}: not a video, or damaged, or in a format that OpenCV cannot decode")
