"""Luma from OpenCV's FFmpeg, for files and streams."""

import os
from typing import cast

import cv2

from edge_tracker.frame import Image

# The libraries' messages repeat for every frame and may quote a stream's password; faults are reported by callers.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
if "OPENCV_LOG_LEVEL" not in os.environ:
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # silent; Bookworm's OpenCV 4.11 has it at the top level

LUMA_FIRST = {"I420", "Y42B", "444P", "NV12", "NV21", "Y800"}  # pixel formats whose first plane is 8-bit luma
MILLISECOND = 1e-3


def fourcc(capture: cv2.VideoCapture, which: int) -> str:
    """A property that holds a four-letter code."""
    return (int(capture.get(which)) & 0xFFFFFFFF).to_bytes(4, "little").decode("latin-1")


class Decoder:
    """One open file or stream, upright by its own rotation metadata."""

    def __init__(self, address: str, *options: int) -> None:
        # One thread: more would sit idle, cost more CPU in all, and each delay a stream by a frame.
        self.capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1, *options])
        self.capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if fourcc(self.capture, cv2.CAP_PROP_CODEC_PIXEL_FORMAT) in LUMA_FIRST:
            self.capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # OpenCV then hands over the first plane as it is

    def read(self) -> tuple[Image, float] | None:
        """The next picture and its timestamp in seconds, or None if none could be decoded."""
        ok, image = self.capture.read()
        if not ok:
            return None
        luma = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        return cast(Image, luma), self.capture.get(cv2.CAP_PROP_POS_MSEC) * MILLISECOND
