"""Lets picamera2 drive libcamera's virtual camera. The VM loads it as `sitecustomize` in the service."""

import sys
import time
from unittest.mock import MagicMock

import libcamera

sys.modules["pykms"] = sys.modules["kms"] = MagicMock()  # picamera2 imports its display library, which Debian lacks

from picamera2 import Picamera2  # noqa: E402

FPS = 30
whole_buffer, queue_request = libcamera.FrameBuffer, libcamera.Camera.queue_request


def three_planes(planes):
    """picamera2 allocates YUV420 as one plane; the virtual camera fills each of three."""
    (whole,) = planes
    whole.length = luma = whole.length * 2 // 3
    parts = [whole]  # picamera2 knows a buffer by its first plane's descriptor, and assigning one makes a copy
    for offset in luma, luma * 5 // 4:
        part = whole_buffer.Plane()
        part.fd, part.offset, part.length = whole.fd, offset, luma // 4
        parts.append(part)
    return whole_buffer(parts)


def paced(camera, request):
    """The virtual camera answers each request at once, where a sensor would wait for its next frame."""
    time.sleep(-time.monotonic() % (1 / FPS))
    queue_request(camera, request)


three_planes.Plane = whole_buffer.Plane
libcamera.FrameBuffer = three_planes
libcamera.Camera.queue_request = paced
Picamera2._get_raw_modes = lambda self: []  # it has no raw stream
Picamera2._select_native_mode = lambda self, modes: {"size": (640, 480), "format": "YUV420"}
