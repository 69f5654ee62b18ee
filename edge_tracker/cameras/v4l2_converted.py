"""A Video4Linux camera that gives RGB, Bayer, more than 8 bits or several planes, which OpenCV converts."""

import math
import os
from typing import cast

import cv2

from edge_tracker.cameras.device import BlockingDevice, Picture
from edge_tracker.config.addresses import shown_source
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Image

MILLISECOND = 1e-3


class ConvertedCamera(BlockingDevice):
    def __init__(self, path: str, camera: Camera) -> None:
        self.name = shown_source(path)
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(math.ceil(2 * camera.timeout_s)))
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # it would complain each second; 4.11 has this at the top
        self._capture = cv2.VideoCapture(os.path.realpath(path), cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError(f"cannot open {self.name}: it is not a camera, or its format is unknown")
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, camera.width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, camera.height)
        self._capture.set(cv2.CAP_PROP_FPS, camera.fps)

    def read(self) -> Picture:
        ok, image = self._capture.read()
        if not ok:
            raise CameraError(f"{self.name} gives no frames: it was unplugged, or another program is using it")
        luma = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        return cast(Image, luma), self._capture.get(cv2.CAP_PROP_POS_MSEC) * MILLISECOND

    def close(self) -> None:
        self._capture.release()
