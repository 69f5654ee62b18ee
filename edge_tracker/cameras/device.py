"""What a live source needs of a camera."""

from abc import ABC, abstractmethod

from edge_tracker.errors import CameraError
from edge_tracker.frame import Image


class CameraHeld(CameraError):
    """It could not be closed, so this process cannot open it again."""


class Device(ABC):
    """An open camera, used by one thread. Opening it and `read` raise CameraError; any call may hang."""

    name: str  # safe to print

    @abstractmethod
    def read(self) -> tuple[Image, float]:
        """The next picture, which the caller may keep, and its time in seconds on any steady clock."""

    @abstractmethod
    def close(self) -> None: ...

    def expose_for(self, face_level: float | None) -> None:  # noqa: B027 - most cameras have no such control
        """Called about once a second with the face's mean grey level, or None when there is no face."""
