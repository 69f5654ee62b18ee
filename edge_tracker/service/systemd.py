"""Talking to systemd. Outside a unit, none of this does anything."""

import logging
import os
import sys
from collections.abc import Callable

log = logging.getLogger(__name__)


def log_to_journal() -> None:
    """If standard error is the journal, write to it directly, so that a record's extras become fields."""
    stream = os.environ.get("JOURNAL_STREAM")
    if stream is None:
        return
    stderr = os.fstat(sys.stderr.fileno())
    if stream != f"{stderr.st_dev}:{stderr.st_ino}":
        return
    try:
        from systemd.journal import JournalHandler
    except ImportError:
        return  # the lines still reach the journal
    handler = JournalHandler(SYSLOG_IDENTIFIER="edge-tracker")
    logging.basicConfig(handlers=[handler], format="%(message)s", level=logging.INFO, force=True)


class Notifier:
    """Readiness, the status line and the watchdog."""

    def __init__(self) -> None:
        self._notify: Callable[[str], object] | None = None
        self._status = ""
        if "NOTIFY_SOCKET" in os.environ:
            try:
                from systemd.daemon import notify
            except ImportError:
                log.error("systemd will not hear from this service: install python3-systemd")
            else:
                self._notify = notify

    def say(self, message: str) -> None:
        if self._notify:
            try:
                self._notify(message)
            except OSError as error:
                log.error("cannot notify systemd: %s", error.strerror)
                self._notify = None

    def progress(self, status: str) -> None:
        """Feed the watchdog. Only the frame loop calls this, so a loop that hangs gets the service restarted."""
        changed, self._status = status != self._status, status
        self.say(f"WATCHDOG=1\nSTATUS={' '.join(status.split())}" if changed else "WATCHDOG=1")
