"""Frames in real time."""

import time
from abc import ABC, abstractmethod

from edge_tracker.frame import Frame

QUEUE_S = 0.2  # lets the tracker catch up after a face search; older frames are dropped, so delay never builds up


class LiveSource(ABC):
    """A source whose time passes whether or not it is read. One thread uses it."""

    def __init__(self, name: str) -> None:
        self.name = name  # safe to print
        self.dropped = 0
        self.fault: str | None = None  # why there are no frames
        self.field_of_view_deg: float | None = None  # across the longer side, once a camera that knows it is open
        self._origin: float | None = None  # the monotonic time at which t is 0

    @abstractmethod
    def read(self, timeout: float) -> Frame | None:
        """The oldest waiting frame, or None after `timeout` seconds. Raises EOFError when a file has been played.

        The image may be the driver's own buffer, which is filled anew once another frame has been read.
        """

    @property
    def room(self) -> float:
        """How many frames can wait unread, and keep their true times."""
        return 0

    @property
    def stuck(self) -> bool:
        """Whether only a new process can mend the camera."""
        return False

    def steer_exposure(self, x: float, y: float, size: float) -> None:  # noqa: B027 - only a camera has an exposure
        """Say where the face is, about once a second while one is seen."""

    def now(self) -> float:
        """The present, on the frames' clock. It stands at 0 until the first frame or fault."""
        return 0.0 if self._origin is None else time.monotonic() - self._origin

    def close(self) -> None:  # noqa: B027 - not every source holds anything
        """Stop. A camera that will not stop is left to end with the process."""
