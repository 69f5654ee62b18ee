"""A video of what the tracker saw."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import cv2

from edge_tracker.errors import EdgeTrackerError
from edge_tracker.rules.events import Event
from edge_tracker.views.picture import EVENTS_SHOWN, Canvas, Region, View, draw_view

TICKS_PER_S = 90_000
ENCODING = {"preset": "superfast", "crf": "25"}
INDEX_FIRST = {"movflags": "+faststart"}  # so that it plays before it has all been fetched
BT_601 = 6  # AVCOL_SPC_SMPTE170M, which OpenCV converts to; unsaid, a player guesses by the size


class Overlay:
    """An MP4 of H.264 in 4:2:0, as browsers and phones play, with one picture for each frame at that frame's time."""

    def __init__(self, path: Path, fps: float, region: Region) -> None:
        self._path, self._region = path, region
        self._events: list[Event] = []
        self._ticks = -1
        self._planes: Canvas | None = None  # used again, since the encoder copies each picture
        self._container = av.open(path.absolute(), "w", format="mp4", container_options=INDEX_FIRST)
        self._stream = self._container.add_stream("libx264", Fraction(fps).limit_denominator(1001), ENCODING)
        self._stream.cctx.time_base, self._stream.cctx.colorspace = Fraction(1, TICKS_PER_S), BT_601
        self._stream.cctx.thread_type = "FRAME"  # it then encodes beside the tracking of the next frames

    def add(self, view: View, events: list[Event]) -> None:
        """Append one frame."""
        self._events = (self._events + events)[-EVENTS_SHOWN:]
        frame = self._frame_of(draw_view(view, self._region, self._events))
        frame.pts = self._ticks = max(round(view.t * TICKS_PER_S), self._ticks + 1)
        with self._writing():
            self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        """Finish the file."""
        with self._writing(), self._container:
            if self._ticks >= 0:
                self._container.mux(self._stream.encode(None))

    def _frame_of(self, picture: Canvas) -> av.VideoFrame:
        if self._ticks < 0:
            self._stream.cctx.height, self._stream.cctx.width = picture.shape[:2]
        self._planes = cast(Canvas, cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420, dst=self._planes))
        return av.VideoFrame.from_numpy_buffer(self._planes, "yuv420p")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise EdgeTrackerError(f"{self._path}: cannot write the video: {error.strerror}") from None
