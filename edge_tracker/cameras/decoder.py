"""Luma from FFmpeg, for files and streams: whole frames of square pixels, upright."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from edge_tracker.cameras.pictures import NEARLY_SQUARE, turned
from edge_tracker.frame import Image

Packets = Iterable["av.Packet[Any] | None"]  # None brings out the frames that the decoder holds back

OWN_STAMPS = {"fflags": "-genpts"}  # those that FFmpeg would make up are out of order where the frames are
# Pixel formats whose first plane is 8-bit luma.
LUMA_FIRST = {"gray", "nv12", "nv21"} | {f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (410, 411, 420, 422, 444)}
BT_709 = 1  # AVCOL_SPC_BT709
FIELD_BLEND = np.array([[0.25], [0.5], [0.25]], np.float32)
WIDEST_PIXEL = 4.0  # beyond this, the header is wrong


class Decoder:
    """The pictures of one video stream."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._stream = stream
        stream.cctx.thread_count = 1  # more would sit idle, cost more CPU in all, and each delay a stream by a frame
        aspect = float(stream.sample_aspect_ratio or 1)
        self._aspect = aspect if NEARLY_SQUARE < max(aspect, 1 / aspect) <= WIDEST_PIXEL else None
        self._clockwise: int | None = None
        self._convert = VideoReformatter().reformat

    def pictures(self, packets: Packets) -> Iterator[tuple[Image, float | None]]:
        """Each with its timestamp in seconds, if it has one. A damaged packet is skipped."""
        for frame, stamp in self._frames(packets):
            if self._clockwise is None:
                self._clockwise = -frame.rotation % 360
            luma = self._luma(frame)
            image = _blended(luma) if frame.interlaced_frame else luma
            yield turned(self._squared(image), self._clockwise), stamp

    def _frames(self, packets: Packets) -> Iterator[tuple[av.VideoFrame, float | None]]:
        numerator, denominator = self._stream.time_base.numerator, self._stream.time_base.denominator
        for packet in packets:
            try:
                frames = self._stream.cctx.decode(packet)
            except av.FFmpegError:
                continue
            for frame in frames:
                ticks = frame.best_effort_timestamp
                yield frame, None if ticks is None else ticks * numerator / denominator

    def _luma(self, frame: av.VideoFrame) -> Image:
        if frame.format.name not in LUMA_FIRST:
            frame = self._convert(frame, format="gray", threads=1)
        elif frame.colorspace == BT_709:  # weigh the colours as a camera's luma does, and a JPEG's
            frame = self._convert(frame, dst_colorspace="ITU601", interpolation="POINT", threads=1)
        plane = frame.planes[0]
        if plane.line_size < 0:  # stored bottom row first
            return cast(Image, frame.to_ndarray(format="gray"))
        return np.ndarray((plane.height, plane.width), np.uint8, cast(memoryview, plane), strides=(plane.line_size, 1))

    def _squared(self, image: Image) -> Image:
        """Stretched, never squeezed, so that nothing is lost."""
        if self._aspect is None:
            return image
        return cast(Image, cv2.resize(image, None, fx=max(self._aspect, 1), fy=max(1 / self._aspect, 1)))


def _blended(image: Image) -> Image:
    """Two interlaced fields as one picture: where they differ it is blurred by motion, and not combed."""
    return cast(Image, cv2.filter2D(image, -1, FIELD_BLEND))
