"""A thread that reads a camera whose library blocks, and a short queue that hands its frames to the frame loop."""

import queue
import threading
import time
from contextlib import closing

from edge_tracker.cameras.clock import CameraClock
from edge_tracker.cameras.device import BlockingDevice, CameraHeld, Picture, PromptDevice
from edge_tracker.cameras.source import QUEUE_S
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError

CATCH_UP_S = 2.0  # how much later than `camera.timeout_s` allows a frame may come after a stall
WAIT_FOR_ROOM_S = 0.005


class ReadAhead(PromptDevice):
    """The thread makes every call into the device, and closes it."""

    def __init__(self, device: BlockingDevice, camera: Camera) -> None:
        self.name, self.field_of_view_deg = device.name, device.field_of_view_deg
        self._device = device
        self._clock = CameraClock(1 / camera.fps)
        self._longest_lag_s = camera.timeout_s + CATCH_UP_S
        self.room = round(QUEUE_S * camera.fps) + 1
        self._queue: queue.SimpleQueue[Picture | Exception] = queue.SimpleQueue()
        self._face_levels: list[float | None] = []
        self._closing = False
        self._held: CameraHeld | None = None
        self._thread = threading.Thread(target=self._run, name="frames", daemon=True)
        self._thread.start()

    def take(self, timeout: float) -> Picture | None:
        try:
            taken = self._queue.get(timeout=timeout)
        except queue.Empty:
            return None
        if isinstance(taken, Exception):
            raise taken
        return taken

    def expose_for(self, face_level: float | None) -> None:
        self._face_levels.append(face_level)

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        if self._held:
            raise self._held

    def _run(self) -> None:
        try:
            with closing(self._device):
                try:
                    self._stream()
                except Exception as error:  # the reader raises it
                    self._queue.put(error)
        except CameraHeld as error:
            self._held = error

    def _stream(self) -> None:
        while not self._closing:
            image, stamp = self._device.read()
            arrival = time.monotonic()
            taken = self._clock.taken_at(stamp, arrival)
            if arrival - taken > self._longest_lag_s:
                raise CameraError(f"{self.name} falls behind real time: choose a smaller stream")
            self._make_room()
            self._queue.put((image, taken))
            while self._face_levels:
                self._device.expose_for(self._face_levels.pop(0))

    def _make_room(self) -> None:
        """The frames that follow a network's stall come all at once, and each of them counts."""
        while self._queue.qsize() >= self.room and not self._closing:
            if self._device.can_wait:
                time.sleep(WAIT_FOR_ROOM_S)
            elif self.take(0):
                self.dropped += 1
