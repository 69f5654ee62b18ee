"""The history's files, laid out as docs/storage.md describes: only ever appended to, and deleted whole."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from edge_tracker.config import history as settings
from edge_tracker.records.entries import Alarm, Span
from edge_tracker.records.store import FORMAT, PRIVATE_FOLDER

FOLDER = "history"
NAME = re.compile(rf"(\d+)-(\d+)\.v{FORMAT}\.jsonl")  # its number, and the Unix time that it starts at
LONGEST_FILE_S = 3600.0
FILES = 16  # at least this many share the bounds, so that deleting one loses little
S_PER_DAY = 86_400
BYTES_PER_MB = 1_000_000
BLOCK = 4096  # a file takes whole ones

_DECODER = msgspec.json.Decoder(Span | Alarm)


class File(NamedTuple):
    number: int
    start: int
    path: Path


def files_in(folder: Path) -> list[File]:
    """Oldest first."""
    names = filter(None, (NAME.fullmatch(path.name) for path in folder.iterdir()))
    return sorted(File(int(name[1]), int(name[2]), folder / name[0]) for name in names)


def read(state_dir: str, since: float) -> Iterator[Span | Alarm]:
    """The entries from a Unix time on, as they were written. It may be called while the daemon writes."""
    for file in files_in(Path(state_dir, FOLDER)):
        if file.start + 2 * LONGEST_FILE_S >= since:
            with suppress(FileNotFoundError):  # it has just aged out
                yield from (entry for entry in _entries(file.path) if _end(entry) >= since)


def _entries(path: Path) -> Iterator[Span | Alarm]:
    with path.open("rb") as lines:
        for line in lines:
            with suppress(ValueError, RecursionError):  # cut short by a power cut, or garbled
                yield _DECODER.decode(line)


def _end(entry: Span | Alarm) -> float:
    return entry.time + entry.duration_s if isinstance(entry, Span) else entry.time


class HistoryFiles:
    """Each run, and each failed write, starts a new file: nothing is appended to a line that was cut short."""

    def __init__(self, state_dir: str) -> None:
        self.folder = Path(state_dir, FOLDER)
        self._sizes: dict[File, int] = {}  # oldest first
        self._current: File | None = None
        self._unsynced: list[File] = []  # of this run, from before the clock was set
        self._last_end: float | None = None

    def append(self, entry: Span | Alarm, bounds: settings.History) -> None:
        keep_s, most_bytes = bounds.keep_days * S_PER_DAY, bounds.max_mb * BYTES_PER_MB
        if isinstance(entry, Span):
            self._follow_clock(entry)
        file, self._current = self._current, None
        if (
            file is None
            or abs(entry.time - file.start) > min(LONGEST_FILE_S, keep_s / FILES)
            or self._sizes[file] > most_bytes / FILES
        ):
            file = self._next_file(entry)
        line = msgspec.json.encode(entry) + b"\n"
        # Only a span can show that the clock has just been set, and that files which look old are not.
        oldest = _end(entry) - keep_s if isinstance(entry, Span) else 0.0
        self._prune(oldest, most_bytes - len(line) - BLOCK, spared=file)
        if not keep_s:
            return
        self.folder.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        self.folder.mkdir(exist_ok=True)
        if not entry.clock_synced and file not in self._unsynced:
            self._unsynced.append(file)
        self._sizes[file] = _append(file.path, line)
        self._current = file

    def _next_file(self, entry: Span | Alarm) -> File:
        found = files_in(self.folder) if self.folder.exists() else []
        self._sizes = {file: self._sizes.get(file) or file.path.stat().st_size for file in found}
        return self._file(found[-1].number + 1 if found else 1, entry.time)

    def _file(self, number: int, start: float) -> File:
        second = max(int(start), 0)
        return File(number, second, self.folder / f"{number:06}-{second}.v{FORMAT}.jsonl")

    def _prune(self, oldest: float, most_bytes: float, spared: File) -> None:
        total = sum(size + BLOCK for size in self._sizes.values())
        for file in list(self._sizes):
            if file != spared and (file.start < oldest or total > most_bytes or not self._sizes[file]):
                file.path.unlink(missing_ok=True)
                total -= self._sizes.pop(file) + BLOCK

    def _follow_clock(self, span: Span) -> None:
        """A board starts with the time at which it was switched off. Once it knows better, this run is put right."""
        step_s = 0.0 if self._last_end is None else span.time - self._last_end
        self._last_end = _end(span)
        if span.clock_synced and self._unsynced:
            unsynced, self._unsynced, self._current = self._unsynced, [], None
            self._sizes.clear()
            for file in unsynced:
                with suppress(FileNotFoundError):
                    self._redate(file, step_s)

    def _redate(self, file: File, step_s: float) -> None:
        entries = [
            entry if entry.clock_synced else msgspec.structs.replace(entry, time=entry.time + step_s, clock_synced=True)
            for entry in _entries(file.path)
        ]
        draft = file.path.with_suffix(".new")
        draft.unlink(missing_ok=True)
        _append(draft, msgspec.json.Encoder().encode_lines(entries))
        draft.replace(file.path)
        file.path.replace(self._file(file.number, file.start + step_s).path)


def _append(path: Path, data: bytes) -> int:
    """Returns the file's size, once the data is on the disk."""
    with path.open("ab") as stream:
        stream.write(data)
        stream.flush()
        os.fdatasync(stream.fileno())
        return stream.tell()
