"""Writing the history without holding the frame loop up."""

import logging
import threading
from collections import deque

from edge_tracker.config import history as settings
from edge_tracker.records.entries import Alarm, Span
from edge_tracker.records.history_files import HistoryFiles

MOST_PENDING = 200  # entries held in memory while the disk fails

log = logging.getLogger(__name__)


class History:
    """A thread does the writing, so that no method but `flush` and `close` waits for the disk."""

    def __init__(self, state_dir: str, bounds: settings.History) -> None:
        self.fault: str | None = None
        self._files = HistoryFiles(state_dir)
        self._bounds = bounds
        self._pending: deque[Span | Alarm] = deque(maxlen=MOST_PENDING)
        self._writing = threading.Lock()
        self._wanted = threading.Event()
        self._closing = False
        self._writer = threading.Thread(target=self._keep_writing, name="history", daemon=True)
        self._writer.start()

    def reconfigure(self, bounds: settings.History) -> None:
        """They apply from the next entry."""
        self._bounds = bounds

    def add(self, entry: Span | Alarm) -> None:
        self._pending.append(entry)
        self._wanted.set()

    def flush(self) -> None:
        with self._writing:
            while self._pending:
                entry = self._pending.popleft()
                try:
                    self._files.append(entry, self._bounds)
                except OSError as error:
                    self._pending.appendleft(entry)
                    self._fail(f"cannot write the history in {self._files.folder}: {error.strerror}")
                    return
                self.fault = None

    def close(self, timeout: float) -> None:
        self._closing = True
        self._wanted.set()
        self._writer.join(timeout)

    def _keep_writing(self) -> None:
        last_time = False
        while not last_time:
            self._wanted.wait()
            self._wanted.clear()
            last_time = self._closing
            self.flush()

    def _fail(self, fault: str) -> None:
        if fault != self.fault:
            log.error("%s", fault)
        self.fault = fault
