"""A recording, frame by frame."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Self

from edge_tracker.cameras.pictures import check_size, turned
from edge_tracker.cameras.recording import Recording
from edge_tracker.cameras.y4m import open_y4m
from edge_tracker.config.addresses import shown_source
from edge_tracker.config.camera import USUAL_FPS
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame

log = logging.getLogger(__name__)

UNREADABLE = "not a video, or truncated, or in a format that FFmpeg cannot decode"


class VideoFile:
    """Frames timed by the file's own timestamps, from 0. Their images may be kept.

    A frame whose timestamp does not rise comes one frame interval after the last. The interval is from the file's
    header, or from `untimed_fps` for a raw stream, which has none.
    """

    def __init__(self, path: Path | str, rotate: int = 0, untimed_fps: float = USUAL_FPS) -> None:
        self._name, self._rotate = shown_source(str(path)), rotate
        with ExitStack() as undo:
            self._recording = undo.enter_context(closing(self._open(Path(path))))
            self._pictures = self._recording.pictures()
            self._first = list(islice(self._pictures, 2))
            self._check_start()
            undo.pop_all()
        self.frame_count, self.fps = self._recording.frame_count, self._recording.fps or untimed_fps
        if not self._recording.fps:
            log.warning("%s has no timestamps, so it is timed at %g fps; camera.fps changes that", self._name, self.fps)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._recording.close()

    def __iter__(self) -> Iterator[Frame]:
        """Every frame, once. A file that was cut short gives what it has, and then raises CameraError."""
        interval, start, is_timed = 1 / self.fps, self._first[0][1] or 0.0, bool(self._recording.fps)
        t = -interval
        for image, stamp in chain(self._first, self._pictures):
            t = stamp - start if is_timed and stamp is not None and stamp - start > t else t + interval
            yield Frame(turned(image, self._rotate) if self._rotate else image, t)
        if self._recording.cut_short:
            raise CameraError(f"{self._name}: the file is truncated; it ends after {t:.1f} s")

    def _open(self, path: Path) -> Recording:
        try:
            if not path.is_file():
                raise CameraError(f"{self._name}: {'not a video file' if path.exists() else 'no such file'}")
            if not path.stat().st_size:
                raise CameraError(f"{self._name}: the file is empty")
            if raw := open_y4m(path):
                return raw
        except OSError as error:
            raise CameraError(f"{self._name}: {error.strerror}") from None
        from edge_tracker.cameras.encoded import open_encoded  # FFmpeg takes 15 MB

        if encoded := open_encoded(path):
            return encoded
        raise CameraError(f"{self._name}: {UNREADABLE}")

    def _check_start(self) -> None:
        if len(self._first) > 1:
            check_size(self._first[0][0], self._name)
        elif self._first and not self._recording.cut_short:
            raise CameraError(f"{self._name}: a single picture, not a video")
        else:
            raise CameraError(f"{self._name}: {UNREADABLE}")
