"""Live sources: pacing, the short queue, and a camera that fails in each way."""

import queue
import sys
import time
from contextlib import closing
from itertools import pairwise

import numpy as np
import pytest

from edge_tracker.cameras import supervised, v4l2
from edge_tracker.cameras.clock import CameraClock
from edge_tracker.cameras.device import CameraHeld, Device
from edge_tracker.cameras.live import open_live
from edge_tracker.cameras.playback import Playback
from edge_tracker.cameras.supervised import SupervisedCamera
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame

PICTURE = np.kron(np.random.default_rng(0).integers(60, 255, (12, 16)), np.ones((8, 8))).astype(np.uint8)


class Scripted(Device):
    """Gives, or raises, what the test puts in; with nothing put in, it hangs."""

    name = "scripted"

    def __init__(self):
        self.script, self.closed, self.levels = queue.SimpleQueue(), 0, []

    def read(self):
        if isinstance(step := self.script.get(), Exception):
            raise step
        return step, time.monotonic()

    def close(self):
        self.closed += 1

    def expose_for(self, face_level):
        self.levels.append(face_level)


@pytest.fixture
def camera(monkeypatch):
    monkeypatch.setattr(supervised, "RETRY_S", 0.01)
    monkeypatch.setattr(supervised, "CHORES_EVERY_S", 0)
    device = Scripted()
    with closing(SupervisedCamera("x", Camera(rotate=90, timeout_s=0.2, frozen_s=0.1), lambda: device)) as source:
        yield source, device
        device.script.put(PICTURE)
        device.script.put(PICTURE)


def test_a_file_plays_once_in_real_time_with_its_own_times(convert):
    with closing(open_live(Camera(source=str(convert("a.mp4"))))) as source:
        start, times = time.monotonic(), []
        with pytest.raises(EOFError):
            while True:
                times.append(source.read(5).t)
                assert times[-1] <= source.now() + 0.001
        assert time.monotonic() - start >= times[-1] == pytest.approx(29 * 1001 / 30000)
        assert (len(times) + source.dropped, source.fault, source.stuck) == (30, None, False)


def test_a_missing_file_is_refused_at_once(tmp_path):
    with pytest.raises(CameraError, match="no such file"):
        open_live(Camera(source=str(tmp_path / "absent.mp4")))


def test_the_simulated_person_is_a_source():
    with closing(open_live(Camera(source="simulated", rotate=90))) as source:
        assert source.read(10).image.shape == (320, 240)


@pytest.mark.parametrize(("count", "kept"), [(6, 6), (15, 7)])
def test_a_slow_reader_catches_up_on_a_fifth_of_a_second_and_loses_the_rest(until, count, kept):
    made = []
    source = Playback("x", (made.append(n) or Frame(PICTURE, n / 31) for n in range(count)))
    first = source.read(0)
    until(lambda: len(made) == count)
    time.sleep(0.2)
    times = [first.t] if first and count == kept else []
    with pytest.raises(EOFError):
        while True:
            times.append(source.read(1).t)
    assert times == [n / 31 for n in range(count - kept, count)]
    assert source.dropped == count - kept - bool(first and count != kept)


def test_an_absent_camera_is_a_fault_and_the_clock_runs(until, tmp_path, monkeypatch):
    monkeypatch.setattr(v4l2, "SYSFS", tmp_path)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    for name, cause in ("auto", "no camera found"), ("picamera2", "cannot be loaded"), ("/dev/video99", "plugged in"):
        with closing(open_live(Camera(source=name))) as source:
            assert cause in until(lambda source=source: source.fault)
            assert source.read(0.05) is None
            assert source.now() >= 0.05


@pytest.mark.parametrize("error", [CameraError("unplugged"), IndexError("unplugged")])
def test_an_unplugged_camera_is_reopened_and_time_goes_on(camera, until, error):
    source, device = camera
    device.script.put(PICTURE)
    first = source.read(5)
    assert (first.t, first.image.shape, source.name) == (0, (128, 96), "scripted")
    device.script.put(error)
    until(lambda: "unplugged" in (source.fault or ""))
    during = source.now()
    device.script.put(PICTURE)
    assert source.read(5).t > during > 0
    assert device.closed == 1


def test_a_hung_camera_is_a_fault_then_stuck_and_does_not_hold_up_closing(camera, until, monkeypatch):
    source, device = camera
    assert source.fault is None
    device.script.put(PICTURE)
    assert until(lambda: source.fault) == "scripted gives no frames"
    assert not source.stuck
    monkeypatch.setattr(supervised, "STUCK_S", 0.3)
    until(lambda: source.stuck)
    source.close()
    assert device.closed == 0


def test_a_camera_that_cannot_be_closed_is_stuck(camera, until):
    source, device = camera
    device.script.put(CameraHeld("cannot be closed"))
    until(lambda: source.stuck)


def test_a_frozen_camera_is_reopened(camera, until):
    _, device = camera
    until(lambda: device.script.put(PICTURE) or device.closed)


def test_a_frame_too_small_is_a_fault(camera, until):
    source, device = camera
    device.script.put(PICTURE[:20])
    assert "too small" in until(lambda: source.fault)


def test_exposure_is_metered_on_the_face_in_the_turned_frame(camera):
    source, device = camera
    window = np.full_like(PICTURE, 250)
    window[48:, :64] = 30  # the top left, once it is turned
    for x in None, 10, -500:
        if x:
            source.steer_exposure(x, 20, 20)
        device.script.put(window)
        source.read(5)
    assert device.levels == [None, 30, None]


def test_auto_passes_over_a_pis_codec_nodes_and_a_cameras_metadata_node(tmp_path, monkeypatch):
    monkeypatch.setattr(v4l2, "SYSFS", tmp_path)
    for number, bus, index in (10, "platform", 0), (20, "usb", 0), (3, "usb", 1), (2, "usb", 0):
        (tmp_path / f"video{number}/device").mkdir(parents=True)
        (tmp_path / f"video{number}/device/subsystem").symlink_to(f"../../bus/{bus}")
        (tmp_path / f"video{number}/index").write_text(f"{index}\n")
    assert v4l2.usb_cameras() == ["/dev/video2", "/dev/video20"]


def steps(stamps, arrivals):
    clock = CameraClock()
    return [b - a for a, b in pairwise(map(clock.taken_at, stamps, arrivals))]


def test_frames_that_arrive_in_bursts_keep_their_spacing():
    arrivals = [5.0, 5.4, 5.4, 5.4, 5.4, 5.5]
    assert steps([n / 10 for n in range(6)], arrivals) == pytest.approx([0.1] * 5, abs=0.001)


@pytest.mark.parametrize("stamps", [[0, 0, 0, 0], [7, 7.1, 0, 0.1], [0, 0.1, 900, 900.1]])
def test_stamps_that_stand_still_or_jump_change_no_duration(stamps):
    assert steps(stamps, [5.0, 5.1, 5.2, 5.3]) == pytest.approx([0.1] * 3)


def test_a_slow_camera_clock_never_makes_time_jump():
    assert max(steps([n * 0.9998 for n in range(20_000)], range(20_000))) < 1.001
