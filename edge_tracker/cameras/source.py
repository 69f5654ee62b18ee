"""Frames in real time: a thread takes them, and a short queue hands them to the frame loop."""

import threading
import time
from abc import ABC, abstractmethod
from collections import deque

from edge_tracker.frame import Frame

QUEUE_S = 0.2  # lets the tracker catch up after a face search; older frames are dropped, so delay never builds up
CLOSE_S = 0.9


class LiveSource(ABC):
    """A source that runs whether or not it is read."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.dropped = 0
        self._origin: float | None = None  # the monotonic time at which t is 0
        self._frames: deque[Frame] = deque()
        self._ready = threading.Condition(threading.Lock())
        self._end: BaseException | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    @property
    def fault(self) -> str | None:
        """Why there are no frames."""
        return None

    @property
    def stuck(self) -> bool:
        """Whether a call into the camera has hung, which only a new process can mend."""
        return False

    def steer_exposure(self, x: float, y: float, size: float) -> None:  # noqa: B027 - only a camera has an exposure
        """Say where the face is, as in FaceState, about once a second while one is seen."""

    def read(self, timeout: float) -> Frame | None:
        """The oldest waiting frame, or None after `timeout` seconds. Raises EOFError when a file has been played."""
        if self._thread.ident is None:
            self._thread.start()
        with self._ready:
            if not self._frames and not self._end:
                self._ready.wait(timeout)
            if self._frames:
                return self._frames.popleft()
            if self._end:
                raise self._end
        return None

    def now(self) -> float:
        """The present, on the frames' clock. It stands at 0 until the first frame or fault."""
        return 0.0 if self._origin is None else time.monotonic() - self._origin

    def close(self) -> None:
        """Stop. A camera that will not stop is left to end with the process."""
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(CLOSE_S)

    @abstractmethod
    def _produce(self) -> None:
        """Call `_offer` with each frame until `_closing` is set, or there are no more."""

    def _offer(self, frame: Frame) -> None:
        with self._ready:
            self._frames.append(frame)
            while frame.t - self._frames[0].t > QUEUE_S:
                self._frames.popleft()
                self.dropped += 1
            self._ready.notify()

    def _run(self) -> None:
        end: BaseException = EOFError()
        try:
            self._produce()
        except Exception as error:  # the reader raises it
            end = error
        with self._ready:
            self._end = end
            self._ready.notify()
