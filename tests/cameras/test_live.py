"""Live sources: pacing, the short queue, and a camera that fails in each way."""

import queue
import sys
import time
from contextlib import closing
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from edge_tracker.cameras import pi_camera, supervised, v4l2
from edge_tracker.cameras.clock import CameraClock
from edge_tracker.cameras.device import BlockingDevice, CameraHeld
from edge_tracker.cameras.live import open_live
from edge_tracker.cameras.playback import Playback
from edge_tracker.cameras.read_ahead import ReadAhead
from edge_tracker.cameras.supervised import SupervisedCamera
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame

PICTURE = np.kron(np.random.default_rng(0).integers(60, 255, (12, 16)), np.ones((8, 8))).astype(np.uint8)


class Scripted(BlockingDevice):
    """Gives, or raises, what the test puts in; with nothing put in, it hangs."""

    name = "scripted"

    def __init__(self):
        self.script, self.closed, self.levels = queue.SimpleQueue(), 0, []
        self.on_close = None

    def read(self):
        if isinstance(step := self.script.get(), Exception):
            raise step
        return step, time.monotonic()

    def close(self):
        self.closed += 1
        if self.on_close:
            raise self.on_close

    def expose_for(self, face_level):
        self.levels.append(face_level)


@pytest.fixture
def camera(monkeypatch):
    monkeypatch.setattr(supervised, "RETRY_S", 0.01)
    monkeypatch.setattr(supervised, "CHORES_EVERY_S", 0)
    device = Scripted()
    settings = Camera(rotate=90, timeout_s=0.2, frozen_s=0.1)
    with closing(SupervisedCamera("x", settings, lambda: ReadAhead(device, settings))) as source:
        yield source, device
        device.script.put(PICTURE)
        device.script.put(PICTURE)


def fault_of(source):
    source.read(0.01)
    return source.fault or ""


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


@pytest.mark.parametrize(("away_s", "dropped"), [(0.22, 0), (0.5, 9)])
def test_a_slow_reader_catches_up_on_a_fifth_of_a_second_and_loses_the_rest(clock, away_s, dropped):
    source = Playback("x", (Frame(PICTURE, n / 31) for n in range(99)))
    source.read(1)
    clock.sleep(away_s)
    assert [source.read(1).t for _ in range(20)] == [n / 31 for n in range(1 + dropped, 21 + dropped)]
    assert (source.dropped, clock.now) == (dropped, pytest.approx((20 + dropped) / 31))


def test_a_slow_decoder_loses_no_frame_and_a_gap_does_not_hold_up_the_reader(clock):
    source = Playback("x", (clock.sleep(0.1) or Frame(PICTURE, n / 31 + 9 * (n == 20)) for n in range(21)))
    assert [source.read(1).t for _ in range(20)] == [n / 31 for n in range(20)]
    assert [source.read(5), source.read(5).t] == [None, 9 + 20 / 31]


@pytest.mark.parametrize(("can_wait", "dropped"), [(False, 13), (True, 0)])
def test_a_burst_overflows_the_queue_unless_its_source_can_wait(until, can_wait, dropped):
    device = Scripted()
    device.can_wait = can_wait
    for step in [*range(20), CameraError("over")]:
        device.script.put(step)
    with closing(ReadAhead(device, Camera())) as reader:
        until(lambda: device.closed or (can_wait and device.script.qsize() == 13))
        assert [reader.take(5)[0] for _ in range(dropped, 20)] == list(range(dropped, 20))
        assert reader.dropped == dropped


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
    until(lambda: "unplugged" in fault_of(source))
    during = source.now()
    device.script.put(PICTURE)
    assert source.read(5).t > during > 0
    assert device.closed == 1


def test_a_hung_camera_is_a_fault_then_stuck_and_does_not_hold_up_closing(camera, until, monkeypatch):
    source, device = camera
    assert source.fault is None
    device.script.put(PICTURE)
    assert until(lambda: fault_of(source)) == "scripted gives no frames"
    assert not source.stuck
    monkeypatch.setattr(supervised, "STUCK_S", 0.3)
    until(lambda: source.stuck)
    source.close()
    assert device.closed == 0


def test_a_camera_that_cannot_be_closed_is_stuck(camera, until):
    source, device = camera
    device.on_close = CameraHeld("cannot be closed")
    device.script.put(CameraError("no frames"))
    until(lambda: fault_of(source) and source.stuck)


@pytest.mark.parametrize(
    ("source", "loaded", "stuck"), [("auto", True, True), ("auto", False, False), ("/dev/video99", True, False)]
)
def test_only_a_pi_camera_that_is_long_lost_asks_for_a_new_process(monkeypatch, until, tmp_path, source, loaded, stuck):
    library = SimpleNamespace(Picamera2=SimpleNamespace(global_camera_info=list, cancel_all_and_flush=None))
    monkeypatch.setitem(sys.modules, "picamera2", library if loaded else None)
    monkeypatch.setattr(pi_camera, "_load_library", pi_camera._load_library.__wrapped__)
    monkeypatch.setattr(v4l2, "SYSFS", tmp_path)
    with closing(open_live(Camera(source=source))) as live:
        until(lambda: live.fault)
        assert not live.stuck
        monkeypatch.setattr(supervised, "LONG_LOSS_S", 0)
        assert live.stuck == stuck


def test_a_frozen_camera_is_reopened(camera, until):
    source, device = camera
    until(lambda: device.script.put(PICTURE) or (fault_of(source) == "frozen" and device.closed))


def test_a_frame_too_small_is_a_fault(camera, until):
    source, device = camera
    device.script.put(PICTURE[:20])
    assert "too small" in until(lambda: fault_of(source))


def test_exposure_is_metered_on_the_face_in_the_turned_frame(camera, until):
    source, device = camera
    window = np.full_like(PICTURE, 250)
    window[48:, :64] = 30  # the top left, once it is turned
    for x in None, 10, -500, -500:
        if x:
            source.steer_exposure(x, 20, 20)
        device.script.put(window)
        source.read(5)
    assert until(lambda: len(device.levels) > 2 and device.levels[:3]) == [None, 30, None]


def test_auto_passes_over_a_pis_codec_nodes_and_a_cameras_metadata_node(tmp_path, monkeypatch):
    monkeypatch.setattr(v4l2, "SYSFS", tmp_path)
    for number, bus, index in (10, "platform", 0), (20, "usb", 0), (3, "usb", 1), (2, "usb", 0):
        (tmp_path / f"video{number}/device").mkdir(parents=True)
        (tmp_path / f"video{number}/device/subsystem").symlink_to(f"../../bus/{bus}")
        (tmp_path / f"video{number}/index").write_text(f"{index}\n")
    assert v4l2.usb_cameras() == ["/dev/video2", "/dev/video20"]


def steps(stamps, arrivals):
    clock = CameraClock(0.1)
    return [b - a for a, b in pairwise(map(clock.taken_at, stamps, arrivals))]


def test_frames_that_arrive_in_bursts_keep_their_spacing():
    arrivals = [5.0, 5.4, 5.4, 5.4, 5.4, 5.5]
    assert steps([n / 10 for n in range(6)], arrivals) == pytest.approx([0.1] * 5, abs=0.001)


@pytest.mark.parametrize("stall_s", [1.2, 1.8])
@pytest.mark.parametrize("timed", [True, False], ids=["true stamps", "none"])
def test_the_frames_held_up_by_a_stall_keep_their_spacing(stall_s, timed):
    taken = [n / 10 for n in range(60)]
    arrivals = [max(t, 1 + stall_s + t / 100) if t > 1 else t for t in taken]
    assert steps(taken if timed else [0] * 60, arrivals) == pytest.approx([0.1] * 59, abs=0.006)


def test_a_lag_that_stays_is_taken_up_gently():
    found = steps([n / 10 for n in range(400)], [n / 10 + 1.8 * (n > 5) for n in range(400)])
    assert max(found) < 0.106
    assert sum(found) > 39.9 + 1.8 - 0.5


def test_a_camera_with_no_stamps_that_is_slower_than_stated_is_timed_by_arrival():
    found = steps([0] * 60, range(60))
    assert found[-20:] == pytest.approx([1] * 20)


@pytest.mark.parametrize("stamps", [[0, 0, 0, 0], [7, 7.1, 0, 0.1], [0, 0.1, 900, 900.1]])
def test_stamps_that_stand_still_or_jump_change_no_duration(stamps):
    assert steps(stamps, [5.0, 5.1, 5.2, 5.3]) == pytest.approx([0.1] * 3, abs=0.001)


def test_a_slow_camera_clock_never_makes_time_jump():
    assert max(steps([n * 0.9998 for n in range(20_000)], range(20_000))) < 1.001
