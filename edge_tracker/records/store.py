"""The outbox's file: SQLite, laid out as docs/storage.md describes."""

import fcntl
import logging
import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import msgspec

FILE_NAME = "outbox.sqlite3"
FORMAT = 2
# `user_version` names the oldest format whose readers can use the file. Format 2 only adds, so upgrades can be undone.
READABLE_BY = 1
ROWS = "(seq INTEGER PRIMARY KEY, urgency INTEGER NOT NULL, payload BLOB NOT NULL)"
FORMAT_1 = f"""
    BEGIN;
    CREATE TABLE alerts {ROWS};
    CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
    PRAGMA user_version = {READABLE_BY};
    COMMIT;
"""
TO_FORMAT_2 = f"""
    BEGIN;
    CREATE TABLE evidence {ROWS};
    CREATE TABLE summaries {ROWS};
    REPLACE INTO notes VALUES ('format', CAST('2' AS BLOB));
    COMMIT;
"""
ALERTS, EVIDENCE, SUMMARIES = TABLES = ("alerts", "evidence", "summaries")
# Failures of the disk or of its sharing. SQLite's every other complaint is about what the file holds.
NOT_DAMAGE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN),
)
FAILURES = (sqlite3.Error, OSError, UnicodeDecodeError)  # the last when SQLite's complaint quotes garbled bytes
PRIMARY_CODE = 0xFF  # the part of an extended result code that names its kind
BUSY_TIMEOUT_S = 0.2
PRIVATE_FOLDER = 0o700
RESERVE_BYTES = 512 * 1024  # held free in the file, and as much in its journal, for alerts on a disk that has filled up
# `secure_delete` makes SQLite write the pages that it frees, where it would otherwise leave a hole in the file.
# A blob at the end of a plain table's row is written without ever being built in memory.
FREE_PAGES = f"""
    PRAGMA secure_delete = ON;
    BEGIN;
    CREATE TABLE reserve (zeros BLOB);
    INSERT INTO reserve VALUES (zeroblob({RESERVE_BYTES}));
    DROP TABLE reserve;
    COMMIT;
    PRAGMA secure_delete = FAST;
"""

log = logging.getLogger(__name__)


class StoreError(Exception):
    """The file cannot be used just now."""


class Row(NamedTuple):
    """A message, ready to send. An alert's payload says `late`."""

    seq: int
    urgency: int
    payload: bytes


class Contents(NamedTuple):
    tables: dict[str, dict[int, Row]]  # rows by seq
    notes: dict[str, bytes]  # JSON


class Store:
    """Makes the file hold what it is shown. After any failure, the next call starts from the file as it then is."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.disk_full = False
        self._held = ExitStack()
        self._database: sqlite3.Connection | None = None
        self._stored = Contents({}, {})

    def read(self) -> Contents:
        """Open the file. Of a damaged one, whatever can still be read."""
        found = Contents({}, {})
        try:
            self._open(found)
        except FAILURES as error:
            self._recover(error)
        return found

    def write(self, wanted: Contents) -> None:
        """One transaction, holding only the differences."""
        for _ in ("this file", "a new one, if this is damaged"):
            try:
                return self._write(wanted)
            except FAILURES as error:
                self._recover(error)
        raise StoreError(f"cannot use {self.path}: even a new file is damaged")

    def close(self) -> None:
        self._held.close()
        self._database = None

    def _write(self, wanted: Contents) -> None:
        database = self._database or self._open(Contents({}, {}))
        disk = os.statvfs(self.path)
        self.disk_full = disk.f_bavail * disk.f_frsize < 2 * RESERVE_BYTES
        tables, notes = self._stored
        if not self.disk_full and EVIDENCE not in tables:
            database.executescript(TO_FORMAT_2)
            tables |= {EVIDENCE: {}, SUMMARIES: {}}
        written = {}
        with database:
            for table, stored in tables.items():
                rows = wanted.tables[table]
                if self.disk_full and table != ALERTS:  # the reserve is for alerts alone
                    rows = {seq: row for seq, row in rows.items() if seq in stored}
                database.executemany(f"DELETE FROM {table} WHERE seq = ?", [(seq,) for seq in stored.keys() - rows])
                new = [rows[seq] for seq in sorted(rows.keys() - stored)]
                database.executemany(f"REPLACE INTO {table} VALUES (?, ?, ?)", new)
                written[table] = rows
            database.executemany("REPLACE INTO notes VALUES (?, ?)", wanted.notes.items() - notes.items())
        self._stored = Contents(written, wanted.notes)
        if not self.disk_full:
            self._reserve(database)

    def _reserve(self, database: sqlite3.Connection) -> None:
        """Top up the room that is held for alerts."""
        with self.path.with_name(f"{FILE_NAME}-journal").open("ab") as journal:
            if journal.tell() < RESERVE_BYTES:
                os.posix_fallocate(journal.fileno(), 0, RESERVE_BYTES)
        (free,) = database.execute(
            "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
        ).fetchone()
        if free < RESERVE_BYTES / 2:
            database.executescript(FREE_PAGES)

    def _open(self, found: Contents) -> sqlite3.Connection:
        self.close()
        self._lock_folder()
        database = sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, check_same_thread=False)
        self._held.enter_context(closing(database))
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > READABLE_BY:
            raise OSError(f"a newer edge-tracker wrote it (format {version})")
        # A rollback journal, unlike a write-ahead log, leaves the backlog readable on a full or read-only disk.
        # One that persists keeps its room on the disk.
        database.executescript("PRAGMA journal_mode = PERSIST; PRAGMA synchronous = FULL; PRAGMA cache_size = 64;")
        if not version:
            database.executescript(FORMAT_1)
        for name, value in database.execute("SELECT name, CAST(value AS BLOB) FROM notes"):
            if _is_json(value):
                found.notes[name] = value
        present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        for table in TABLES if EVIDENCE in present else [ALERTS]:
            rows = found.tables[table] = {}
            for row in map(Row._make, database.execute(f"SELECT seq, urgency, CAST(payload AS BLOB) FROM {table}")):
                if isinstance(row.seq, int) and isinstance(row.urgency, int) and _is_json(row.payload):
                    rows[row.seq] = row
        tables = {table: dict(rows) for table, rows in found.tables.items()}
        self._database, self._stored = database, Contents(tables, dict(found.notes))
        return database

    def _lock_folder(self) -> None:
        self.path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        folder = os.open(self.path.parent, os.O_RDONLY)
        self._held.callback(os.close, folder)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise OSError("another edge-tracker is using this state_dir") from error

    def _recover(self, error: Exception) -> None:
        """Move a damaged file out of the way. Any other failure is the caller's."""
        self.close()
        try:
            if isinstance(error, OSError) or getattr(error, "sqlite_errorcode", 0) & PRIMARY_CODE in NOT_DAMAGE:
                raise error
            aside = self.path.replace(self.path.with_suffix(".damaged"))
        except FAILURES as cause:
            raise StoreError(f"cannot use {self.path}: {getattr(cause, 'strerror', None) or cause}") from cause
        log.error("the outbox is damaged (%s): moved it to %s", error, aside)


def _is_json(value: bytes | None) -> bool:
    try:
        msgspec.json.decode(value or b"")
    except ValueError:
        return False
    return True
