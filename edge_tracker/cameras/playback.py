"""Recorded or simulated frames, played in real time."""

import math
import time
from collections.abc import Iterable

from edge_tracker.cameras.source import QUEUE_S, LiveSource
from edge_tracker.frame import Frame


class Playback(LiveSource):
    """Starts at the first `read`. Frames keep their own times, so `run` and `replay` agree on them."""

    def __init__(self, name: str, frames: Iterable[Frame]) -> None:
        super().__init__(name)
        self._frames = iter(frames)
        self._waiting: Frame | None = None

    @property
    def room(self) -> float:
        return math.inf

    def read(self, timeout: float) -> Frame | None:
        while True:
            asked = time.monotonic()
            frame, self._waiting = self._waiting or next(self._frames, None), None
            if frame is None:
                raise EOFError
            now = time.monotonic()
            if self._origin is None:
                self._origin = now - frame.t
            early = self._origin + frame.t - now
            if early > timeout:
                self._waiting = frame
                if timeout:  # even a sleep of no time is a wake-up
                    time.sleep(timeout)
                return None
            if early > 0:
                time.sleep(early)
                return frame
            # A slow decoder plays late. Only a slow reader loses frames, as it would a camera's.
            decoding_s = min(-early, now - asked) if -early > QUEUE_S else 0.0
            self._origin += decoding_s
            if -early - decoding_s <= QUEUE_S:
                return frame
            self.dropped += 1

    def close(self) -> None:
        self._frames = iter(())  # which ends a generator, and so closes its file
