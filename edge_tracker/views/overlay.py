"""A video of what the tracker saw."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import cv2

from edge_tracker.errors import EdgeTrackerError
from edge_tracker.rules.events import Event
from edge_tracker.views.picture import EVENTS_SHOWN, Region, View, draw_view

CODEC = "mp4v"  # OpenCV's wheels cannot write H.264


class Overlay:
    """An MP4 with one picture for each frame. Encoding is most of the work, so it runs beside the next frame's."""

    def __init__(self, path: Path, fps: float, region: Region) -> None:
        self._path, self._fps, self._region = path, fps, region
        self._writer = cv2.VideoWriter()
        self._encoder = ThreadPoolExecutor(1)
        self._encoding: Future[None] | None = None
        self._events: list[Event] = []
        self._frames = 0

    def add(self, view: View, events: list[Event]) -> None:
        """Append one frame."""
        self._events = (self._events + events)[-EVENTS_SHOWN:]
        picture = draw_view(view, self._region, self._events)
        if not self._frames:
            codec, size = cv2.VideoWriter.fourcc(*CODEC), (picture.shape[1], picture.shape[0])
            if not self._writer.open(str(self._path.absolute()), cv2.CAP_FFMPEG, codec, self._fps, size):
                raise EdgeTrackerError(f"{self._path}: cannot write a video there")
        if self._encoding:
            self._encoding.result()
        self._encoding = self._encoder.submit(self._writer.write, picture)
        self._frames += 1

    def close(self) -> None:
        """Finish the file. OpenCV hides a failed write, so the frames are counted back."""
        self._encoder.shutdown()
        self._writer.release()
        if not self._frames:
            return
        written = cv2.VideoCapture(str(self._path.absolute()), cv2.CAP_FFMPEG)
        if written.get(cv2.CAP_PROP_FRAME_COUNT) < self._frames:
            raise EdgeTrackerError(f"{self._path}: the video was not written in full; is the disk full?")
