"""A stand-in for a webcam's driver, which follows the kernel's V4L2 documentation. tests/vm reads a real driver."""

import errno
import os
import shutil
import subprocess
import time
from collections import deque
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from edge_tracker.cameras import v4l2, videodev
from edge_tracker.cameras.live import open_live
from edge_tracker.cameras.v4l2 import OtherFormat, V4l2Camera
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError

LUMA = cv2.blur(np.random.default_rng(0).integers(256, size=(180, 320), dtype=np.uint8), (5, 5))
GREY = np.full_like(LUMA, 128)
PADDING = ((0, 0), (0, 64))
DATA = {
    "YUYV": np.pad(np.dstack([LUMA, GREY]).reshape(180, -1), PADDING),
    "UYVY": np.dstack([GREY, LUMA]).reshape(180, -1),
    "NV12": np.pad(np.vstack([LUMA, GREY[:90]]), PADDING),
    "MJPG": cv2.imencode(".jpg", LUMA)[1].reshape(1, -1),
    "RGB3": np.repeat(LUMA, 3, axis=1),
}
LENGTH = 2**18


class Driver:
    """Its buffers lie in a file, which the camera maps as it would the device. It has one size, whatever is asked."""

    def __init__(self, path):
        self.path, self.rates, self.controls = path, {"YUYV": 30}, {}
        self.free, self.done, self.sequence, self.error = deque(), deque(), 0, None
        path.write_bytes(bytes(LENGTH * v4l2.MOST_BUFFERS))

    def shoot(self, data=None, flags=0, at=None):
        data = DATA[self.format].tobytes() if data is None else data
        self.sequence += 1
        if self.free:
            index = self.free.popleft()
            with self.path.open("r+b") as file:
                os.pwrite(file.fileno(), data, index * LENGTH)
            self.done.append(
                (index, len(data), flags, self.sequence, *divmod(round((at or time.monotonic()) * 1e6), 10**6))
            )

    def ioctl(self, _, request, it):
        if self.error:
            raise OSError(self.error, os.strerror(self.error))
        match request:
            case videodev.S_FMT:
                asked = it.pixelformat.to_bytes(4, "little").decode()
                self.format = asked if asked in self.rates else next(iter(self.rates))
                it.pixelformat = int.from_bytes(self.format.encode(), "little")
                it.height, it.width, it.bytesperline = *LUMA.shape, DATA[self.format].shape[1] * (self.format != "MJPG")
            case videodev.S_PARM:
                it.numerator, it.denominator = 1, self.rates[self.format]
            case videodev.S_CTRL:
                self.controls[it.id] = it.value
            case videodev.QUERYBUF:
                it.offset, it.length = it.index * LENGTH, LENGTH
            case videodev.QBUF:
                assert it.index not in self.free
                self.free.append(it.index)
            case videodev.DQBUF:
                it.index, it.bytesused, it.flags, it.sequence, it.seconds, it.microseconds = self.done.popleft()

    def open(self):
        return closing(V4l2Camera(str(self.path), Camera()))


@pytest.fixture
def driver(monkeypatch, tmp_path):
    driver = Driver(tmp_path / "video0")
    ready = SimpleNamespace(register=lambda *_: None, poll=lambda _: driver.done or driver.error)
    monkeypatch.setattr(v4l2, "ioctl", driver.ioctl)
    monkeypatch.setattr(v4l2, "select", SimpleNamespace(poll=lambda: ready, POLLIN=1))
    return driver


@pytest.mark.parametrize(
    ("rates", "chosen"),
    [
        ({"MJPG": 60, "YUYV": 30}, "YUYV"),
        ({"YUYV": 10, "MJPG": 30}, "MJPG"),
        ({"MJPG": 15, "YUYV": 15}, "YUYV"),
        ({"RGB3": 30, "MJPG": 30}, "MJPG"),
        ({"UYVY": 30}, "UYVY"),
        ({"NV12": 30}, "NV12"),
    ],
)
def test_luma_is_read_in_the_cheapest_format_that_keeps_the_rate_and_damage_is_skipped(driver, rates, chosen):
    driver.rates = rates
    with driver.open() as camera:
        driver.shoot(b"")
        driver.shoot(bytes(5000))
        driver.shoot(flags=videodev.FLAG_ERROR)
        driver.shoot()
        image, _ = camera.take(1)
        assert (driver.format, camera.dropped, camera.take(0)) == (chosen, 3, None)
        assert np.abs(image.astype(int) - LUMA).max() <= (10 if chosen == "MJPG" else 0)


def test_another_format_is_left_to_opencv(driver):
    driver.rates = {"RGB3": 30}
    with pytest.raises(OtherFormat):
        driver.open()


def test_the_camera_is_told_to_keep_its_rate_in_the_dark(driver):
    with driver.open():
        assert driver.controls == {videodev.EXPOSURE_AUTO_PRIORITY: 0}


def test_a_frame_is_not_overwritten_while_it_is_held_and_keeps_no_hold_on_a_closed_camera(driver):
    with driver.open() as camera:
        driver.shoot()
        image, _ = camera.take(1)
        for _ in range(20):
            driver.shoot(bytes(LENGTH), videodev.FLAG_ERROR)
            assert camera.take(0) is None
        assert np.array_equal(image, LUMA)
        assert str(driver.path) in Path("/proc/self/maps").read_text()
    assert str(driver.path) not in Path("/proc/self/maps").read_text()
    assert not image.any()


def test_a_slow_reader_loses_the_old_frames_and_they_are_counted(driver, monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(v4l2, "time", clock)
    with driver.open() as camera:
        driver.shoot(at=clock.now)
        camera.take(1)
        for _ in range(10):
            clock.now += 1 / 32
            driver.shoot(at=clock.now)
        times = [camera.take(0)[1] for _ in range(4)]
        driver.shoot(at=clock.now)
        assert camera.take(0)
        assert (times, camera.dropped) == (pytest.approx([100 + n / 32 for n in (4, 5, 6, 7)], abs=1e-3), 6)


@pytest.mark.parametrize(("step_s", "room"), [(1 / 30, v4l2.MOST_BUFFERS - 1), (0, 0)])
def test_frames_may_wait_only_if_the_driver_times_them(driver, step_s, room):
    with driver.open() as camera:
        for number in range(3):
            driver.shoot(at=100 + number * step_s)
            camera.take(1)
        assert camera.room == room


def test_faults_name_their_cause_and_leak_no_file(driver):
    files = len(list(Path("/proc/self/fd").iterdir()))
    with driver.open() as camera, pytest.raises(CameraError, match="unplugged"):
        driver.error = errno.ENODEV
        camera.take(1)
    driver.error = errno.EBUSY
    for _ in range(20):
        with pytest.raises(CameraError, match="another program"):
            driver.open()
    assert len(list(Path("/proc/self/fd").iterdir())) < files + 20


def test_a_device_that_is_no_camera_says_so(until, capfd):
    with closing(open_live(Camera(source="/dev/null"))) as source:
        assert "not a camera" in until(lambda: source.fault)
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_numbers_are_those_of_the_kernels_header():
    requests = ["S_FMT", "REQBUFS", "QUERYBUF", "QBUF", "DQBUF", "STREAMON", "S_PARM", "S_CTRL"]
    facts = {f"VIDIOC_{name}": getattr(videodev, name) for name in requests}
    facts |= {"V4L2_BUF_TYPE_VIDEO_CAPTURE": videodev.CAPTURE, "V4L2_MEMORY_MMAP": videodev.MMAP}
    facts |= {
        "V4L2_BUF_FLAG_ERROR": videodev.FLAG_ERROR,
        "V4L2_CID_EXPOSURE_AUTO_PRIORITY": videodev.EXPOSURE_AUTO_PRIORITY,
    }
    for member, field in {
        "v4l2_format, fmt.pix.width": videodev.Format.width,
        "v4l2_format, fmt.pix.bytesperline": videodev.Format.bytesperline,
        "v4l2_streamparm, parm.capture.timeperframe": videodev.Parameters.numerator,
        "v4l2_buffer, timestamp.tv_usec": videodev.Buffer.microseconds,
        "v4l2_buffer, sequence": videodev.Buffer.sequence,
        "v4l2_buffer, m.offset": videodev.Buffer.offset,
        "v4l2_buffer, length": videodev.Buffer.length,
    }.items():
        facts[f"offsetof(struct {member})"] = field.offset
    program = "#include <stddef.h>\n#include <linux/videodev2.h>\n"
    program += "".join(f'_Static_assert({name} == {value}, "{name}");\n' for name, value in facts.items())
    subprocess.run(["cc", "-fsyntax-only", "-xc", "-"], input=program, text=True, check=True)
