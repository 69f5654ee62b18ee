"""The daemon's frames, on one clock however often a reload changes the camera."""

import time

from edge_tracker.cameras.live import open_live
from edge_tracker.cameras.playback import Playback
from edge_tracker.config.camera import Camera
from edge_tracker.frame import Frame

WAIT_S = 0.1  # the longest that a request or a signal waits while there are no frames
LULL_S = 0.12  # a frame costs twice as much when the caches have gone cold, so a few are left to gather


class Feed:
    def __init__(self, camera: Camera) -> None:
        self.source = open_live(camera)
        self.frames = 0
        self._camera = camera
        self._offset = self._t = self._interval_s = 0.0
        self._switched: tuple[float, float] | None = None  # t and monotonic time, until the new source's first frame

    def read(self, slack_s: float) -> Frame | None:
        """The next frame. Those within `slack_s` of the last may be up to LULL_S late, and then come together."""
        source, frame, interval_s = self.source, None, self._interval_s
        if 0 < interval_s < slack_s and not (frame := source.read(0)):
            time.sleep(min(LULL_S, interval_s * source.room / 2, slack_s - interval_s))
        frame = frame or source.read(WAIT_S)
        if frame is None:
            self._interval_s = 0.0
            return None
        self.frames += 1
        self._interval_s, self._t = max(frame.t - self._t, 0.0), frame.t
        if self._switched:
            self._offset, self._switched = self.now() - frame.t, None
        return Frame(frame.image, frame.t + self._offset) if self._offset else frame

    def now(self) -> float:
        if self._switched:
            t, at = self._switched
            return t + time.monotonic() - at
        return self.source.now() + self._offset

    @property
    def fault(self) -> str | None:
        # A source allows itself long to start. In mid-run, that would leave the last level standing while blind.
        slow = self._switched is not None and time.monotonic() - self._switched[1] > self._camera.timeout_s
        return self.source.fault or (f"{self.source.name} is starting" if slow else None)

    def reconfigure(self, camera: Camera, t: float) -> None:
        """`t` is the latest time that has been used. A source that cannot be opened leaves the old one running."""
        if camera == self._camera:
            return
        at = time.monotonic()
        if camera.source == self._camera.source and not isinstance(self.source, Playback):
            self.source.close()  # a device opens only once
        old, self.source = self.source, open_live(camera)
        old.close()
        self._camera, self._switched = camera, (t, at)

    def close(self) -> None:
        self.source.close()
