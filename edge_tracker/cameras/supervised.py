"""A camera that is opened again, for ever, whenever it fails."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import closing

from edge_tracker.cameras.device import CameraHeld, Picture, PromptDevice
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
LONG_LOSS_S = 60.0
CLOSE_S = 0.9
CHORES_EVERY_S = 1.0
FACE_KEPT_S = 3.0
REOPEN_AFTER = 2  # times `frozen_s`, so that the fault is announced first
TICK_S = 1e-3


class SupervisedCamera(LiveSource):
    """A thread opens and closes the device, since both may hang, and sleeps while the frame loop reads it.

    Frame times go on rising across every reopening. `restart_helps` says whether a long loss calls for a new process.
    """

    def __init__(
        self,
        name: str,
        camera: Camera,
        open_device: Callable[[], PromptDevice],
        restart_helps: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__(name)
        self._camera, self._open_device, self._restart_helps = camera, open_device, restart_helps
        self._device: PromptDevice | None = None
        self._opened: queue.SimpleQueue[PromptDevice] = queue.SimpleQueue()
        self._given_back: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._held = False
        self._frame_at = time.monotonic()
        self._busy_since: float | None = None  # while the thread is in a call into the device
        self._frame_due = self._frame_at + FIRST_FRAME_S
        self._latest = -TICK_S  # the last time that the reader may have been given
        self._face = (0.0, 0.0, 0.0, -FACE_KEPT_S)  # x, y, size and when
        self._repeats, self._next_chores = Repeats(), 0.0
        self._thread = threading.Thread(target=self._keep_open, name="camera", daemon=True)
        self._thread.start()

    @property
    def room(self) -> float:
        return self._device.room if self._device else 0

    @property
    def stuck(self) -> bool:
        now = time.monotonic()
        hung = now - (self._busy_since or now) > STUCK_S
        return self._held or hung or (now - self._frame_at > LONG_LOSS_S and self._restart_helps())

    def now(self) -> float:
        now = super().now()
        if self.fault:
            self._latest = max(self._latest, now)  # the frame that ends the fault must not seem to come before it
        return now

    def read(self, timeout: float) -> Frame | None:
        device = self._device or self._await_device(timeout)
        try:
            if device and (picture := device.take(timeout)):
                return self._frame(device, picture)
            if time.monotonic() > self._frame_due and (device or not self.fault):
                raise CameraError(f"{self.name} gives no frames")
        except Exception as error:  # camera libraries raise whatever they like, and none of it is final
            self._lose(error)
            self._give_back()
        return None

    def steer_exposure(self, x: float, y: float, size: float) -> None:
        self._face = (x, y, size, super().now())

    def close(self) -> None:
        self._closing.set()
        self._device = None
        self._given_back.put(None)
        self._thread.join(CLOSE_S)

    def _frame(self, device: PromptDevice, picture: Picture) -> Frame:
        image, taken = picture
        self._frame_at = now = time.monotonic()
        if self._origin is None:
            self._origin = taken
        t = taken - self._origin
        self._latest = t = t if t > self._latest else self._latest + TICK_S
        frame = Frame(turned(image, self._camera.rotate), t)
        if now >= self._next_chores:
            self._next_chores = now + CHORES_EVERY_S
            self._chores(device, frame)
        self._frame_due, self.fault = now + self._camera.timeout_s, None
        return frame

    def _chores(self, device: PromptDevice, frame: Frame) -> None:
        self.dropped, device.dropped = self.dropped + device.dropped, 0
        check_size(frame.image, self.name)
        frozen = self._repeats.frozen(frame, REOPEN_AFTER * self._camera.frozen_s, lenient=False)
        if frozen and detail(frame.image) > BLANK_DETAIL:
            raise CameraError("frozen")
        x, y, size, seen_at = self._face
        face = frame.image[max(0, int(y - size / 2)) : int(y + size), max(0, int(x - size)) : int(x + size)][::4, ::4]
        device.expose_for(float(face.mean()) if face.size and frame.t - seen_at < FACE_KEPT_S else None)

    def _await_device(self, timeout: float) -> PromptDevice | None:
        try:
            self._device = self._opened.get(timeout=timeout)
        except queue.Empty:
            return None
        self.name, self._frame_due = self._device.name, time.monotonic() + FIRST_FRAME_S
        self.field_of_view_deg = self._device.field_of_view_deg
        self._repeats, self._next_chores = Repeats(), 0.0
        return self._device

    def _give_back(self) -> None:
        if self._device:
            self._device = None
            self._given_back.put(None)

    def _lose(self, error: Exception) -> None:
        fault = str(error) if isinstance(error, CameraError) else f"{self.name}: {error!r}"
        if self.fault not in (None, fault):  # `camera_lost` gives only the first cause
            log.warning("the camera is still lost: %s", fault)
        if self._origin is None:
            self._origin = time.monotonic()
        self.fault = fault

    def _keep_open(self) -> None:
        while not self._closing.is_set():
            held = False
            try:
                self._lend_device()
            except Exception as error:
                self._lose(error)
                held = isinstance(error, CameraHeld)
            self._busy_since = None
            self._closing.wait(RETRY_S)
            self._held = self._held or held  # after the wait, so that it is announced

    def _lend_device(self) -> None:
        self._busy_since = time.monotonic()
        with closing(self._open_device()) as device:
            self._busy_since = None
            self._opened.put(device)
            self._given_back.get()
            self._busy_since = time.monotonic()
