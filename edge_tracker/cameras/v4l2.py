"""A USB camera, or any other Video4Linux capture device."""

import math
import os
from pathlib import Path
from typing import cast

import cv2

from edge_tracker.cameras.decoder import MILLISECOND, fourcc
from edge_tracker.cameras.device import Device
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Image

SYSFS = Path("/sys/class/video4linux")
SLOWEST_SHARE = 0.9  # of the rate asked for; under it, USB cannot carry raw frames of that size
LONGEST_DAMAGE = 10  # frames in a row; cameras send a few broken JPEGs as they start


def usb_cameras() -> list[str]:
    """Each USB camera's first node. Its others carry metadata, and a Pi's own nodes are codecs and the ISP."""
    nodes = sorted(SYSFS.glob("video*"), key=lambda node: int(node.name.removeprefix("video")))
    on_usb = [node for node in nodes if (node / "device/subsystem").resolve().name == "usb"]
    return [f"/dev/{node.name}" for node in on_usb if (node / "index").read_text().strip() == "0"]


class V4l2Camera(Device):
    """Takes YUYV, whose luma costs nothing, unless only MJPEG reaches the frame rate."""

    def __init__(self, path: str, camera: Camera) -> None:
        self.name = path
        if not Path(path).exists():
            raise CameraError(f"{path} does not exist: is the camera plugged in?")
        if not os.access(path, os.R_OK | os.W_OK):
            raise CameraError(f"{path}: permission denied; the user must be in the group `video`")
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(math.ceil(2 * camera.timeout_s)))
        self._capture = cv2.VideoCapture(path, cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(f"cannot open {path}: it is not a camera, or another program is using it")
        raw_fps = self._ask_for("YUYV", camera)
        if raw_fps < SLOWEST_SHARE * camera.fps and self._ask_for("MJPG", camera) <= raw_fps:
            self._ask_for("YUYV", camera)
        self._format = fourcc(self._capture, cv2.CAP_PROP_FOURCC)
        self._shape = [int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_WIDTH)]
        self._capture.set(cv2.CAP_PROP_CONVERT_RGB, int(self._format not in ("YUYV", "MJPG")))

    def read(self) -> tuple[Image, float]:
        for _ in range(LONGEST_DAMAGE):
            ok, data = self._capture.read()
            if not ok:
                break
            if (image := self._luma(data)) is not None:
                return cast(Image, image), self._capture.get(cv2.CAP_PROP_POS_MSEC) * MILLISECOND
        raise CameraError(f"{self.name} gives no frames: it was unplugged, or another program is using it")

    def close(self) -> None:
        self._capture.release()

    def _ask_for(self, pixel_format: str, camera: Camera) -> float:
        """The frame rate that the driver grants in that format, or 0 if it has no such format."""
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*pixel_format))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, camera.width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, camera.height)
        self._capture.set(cv2.CAP_PROP_FPS, camera.fps)
        granted = fourcc(self._capture, cv2.CAP_PROP_FOURCC) == pixel_format
        return self._capture.get(cv2.CAP_PROP_FPS) if granted else 0.0

    def _luma(self, data: cv2.typing.MatLike) -> cv2.typing.MatLike | None:
        if self._format == "YUYV":
            luma = data.ravel()[: 2 * math.prod(self._shape) : 2]  # OpenCV 4.11 gives one long row, and later ones rows
            return luma.reshape(self._shape) if luma.size == math.prod(self._shape) else None
        if self._format == "MJPG":
            return cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
        return cv2.cvtColor(data, cv2.COLOR_BGR2GRAY)
