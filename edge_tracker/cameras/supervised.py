"""A camera that is opened again, for ever, whenever it fails."""

import logging
import time
from collections.abc import Callable
from contextlib import closing

from edge_tracker.cameras.clock import CameraClock
from edge_tracker.cameras.device import CameraHeld, Device
from edge_tracker.cameras.faults import BLANK_DETAIL, Repeats, detail
from edge_tracker.cameras.pictures import check_size, turned
from edge_tracker.cameras.source import LiveSource
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame

log = logging.getLogger(__name__)

RETRY_S = 1.0
FIRST_FRAME_S = 10.0  # a small board takes seconds to load picamera2 and start the sensor
STUCK_S = 40.0  # longer than any timeout that a device sets for itself
CHORES_EVERY_S = 1.0
FACE_KEPT_S = 3.0
REOPEN_AFTER = 2  # times `frozen_s`, so that the fault is announced first
TICK_S = 1e-3


class SupervisedCamera(LiveSource):
    """Frame times go on rising across every reopening."""

    def __init__(self, name: str, camera: Camera, open_device: Callable[[], Device]) -> None:
        super().__init__(name)
        self._camera, self._open_device = camera, open_device
        self._failure: str | None = None
        self._held = False
        self._alive_at = time.monotonic()  # when a call into the device last returned
        self._frame_due = self._alive_at + FIRST_FRAME_S
        self._latest = -TICK_S  # the last time that the reader may have been given
        self._face = (0.0, 0.0, 0.0, -FACE_KEPT_S)  # x, y, size and when
        self._thread.start()

    @property
    def fault(self) -> str | None:
        if self._failure is None and time.monotonic() < self._frame_due:
            return None
        if self._origin is None:
            self._origin = time.monotonic()
        return self._failure or f"{self.name} gives no frames"

    @property
    def stuck(self) -> bool:
        return self._held or time.monotonic() - self._alive_at > STUCK_S

    def now(self) -> float:
        now = super().now()
        if self.fault:
            self._latest = max(self._latest, now)  # the frame that ends the fault must not seem to come before it
        return now

    def read(self, timeout: float) -> Frame | None:
        frame = super().read(timeout)
        if frame is not None:
            if frame.t <= self._latest:
                frame = Frame(frame.image, self._latest + TICK_S)
            self._latest = frame.t
        return frame

    def steer_exposure(self, x: float, y: float, size: float) -> None:
        self._face = (x, y, size, super().now())

    def _produce(self) -> None:
        while not self._closing.is_set():
            try:
                with closing(self._open_device()) as device:
                    self._stream(device)
            except Exception as error:  # camera libraries raise whatever they like, and none of it is final
                failure = str(error) if isinstance(error, CameraError) else f"{self.name}: {error!r}"
                if self._failure not in (None, failure):  # `camera_lost` gives only the first cause
                    log.warning("the camera is still lost: %s", failure)
                self._failure, self._alive_at = failure, time.monotonic()
                self._closing.wait(RETRY_S)
                self._held = self._held or isinstance(error, CameraHeld)  # after the wait, so that it is announced

    def _stream(self, device: Device) -> None:
        self.name = device.name
        clock, repeats, next_chores = CameraClock(), Repeats(), 0.0
        while not self._closing.is_set():
            image, stamp = device.read()
            self._alive_at = arrival = time.monotonic()
            taken = clock.taken_at(stamp, arrival)
            if self._origin is None:
                self._origin = taken
            frame = Frame(turned(image, self._camera.rotate), taken - self._origin)
            if arrival >= next_chores:
                next_chores = arrival + CHORES_EVERY_S
                self._chores(device, frame, repeats)
            self._frame_due, self._failure = arrival + self._camera.timeout_s, None
            self._offer(frame)

    def _chores(self, device: Device, frame: Frame, repeats: Repeats) -> None:
        check_size(frame.image, self.name)
        frozen = repeats.frozen(frame, REOPEN_AFTER * self._camera.frozen_s, lenient=False)
        if frozen and detail(frame.image) > BLANK_DETAIL:
            raise CameraError("frozen")
        x, y, size, seen_at = self._face
        face = frame.image[max(0, int(y - size / 2)) : int(y + size), max(0, int(x - size)) : int(x + size)]
        device.expose_for(float(face.mean()) if face.size and frame.t - seen_at < FACE_KEPT_S else None)
