"""Recorded or simulated frames, played in real time."""

import time
from collections.abc import Iterable

from edge_tracker.cameras.source import LiveSource
from edge_tracker.frame import Frame


class Playback(LiveSource):
    """Starts at the first `read`. Frames keep their own times, so `run` and `replay` agree on them."""

    def __init__(self, name: str, frames: Iterable[Frame]) -> None:
        super().__init__(name)
        self._recording = frames

    def _produce(self) -> None:
        for frame in self._recording:
            if self._origin is None:
                self._origin = time.monotonic() - frame.t
            early = frame.t - self.now()
            if early < 0:
                self._origin -= early  # a slow decoder plays late; a burst to catch up would overflow the queue
            if self._closing.wait(early):
                return
            self._offer(frame)
