"""The outbox's file: SQLite, laid out as docs/service.md describes."""

import fcntl
import logging
import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import msgspec

FILE_NAME = "outbox.sqlite3"
VERSION = 1
TABLES = f"""
    BEGIN;
    CREATE TABLE alerts (seq INTEGER PRIMARY KEY, urgency INTEGER NOT NULL, payload BLOB NOT NULL);
    CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
PRIMARY_CODE = 0xFF  # the part of an extended result code that names its kind
BUSY_TIMEOUT_S = 0.2
PRIVATE_FOLDER = 0o700

log = logging.getLogger(__name__)


class StoreError(Exception):
    """The file cannot be used just now."""


class Alert(NamedTuple):
    """A row. The payload is ready to send, and says `late`."""

    seq: int
    urgency: int
    payload: bytes


class Contents(NamedTuple):
    alerts: dict[int, Alert]
    notes: dict[str, bytes]  # JSON


class Store:
    """Makes the file hold what it is shown. After any failure, the next call starts from the file as it then is."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._held = ExitStack()
        self._database: sqlite3.Connection | None = None
        self._stored = Contents({}, {})

    def read(self) -> Contents:
        """Open the file. Of a damaged one, whatever can still be read."""
        found = Contents({}, {})
        try:
            self._open(found)
        except (sqlite3.Error, OSError) as error:
            self._fail(error, forgive_damage=True)
        return found

    def write(self, wanted: Contents) -> None:
        """One transaction, holding only the differences."""
        try:
            database = self._database or self._open(Contents({}, {}))
            alerts, notes = self._stored
            with database:
                gone = [(seq,) for seq in alerts.keys() - wanted.alerts.keys()]
                database.executemany("DELETE FROM alerts WHERE seq = ?", gone)
                new = [wanted.alerts[seq] for seq in sorted(wanted.alerts.keys() - alerts.keys())]
                database.executemany("REPLACE INTO alerts VALUES (?, ?, ?)", new)
                database.executemany("REPLACE INTO notes VALUES (?, ?)", wanted.notes.items() - notes.items())
            self._stored = wanted
        except (sqlite3.Error, OSError) as error:
            self._fail(error, forgive_damage=False)

    def close(self) -> None:
        self._held.close()
        self._database = None

    def _open(self, found: Contents) -> sqlite3.Connection:
        self.close()
        self._lock_folder()
        database = sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, check_same_thread=False)
        self._held.enter_context(closing(database))
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise OSError(f"a newer edge-tracker wrote it (format {version})")
        # A rollback journal, unlike a write-ahead log, leaves the backlog readable on a full or read-only disk.
        database.executescript("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL; PRAGMA cache_size = 64;")
        if version < VERSION:
            database.executescript(TABLES)
        for name, value in database.execute("SELECT name, CAST(value AS BLOB) FROM notes"):
            if _is_json(value):
                found.notes[name] = value
        for row in database.execute("SELECT seq, CAST(urgency AS INTEGER), CAST(payload AS BLOB) FROM alerts"):
            if _is_json(row[-1]):
                found.alerts[row[0]] = Alert(*row)
        self._database, self._stored = database, Contents(dict(found.alerts), dict(found.notes))
        return database

    def _lock_folder(self) -> None:
        self.path.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        folder = os.open(self.path.parent, os.O_RDONLY)
        self._held.callback(os.close, folder)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise OSError("another edge-tracker is using this state_dir") from error

    def _fail(self, error: Exception, forgive_damage: bool) -> None:
        self.close()
        if getattr(error, "sqlite_errorcode", 0) & PRIMARY_CODE in DAMAGE:
            try:
                aside = self.path.replace(self.path.with_suffix(".damaged"))
                log.error("the outbox is damaged (%s): moved it to %s", error, aside)
            except OSError as stuck:
                error = stuck
            if forgive_damage:
                return
        raise StoreError(f"cannot use {self.path}: {getattr(error, 'strerror', None) or error}") from error


def _is_json(value: bytes | None) -> bool:
    try:
        msgspec.json.decode(value or b"")
    except ValueError:
        return False
    return True
