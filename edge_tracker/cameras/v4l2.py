"""A USB camera, or any other Video4Linux capture device, read in place from the driver's buffers."""

import errno
import os
import select
import time
from contextlib import ExitStack, closing, suppress
from ctypes import c_int32
from fcntl import ioctl
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from edge_tracker.cameras import videodev
from edge_tracker.cameras.clock import CameraClock
from edge_tracker.cameras.device import Picture, PromptDevice
from edge_tracker.cameras.mapping import MappedBuffer
from edge_tracker.cameras.source import QUEUE_S
from edge_tracker.config.addresses import shown_source
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Image

SYSFS = Path("/sys/class/video4linux")
SLOWEST_SHARE = 0.9  # of the rate asked for; under it, USB cannot carry raw frames of that size
MOST_BUFFERS = 8
RATE_DIGITS = 1000
MILLISECONDS, MICROSECOND = 1000, 1e-6
JPEG = ("MJPG", "JPEG")
# Where the first pixel's luma is, and the bytes from one pixel to the next.
LUMA = {"YUYV": (0, 2), "YVYU": (0, 2), "UYVY": (1, 2)} | dict.fromkeys(
    ["GREY", "NV12", "NV21", "YU12", "YV12"], (0, 1)
)
CAUSES = {
    errno.ENOENT: "does not exist: is the camera plugged in?",
    errno.EACCES: "may not be used: the user must be in the group `video`",
    errno.EBUSY: "is being used by another program",
    errno.ENODEV: "was unplugged",
}


class OtherFormat(CameraError):
    """It offers no format whose luma can be read as it lies."""


def usb_cameras() -> list[str]:
    """Each USB camera's first node. Its others carry metadata, and a Pi's own nodes are codecs and the ISP."""
    nodes = sorted(SYSFS.glob("video*"), key=lambda node: int(node.name.removeprefix("video")))
    on_usb = [node for node in nodes if (node / "device/subsystem").resolve().name == "usb"]
    return [f"/dev/{node.name}" for node in on_usb if (node / "index").read_text().strip() == "0"]


class V4l2Camera(PromptDevice):
    """Takes YUYV, whose luma costs nothing, unless only MJPEG reaches the frame rate. The driver keeps the queue."""

    def __init__(self, path: str, camera: Camera) -> None:
        self.name = shown_source(path)
        self._clock = CameraClock(1 / camera.fps)
        self._sequence: int | None = None
        # The buffer that the reader has, if any, goes back to the driver only when the next is handed over.
        self._lent: videodev.Buffer | None = None
        self._records = [videodev.Buffer(type=videodev.CAPTURE, memory=videodev.MMAP) for _ in range(2)]
        self._ready = select.poll()
        try:
            with ExitStack() as undo:
                self._descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
                undo.callback(os.close, self._descriptor)  # which also stops the stream, once nothing is mapped
                self._choose_format(camera)
                self._buffers = [undo.enter_context(closing(self._map(index))) for index in range(self._request())]
                self._images = [] if self._format in JPEG else list(map(self._luma_of, self._buffers))
                self._ready.register(self._descriptor, select.POLLIN)
                ioctl(self._descriptor, videodev.STREAMON, c_int32(videodev.CAPTURE))
                self._undo = undo.pop_all()
        except OSError as error:
            raise self._explained(error) from None

    def take(self, timeout: float) -> Picture | None:
        record = self._records[self._records[0] is self._lent]
        try:
            while self._ready.poll(timeout * MILLISECONDS):
                ioctl(self._descriptor, videodev.DQBUF, record)
                if picture := self._picture(record):
                    if self._lent:
                        ioctl(self._descriptor, videodev.QBUF, self._lent)
                    self._lent = record
                    return picture
                ioctl(self._descriptor, videodev.QBUF, record)
                self.dropped += 1
                timeout = 0
        except BlockingIOError:
            pass
        except OSError as error:
            raise self._explained(error) from None
        return None

    def close(self) -> None:
        self._undo.close()

    def _picture(self, record: videodev.Buffer) -> Picture | None:
        """None for a frame that is damaged, as cameras send now and then, or that has waited too long."""
        sequence, now = record.sequence, time.monotonic()
        if self._sequence is not None and sequence > self._sequence:
            self.dropped += sequence - self._sequence - 1
        self._sequence = sequence
        if record.flags & videodev.FLAG_ERROR or record.bytesused < self._least_bytes:
            return None
        taken = self._clock.taken_at(record.seconds + record.microseconds * MICROSECOND, now)
        self.room = len(self._buffers) - 1 if self._clock.stamped else 0
        if now - taken > QUEUE_S and self._ready.poll(0):
            return None
        image = self._images[record.index] if self._images else self._decode(record)
        return None if image is None else (image, taken)

    def _decode(self, record: videodev.Buffer) -> Image | None:
        jpeg = self._buffers[record.index].data[: record.bytesused]
        return cast(Image | None, cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))

    def _choose_format(self, camera: Camera) -> None:
        raw_fps = self._ask_for("YUYV", camera)
        if raw_fps < SLOWEST_SHARE * camera.fps and self._ask_for("MJPG", camera) <= raw_fps:
            self._ask_for("YUYV", camera)
        if self._format not in (*LUMA, *JPEG):
            raise OtherFormat(self.name)
        with suppress(OSError):  # else a webcam halves its rate in the dark, for a longer exposure
            ioctl(self._descriptor, videodev.S_CTRL, videodev.Control(videodev.EXPOSURE_AUTO_PRIORITY, 0))

    def _ask_for(self, name: str, camera: Camera) -> float:
        """The frame rate that the driver grants in that format or the one that it puts in its place; 0 if unusable."""
        granted = videodev.Format(type=videodev.CAPTURE, width=camera.width, height=camera.height)
        granted.pixelformat = int.from_bytes(name.encode(), "little")
        try:
            ioctl(self._descriptor, videodev.S_FMT, granted)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTTY):  # the format is refused, or it has several planes
                raise
            self._format = ""
            return 0.0
        self._format, self._granted = granted.pixelformat.to_bytes(4, "little").decode("latin-1"), granted
        self._least_bytes = 1 if self._format in JPEG else granted.bytesperline * granted.height
        rate = videodev.Parameters(videodev.CAPTURE, numerator=RATE_DIGITS, denominator=round(camera.fps * RATE_DIGITS))
        with suppress(OSError):  # it has one rate
            ioctl(self._descriptor, videodev.S_PARM, rate)
        return float(rate.denominator / (rate.numerator or 1)) if self._format in (*LUMA, *JPEG) else 0.0

    def _request(self) -> int:
        request = videodev.RequestBuffers(MOST_BUFFERS, videodev.CAPTURE, videodev.MMAP)
        ioctl(self._descriptor, videodev.REQBUFS, request)
        return int(request.count)

    def _map(self, index: int) -> MappedBuffer:
        record = videodev.Buffer(index, videodev.CAPTURE, memory=videodev.MMAP)
        ioctl(self._descriptor, videodev.QUERYBUF, record)
        ioctl(self._descriptor, videodev.QBUF, record)
        return MappedBuffer(self._descriptor, record.offset, record.length)

    def _luma_of(self, buffer: MappedBuffer) -> Image:
        (first, step), granted = LUMA[self._format], self._granted
        strides = (granted.bytesperline or granted.width * step, step)
        return np.ndarray((granted.height, granted.width), np.uint8, buffer.data, first, strides)

    def _explained(self, error: OSError) -> CameraError:
        return CameraError(f"{self.name} {CAUSES.get(error.errno or 0, f'fails: {error.strerror}')}")
