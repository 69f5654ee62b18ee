"""What a live source needs of a camera."""

from abc import ABC, abstractmethod

from edge_tracker.errors import CameraError
from edge_tracker.frame import Image

Picture = tuple[Image, float]  # and its time in seconds


class CameraHeld(CameraError):
    """It could not be closed, so this process cannot open it again."""


class Device(ABC):
    """An open camera. Opening it and reading from it raise CameraError. Opening and closing it may hang."""

    name: str  # safe to print
    field_of_view_deg: float | None = None  # across the longer side

    @abstractmethod
    def close(self) -> None: ...

    def expose_for(self, face_level: float | None) -> None:  # noqa: B027 - most cameras have no such control
        """Called about once a second with the face's mean grey level, or None when there is no face."""


class PromptDevice(Device):
    """One that the frame loop can read itself."""

    dropped = 0  # frames; whoever counts them sets it back
    room = 0  # how many frames can wait unread, and keep their true times

    @abstractmethod
    def take(self, timeout: float) -> Picture | None:
        """The oldest waiting picture, timed on the monotonic clock, or None if none comes in time."""


class BlockingDevice(Device):
    """One whose library may hang in any call, so that it needs a thread."""

    can_wait = False  # whether frames that are not read in time are kept for it, as a socket keeps them

    @abstractmethod
    def read(self) -> Picture:
        """The next picture, which the caller may keep, timed on any steady clock."""
