"""YUYV as OpenCV's V4L2 backend hands it over unconverted. tests/vm/run.sh reads a real driver."""

import cv2
import numpy as np
import pytest

from edge_tracker.cameras.v4l2 import V4l2Camera
from edge_tracker.config.camera import Camera

LUMA = np.random.default_rng(0).integers(256, size=(180, 320), dtype=np.uint8)
YUYV = np.dstack([LUMA, np.full_like(LUMA, 128)])


class Capture:
    """A camera that grants one format, whatever is asked."""

    def __init__(self, frames):
        self.frames = iter(frames)

    def isOpened(self):
        return True

    def set(self, *_):
        return True

    def get(self, name):
        granted = {cv2.CAP_PROP_FRAME_HEIGHT: 180, cv2.CAP_PROP_FRAME_WIDTH: 320, cv2.CAP_PROP_FPS: 30}
        return cv2.VideoWriter.fourcc(*"YUYV") if name == cv2.CAP_PROP_FOURCC else granted.get(name, 0)

    def read(self):
        return True, next(self.frames)


@pytest.mark.parametrize("frame", [YUYV, YUYV.reshape(1, -1)], ids=["rows", "one row, as in OpenCV 4.11"])
def test_the_luma_is_read_and_a_short_frame_skipped(frame, monkeypatch, tmp_path):
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: Capture([YUYV.reshape(1, -1)[:, :5000], frame]))
    monkeypatch.setenv("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "1")
    (tmp_path / "video0").touch()
    assert np.array_equal(V4l2Camera(str(tmp_path / "video0"), Camera()).read()[0], LUMA)
