"""A Raspberry Pi camera, through picamera2."""

import atexit
import logging
import math
import os
import re
import sys
from functools import cache
from typing import Any

from edge_tracker.cameras.device import BlockingDevice, CameraHeld, Picture
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError

log = logging.getLogger(__name__)

USB_ID = re.compile(r"/usb|[0-9a-f]{4}:[0-9a-f]{4}$")  # libcamera lists USB cameras too
FIRST_FRAME_S = 5.0
MICROSECOND, NANOSECOND = 1e-6, 1e-9
FULL_VIEW = 0.95  # of the widest view's area; binned modes lose a few rows
# Degrees across the whole sensor, for Raspberry Pi's modules that come with a lens.
FIELDS_OF_VIEW = {"ov5647": 53.5, "imx219": 62.2, "imx708": 66.0, "imx708_wide": 102.0, "imx500": 66.3}
FACE_LEVEL = 115  # the grey level to bring the face to
GAMMA = 2.2
CLOSE_ENOUGH_EV, STEP_EV, FURTHEST_EV = 0.6, 0.25, 2.0  # stops; small steps leave the tracker's model in place


class NoPiCamera(CameraError):
    """There is none to open, as opposed to one that fails."""


def widest_mode(modes: list[dict[str, Any]], camera: Camera) -> dict[str, Any]:
    """The smallest sensor mode that has the full view. Left alone, picamera2 picks a crop for a small frame."""

    def view(mode: dict[str, Any]) -> int:
        return int(math.prod(mode["crop_limits"][2:]))

    fast = [mode for mode in modes if mode["fps"] >= camera.fps] or [max(modes, key=lambda mode: mode["fps"])]
    wide = [mode for mode in fast if view(mode) >= FULL_VIEW * max(map(view, fast))]
    return min(wide, key=lambda mode: (mode["size"][0] < camera.width, math.prod(mode["size"]), -mode["bit_depth"]))


def field_of_view(model: str, mode: dict[str, Any], modes: list[dict[str, Any]]) -> float | None:
    """Degrees across the part of the sensor that the mode reads, if the module is known."""
    if (whole := FIELDS_OF_VIEW.get(model.removesuffix("_noir"))) is None:
        return None
    share = mode["crop_limits"][2] / max(each["crop_limits"][2] for each in modes)
    return 2 * math.degrees(math.atan(share * math.tan(math.radians(whole / 2))))


def next_exposure(exposure: float, face_level: float | None) -> float:
    """One step of exposure compensation, in stops: towards a well-lit face, or back to 0 without one."""
    if face_level is None:
        return exposure - max(-STEP_EV, min(STEP_EV, exposure))
    wanted = GAMMA * math.log2(FACE_LEVEL / max(face_level, 1))
    if abs(wanted) < CLOSE_ENOUGH_EV:
        return exposure
    return max(-FURTHEST_EV, min(FURTHEST_EV, exposure + math.copysign(STEP_EV, wanted)))


def is_loaded() -> bool:
    """Whether this process has loaded picamera2, which keeps what it then found out about the board."""
    return sys.modules.get("picamera2") is not None


@cache
def _load_library() -> Any:
    """picamera2, or why not. An import that fails half way is too slow to try again every second."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # it logs each error that it also raises
    try:
        import picamera2
    except (ImportError, ValueError) as error:  # ValueError: numpy is not the one that apt's packages were built on
        return str(error)
    if not hasattr(picamera2.Picamera2, "cancel_all_and_flush"):
        return "it is older than 0.3.20"
    return picamera2


class PiCamera(BlockingDevice):
    """The luma plane of one small YUV420 stream, at a fixed frame rate."""

    def __init__(self, camera: Camera) -> None:
        picamera2 = _load_library()
        if isinstance(picamera2, str):
            raise NoPiCamera(f"picamera2 cannot be loaded ({picamera2})")
        self._library, self._settings = picamera2, camera
        attached = picamera2.Picamera2.global_camera_info()
        number = next((index for index, info in enumerate(attached) if not USB_ID.search(info["Id"])), None)
        if number is None:
            raise NoPiCamera("no Pi camera is attached: check the ribbon cable")
        model = attached[number]["Model"]
        self.name = f"Pi camera {model}"
        self._exposure, self._timeout_s = 0.0, FIRST_FRAME_S
        self._camera = self._open(number, None)
        if camera.noir and (tuning := self._noir_tuning(model)):
            self._camera.close()  # libcamera reads the tuning as it starts, which is when no camera is open
            self._camera = self._open(number, tuning)
        try:
            self._start(model)
        except Exception:
            self.close()
            raise

    def read(self) -> Picture:
        try:
            request = self._camera.capture_request(wait=self._timeout_s)
        except TimeoutError:
            raise CameraError(f"{self.name} gives no frames: check the ribbon cable") from None
        self._timeout_s = self._settings.timeout_s
        try:
            with self._library.MappedArray(request, "main", write=False) as mapped:
                luma = mapped.array[: self._height, : self._width].copy()  # without row padding and chroma
            return luma, request.get_metadata()["SensorTimestamp"] * NANOSECOND
        finally:
            request.release()

    def expose_for(self, face_level: float | None) -> None:
        exposure = next_exposure(self._exposure, face_level)
        if exposure != self._exposure and self._can_steer:
            self._exposure = exposure
            self._camera.set_controls({"ExposureValue": exposure})

    def close(self) -> None:
        try:
            self._camera.cancel_all_and_flush()  # a capture that timed out is still queued, and would block the stop
            self._camera.close()
        except Exception as error:  # whatever killed picamera2's own thread comes again here
            raise CameraHeld(f"{self.name} cannot be closed: {error!r}") from None

    def _open(self, number: int, tuning: dict[str, Any] | None) -> Any:
        opened = self._library.Picamera2.__new__(self._library.Picamera2)
        try:
            opened.__init__(number, tuning=tuning)
        except RuntimeError:
            os.close(opened.notifyme_w)  # picamera2 leaks this pipe when it fails, and we try again every second
            raise CameraError(f"cannot open the {self.name}: another program may be using it") from None
        finally:
            # picamera2 leaves this naming a file that it has deleted, and libcamera would next start with no cameras.
            os.environ.pop("LIBCAMERA_RPI_TUNING_FILE", None)
        atexit.unregister(opened.close)  # it has no timeout, so a hung camera would keep the process from ending
        return opened

    def _noir_tuning(self, model: str) -> Any:
        try:
            return self._library.Picamera2.load_tuning_file(f"{model.removesuffix('_noir')}_noir.json")
        except RuntimeError:
            log.warning("camera.noir: libcamera has no NoIR tuning for %s, so the usual one applies", model)
            return None

    def _start(self, model: str) -> None:
        device, settings = self._camera, self._settings
        size, sensor = (settings.width, settings.height), {}
        if "ScalerCrop" in device.camera_controls:  # without it there is one view, and `sensor_modes` fails
            mode = widest_mode(device.sensor_modes, settings)
            self.field_of_view_deg = field_of_view(model, mode, device.sensor_modes)
            sensor = {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
            size = (settings.width, round(settings.width * mode["size"][1] / mode["size"][0]))
        duration = round(1 / settings.fps / MICROSECOND)
        fixed = {"FrameDurationLimits": (duration, duration)} if "FrameDurationLimits" in device.camera_controls else {}
        main = {"format": "YUV420", "size": size}
        device.configure(device.create_video_configuration(main=main, raw=None, sensor=sensor, controls=fixed))
        self._width, self._height = device.camera_configuration()["main"]["size"]
        self._can_steer = settings.face_exposure and "ExposureValue" in device.camera_controls
        device.start()
