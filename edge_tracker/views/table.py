"""Every frame's readings, as rows and as CSV."""

from pathlib import Path

from edge_tracker.rules.result import Result
from edge_tracker.tracking.face_state import FaceState

COLUMNS = ("frame", "t", "level", "openness", "perclos", *FaceState._fields)
NO_FACE = (None,) * len(FaceState._fields)


def row(number: int, result: Result) -> dict[str, object]:
    """One frame, with None for what was not seen."""
    return dict(zip(COLUMNS, _cells(number, result), strict=True))


class Table:
    """One row a frame. What was not seen is left empty."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("w")
        self._file.write(",".join(COLUMNS) + "\n")
        self._frames = 0

    def add(self, result: Result) -> None:
        """Append one frame. No cell can need quoting."""
        cells = _cells(self._frames, result)
        texts = [f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell) for cell in cells]
        self._file.write(",".join(texts) + "\n")
        self._frames += 1

    def close(self) -> None:
        """Finish the file."""
        self._file.close()


def _cells(number: int, result: Result) -> tuple[object, ...]:
    status = result.status
    return number, result.t, status.level, status.openness, status.perclos, *(result.face or NO_FACE)
