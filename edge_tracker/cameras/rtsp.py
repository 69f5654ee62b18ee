"""A network camera."""

import time

import cv2

from edge_tracker.cameras.decoder import MILLISECOND, Decoder
from edge_tracker.cameras.device import Device
from edge_tracker.config.addresses import shown_source
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Image

OPEN_TIMEOUT_MS = 10_000  # long enough to wait for a key frame


class RtspCamera(Device):
    """An RTSP stream, over TCP where the camera offers it."""

    def __init__(self, camera: Camera) -> None:
        self.name = shown_source(camera.source)
        self._timeout_s = camera.timeout_s
        self._decoder = Decoder(
            camera.source,
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_TIMEOUT_MS),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(camera.timeout_s / MILLISECOND)),
        )
        if not self._decoder.capture.isOpened():
            raise CameraError(f"cannot open {self.name}: check the address, the login and the network")

    def read(self) -> tuple[Image, float]:
        deadline = time.monotonic() + self._timeout_s
        picture = self._decoder.read()
        if picture is None or time.monotonic() >= deadline:  # on a timeout FFmpeg flushes out one stale frame
            raise CameraError(f"{self.name} stopped sending frames")
        return picture

    def close(self) -> None:
        self._decoder.capture.release()
