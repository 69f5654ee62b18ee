"""Every frame's readings, as CSV."""

from pathlib import Path

from edge_tracker.rules.result import Status
from edge_tracker.tracking.face_state import FaceState

COLUMNS = ("frame", "t", "level", "openness", "perclos", *FaceState._fields)
# One format for the whole face is several times faster than the csv module, and no field can need quoting.
FACE = "%d" + ",%.3f" * (len(FaceState._fields) - 1)
NO_FACE = "," * (len(FaceState._fields) - 1)


class Table:
    """One row a frame. What was not seen is left empty."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("w")
        self._file.write(",".join(COLUMNS) + "\n")
        self._frames = 0

    def add(self, t: float, face: FaceState | None, status: Status) -> None:
        """Append one frame."""
        openness = "" if status.openness is None else f"{status.openness:.3f}"
        perclos = "" if status.perclos is None else f"{status.perclos:.3f}"
        readings = NO_FACE if face is None else FACE % face
        self._file.write(f"{self._frames},{t:.3f},{status.level},{openness},{perclos},{readings}\n")
        self._frames += 1

    def close(self) -> None:
        """Finish the file."""
        self._file.close()
