"""Speed from a CSV file, for `replay --vehicle`."""

import csv
import logging
import math
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import TextIO

from edge_tracker.config import vehicle
from edge_tracker.config.values import BOOLEANS, LONGEST_QUOTE, NUMBER
from edge_tracker.errors import ConfigError
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle

COLUMNS = ("t", "speed_kmh", "reverse")
DELIMITERS = ",;\t|"
LINES_ABOVE_HEADER = 20
LARGEST_BYTES = 100 * 2**20  # a week at ten rows a second
LATEST_START_S = 7 * 24 * 3600  # a first `t` beyond this is a date
MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf"}
FLAGS = BOOLEANS | {"1.0": True, "0.0": False, "y": True, "n": False} | dict.fromkeys(MISSING, False)

log = logging.getLogger(__name__)


class RecordedVehicle:
    """Each row holds from its `t`, in seconds of the video, until the next row or until it is stale."""

    def __init__(self, path: Path | str, settings: vehicle.Vehicle) -> None:
        self._stale_s = settings.stale_s
        rows = sorted(_read(Path(path)), key=lambda row: row[0])
        if not rows:
            raise ConfigError(f"{path}: no rows under the header")
        if rows[0][0] > LATEST_START_S:
            raise ConfigError(f"{path}: t starts at {rows[0][0]:.0f}; it must count seconds from the video's start")
        self._times = array("d", (t for t, _ in rows))
        self._readings = [reading for _, reading in rows]
        if gaps := sum(later - earlier > self._stale_s for earlier, later in pairwise(self._times)):
            advice = "the vehicle counts as moving in them; vehicle.stale_s changes that"
            log.warning("%s has %d gaps of over %g s, and %s", path, gaps, self._stale_s, advice)

    def at(self, t: float) -> Vehicle:
        row = bisect_right(self._times, t) - 1
        return self._readings[row] if row >= 0 and t - self._times[row] <= self._stale_s else UNKNOWN


def _read(path: Path) -> Iterator[tuple[float, Vehicle]]:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise ConfigError(f"{path}: larger than {LARGEST_BYTES >> 20} MiB")
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            header_line, delimiter, names = _header(file, path)
            rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                for cells in rows:
                    if _holds_values(cells, names):
                        yield _row(cells, names, decimal_comma=delimiter != ",")
            except (ValueError, csv.Error) as error:
                raise ConfigError(f"{path}:{header_line + rows.line_num}: {error}") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None


def _header(file: TextIO, path: Path) -> tuple[int, str, list[str]]:
    """The line that names the columns, the delimiter that shows it to, and the names."""
    for number, line in enumerate(islice(file, LINES_ABOVE_HEADER), 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            names = list(map(_name, cells))
            if twice := [name for name in COLUMNS if names.count(name) > 1]:
                raise ConfigError(f"{path}:{number}: there are two columns named {twice[0]}")
            if {"t", "speed_kmh"} <= set(names):
                return number, delimiter, names
    raise ConfigError(f"{path}: expected a UTF-8 CSV file whose header names the columns t and speed_kmh")


def _name(cell: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", cell.lower()))


def _holds_values(cells: list[str], names: list[str]) -> bool:
    """Not so an empty row, a comment, or the header again where two files were joined."""
    return any(map(str.strip, cells)) and not cells[0].startswith("# ") and list(map(_name, cells)) != names


def _row(cells: list[str], names: list[str], decimal_comma: bool) -> tuple[float, Vehicle]:
    if any(map(str.strip, cells[len(names) :])):
        raise ValueError("more cells than the header has columns; write decimals with a point")
    named = dict(zip(names, cells, strict=False))
    t, speed, reverse = (named.get(name, "").strip().lower() for name in COLUMNS)
    if reverse not in FLAGS:
        raise ValueError(f"reverse must be true or false, not {reverse[:LONGEST_QUOTE]!r}")
    speed_kmh = None if speed in MISSING else _number(speed, "speed_kmh", decimal_comma)
    return _number(t, "t", decimal_comma), Vehicle(speed_kmh, FLAGS[reverse])


def _number(text: str, column: str, decimal_comma: bool) -> float:
    pointed = text.replace(",", ".") if decimal_comma else text
    if not NUMBER.fullmatch(pointed) or not math.isfinite(number := float(pointed)):
        raise ValueError(f"{column} must be a plain number, such as 12.5, not {text[:LONGEST_QUOTE]!r}")
    return number
