"""What `VideoFile` needs of a file's format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from edge_tracker.frame import Image


class Recording(ABC):
    """An open file."""

    fps: float | None  # None if it has no timing
    frame_count: int | None
    cut_short = False  # known once the pictures have been read

    @abstractmethod
    def pictures(self) -> Iterator[tuple[Image, float | None]]:
        """Each picture once, upright, with its timestamp in seconds if it has one."""

    def close(self) -> None:  # noqa: B027 - a mapping goes with its last picture
        """Let go of the file."""
