"""What the VM's virtual camera lacks: sensor modes, padding, tuning, exposure and cable faults.

The stand-in follows picamera2 0.3.38's source; its modes are those that owners list for each sensor.
"""

import os
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from edge_tracker.cameras import pi_camera
from edge_tracker.cameras.device import CameraHeld
from edge_tracker.cameras.pi_camera import NoPiCamera, PiCamera, next_exposure, widest_mode
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError


def modes(*rows):
    return [{"size": size, "bit_depth": bits, "fps": fps, "crop_limits": crop} for size, bits, fps, crop in rows]


IMX219 = modes(
    ((640, 480), 10, 103.3, (1000, 752, 1280, 960)),
    ((1640, 1232), 8, 41.9, (0, 0, 3280, 2464)),
    ((1640, 1232), 10, 41.9, (0, 0, 3280, 2464)),
    ((1920, 1080), 10, 47.6, (680, 692, 1920, 1080)),
    ((3280, 2464), 10, 21.2, (0, 0, 3280, 2464)),
)
IMX708 = modes(
    ((1536, 864), 10, 120.1, (768, 432, 3072, 1728)),
    ((2304, 1296), 10, 56.0, (0, 0, 4608, 2592)),
    ((4608, 2592), 10, 14.4, (0, 0, 4608, 2592)),
)
TUNING = "LIBCAMERA_RPI_TUNING_FILE"
RIBBON = {"Id": "/base/soc/i2c0mux/i2c@1/imx708@1a", "Model": "imx708"}
WEBCAM = {"Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1:1.0-046d:0825", "Model": "C270"}


@pytest.fixture
def library(monkeypatch):
    class Picamera2:
        attached, opened, busy, silent = (WEBCAM, RIBBON), [], False, False
        sensor_modes = IMX708
        camera_controls = dict.fromkeys(["ScalerCrop", "FrameDurationLimits", "ExposureValue"])
        # libcamera starts anew when no camera is open, and lists none if its tuning file is missing.
        global_camera_info = classmethod(lambda cls: () if TUNING in os.environ else cls.attached)
        load_tuning_file = staticmethod(lambda name: {"file": name})

        def __init__(self, number, tuning):
            if tuning:
                os.environ[TUNING] = "/a file that is deleted at the end of this call"
            read_end, self.notifyme_w = os.pipe()
            os.close(read_end)
            if self.busy:
                raise RuntimeError("Camera __init__ sequence did not complete.")
            self.number, self.tuning, self.controls, self.held, self.jobs, self.closed = number, tuning, {}, 0, 0, False
            self.opened.append(self)

        def create_video_configuration(self, **config):
            return config

        def configure(self, config):
            self.config = config

        def camera_configuration(self):
            return self.config

        def set_controls(self, controls):
            self.controls |= controls

        def start(self):
            width, height = self.config["main"]["size"]
            self.buffer = np.zeros((height * 3 // 2, -(-width // 128) * 128), np.uint8)  # a Pi 5's padding
            self.buffer[:height, :width] = 200

        def capture_request(self, wait):
            if self.silent:
                self.jobs += 1
                raise TimeoutError
            self.held += 1
            metadata = {"SensorTimestamp": 12_500_000_000}
            return SimpleNamespace(array=self.buffer, get_metadata=lambda: metadata, release=self.release)

        def release(self):
            self.held -= 1
            self.buffer[:] = 1  # the camera fills it again

        def cancel_all_and_flush(self):
            self.jobs = 0

        def close(self):
            assert not self.jobs, "the real one would wait for ever"
            os.close(self.notifyme_w)
            self.closed = True

    module = SimpleNamespace(Picamera2=Picamera2, MappedArray=lambda request, stream, write: nullcontext(request))
    monkeypatch.setattr(pi_camera, "_load_library", lambda: module)
    return Picamera2


@pytest.mark.parametrize(
    ("sensor", "fps", "size"),
    [(IMX219, 30, (1640, 1232)), (IMX219, 15, (1640, 1232)), (IMX219, 120, (640, 480)), (IMX708, 30, (2304, 1296))],
)
def test_the_mode_has_the_widest_view_that_the_frame_rate_allows(sensor, fps, size):
    mode = widest_mode(sensor, Camera(fps=fps))
    assert (mode["size"], mode["bit_depth"]) == (size, 10)


def test_luma_comes_without_padding_in_the_sensors_shape_and_outlives_its_buffer(library):
    image, stamp = PiCamera(Camera(width=320, fps=25)).read()
    (device,) = library.opened
    assert (image.shape, image.min(), stamp) == ((180, 320), 200, pytest.approx(12.5))
    assert (device.number, device.held) == (1, 0)
    assert device.config["sensor"] == {"output_size": (2304, 1296), "bit_depth": 10}
    assert device.config["controls"] == {"FrameDurationLimits": (40_000, 40_000)}


def test_a_usb_camera_is_not_a_pi_camera(library):
    library.attached = [WEBCAM]
    with pytest.raises(NoPiCamera):
        PiCamera(Camera())


def test_noir_tuning_is_loaded_with_no_camera_open(library):
    PiCamera(Camera(noir=True))
    assert [(each.closed, each.tuning) for each in library.opened] == [
        (True, None),
        (False, {"file": "imx708_noir.json"}),
    ]


def test_a_noir_camera_opens_a_second_time(library):
    PiCamera(Camera(noir=True)).close()
    assert PiCamera(Camera(noir=True)).read()[0].min() == 200


@pytest.mark.parametrize(
    ("model", "fps", "degrees"),
    [("imx708", 30, 66), ("imx708_wide_noir", 30, 102), ("imx708_wide", 90, 79), ("x", 30, None)],
)
def test_the_field_of_view_is_the_modules_less_any_crop(library, model, fps, degrees):
    library.attached = [RIBBON | {"Model": model}]
    assert PiCamera(Camera(fps=fps)).field_of_view_deg == pytest.approx(degrees, abs=0.5)


def test_a_cable_fault_times_out_and_the_camera_still_closes(library):
    camera = PiCamera(Camera())
    library.silent = True
    with pytest.raises(CameraError, match="ribbon cable"):
        camera.read()
    camera.close()
    assert library.opened[0].closed


def test_trying_a_busy_camera_again_leaks_no_file(library):
    library.busy = True
    before = len(list(Path("/proc/self/fd").iterdir()))
    for _ in range(20):
        with pytest.raises(CameraError, match="another program"):
            PiCamera(Camera())
    assert len(list(Path("/proc/self/fd").iterdir())) < before + 20


@pytest.mark.parametrize(("enabled", "controls"), [(True, {"ExposureValue": 0.25}), (False, {})])
def test_a_dark_face_raises_the_exposure(library, enabled, controls):
    PiCamera(Camera(face_exposure=enabled)).expose_for(40)
    assert library.opened[0].controls == controls


@pytest.mark.parametrize(("unsteered", "settled"), [(60, 1.5), (110, 0), (200, -1.25), (0, 2)])
def test_exposure_settles_within_bounds_and_returns_when_the_face_goes(unsteered, settled):
    exposure = 0.0
    for _ in range(20):
        exposure = next_exposure(exposure, unsteered * 2 ** (exposure / 2.2))
    assert exposure == settled
    for _ in range(8):
        exposure = next_exposure(exposure, None)
    assert exposure == 0


def test_a_close_that_fails_says_that_the_camera_is_held(library):
    camera = PiCamera(Camera())
    library.opened[0].close = lambda: {}[23]
    with pytest.raises(CameraHeld, match="KeyError"):
        camera.close()
