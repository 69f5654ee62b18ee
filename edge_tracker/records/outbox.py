"""Messages that have not been delivered yet, and the few facts that must outlive a restart.

Memory holds the truth and a thread copies it to disk, so neither the frame loop nor a fresh alert waits for the card.
"""

import logging
import threading
import time
from pathlib import Path
from typing import TypeVar

import msgspec

from edge_tracker.records.payloads import Payload
from edge_tracker.records.queue import Queue
from edge_tracker.records.store import ALERTS, EVIDENCE, SUMMARIES, Contents, Row, Store, StoreError
from edge_tracker.rules.kinds import KINDS

MOST_EVIDENCE = 300  # about 2 MB
MOST_SUMMARIES = 3000  # a month's, and about 2 MB
SEQ_BLOCK = 10_000  # numbers reserved with one write
GATHER_S = 0.5  # changes wait this long for each other, unless `save` is called; a lost removal only repeats an alert
RETRY_S = 2.0
NS_PER_MS = 1_000_000

T = TypeVar("T")
log = logging.getLogger(__name__)


def clock_seq() -> int:
    """A floor for sequence numbers, so that they rise across restarts even when the file is lost."""
    return time.time_ns() // NS_PER_MS


class Outbox:
    """The frame loop adds, the publisher takes and settles. No method but `close` waits for the disk."""

    def __init__(self, folder: str, limit: int) -> None:
        self.fault: str | None = None  # why alerts are held in memory only
        self._notes: dict[str, bytes] = {}
        self._lock = threading.RLock()
        self._changed = threading.Event()
        self.alerts = Queue(limit, self._lock, self._changed.set)
        self.evidence = Queue(MOST_EVIDENCE, self._lock, self._changed.set)
        self.summaries = Queue(MOST_SUMMARIES, self._lock, self._changed.set)
        self._queues = {ALERTS: self.alerts, EVIDENCE: self.evidence, SUMMARIES: self.summaries}
        self._urgent = threading.Event()
        self._closing = threading.Event()
        self._store = Store(Path(folder))
        self._adopted = False
        self._sync(write=False)
        self.alerts.dropped = self.note("dropped", int) or 0
        self._seq = self._reserved = max(self.note("seq", int) or 0, clock_seq())
        self._row_number = max([clock_seq(), *self.evidence.rows, *self.summaries.rows])  # `seq` counts events alone
        self._writer = threading.Thread(target=self._keep_saving, name="outbox", daemon=True)
        self._writer.start()

    def __len__(self) -> int:
        return len(self.alerts)

    @property
    def disk_full(self) -> bool:
        """Whether alerts are being stored in the room that was reserved for them."""
        return self._store.disk_full

    def next_seq(self) -> int:
        self._seq += 1
        if self._seq > self._reserved - SEQ_BLOCK // 2:
            self._reserved = self._seq + SEQ_BLOCK
            self.set_note("seq", self._reserved)
        return self._seq

    def note(self, name: str, kind: type[T]) -> T | None:
        """A stored fact, unless it is missing or not of that kind."""
        try:
            return msgspec.json.decode(self._notes.get(name, b"null"), type=kind)
        except msgspec.ValidationError:
            return None

    def set_note(self, name: str, value: object) -> None:
        with self._lock:
            self._notes[name] = msgspec.json.encode(value)
        self._changed.set()

    def add(self, seq: int, payload: Payload) -> threading.Event:
        """Keep an alert until it is delivered. The receipt that is returned is set when the broker accepts it."""
        urgency = KINDS[str(payload["event_type"])].urgency
        row = Row(seq, urgency, msgspec.json.encode({**payload, "late": True}))
        with self._lock:
            dropped = self.alerts.dropped
            receipt = self.alerts.add(row, while_fresh=msgspec.json.encode(payload))
            if self.alerts.dropped != dropped:
                self.set_note("dropped", self.alerts.dropped)
        return receipt

    def finish(self, note: str, queue: Queue, payload: Payload) -> None:
        """Clear the note that held a draft, and queue the finished message, in one transaction."""
        with self._lock:
            self._row_number += 1
            queue.add(Row(self._row_number, 0, msgspec.json.encode(payload)))
            self.set_note(note, None)

    def take_back(self) -> None:
        """The connection is gone, and whatever it had not settled is backlog again."""
        for queue in self._queues.values():
            queue.put_back()

    def save(self) -> None:
        """Have the changes so far written now, in one transaction, without waiting for more."""
        self._urgent.set()
        self._changed.set()

    def close(self, timeout: float) -> None:
        self._closing.set()
        self.save()
        self._writer.join(timeout)

    def _keep_saving(self) -> None:
        last_time = False
        while not last_time:
            if self.fault:
                self._closing.wait(RETRY_S)
            else:
                self._changed.wait()
                self._urgent.wait(GATHER_S)
            self._changed.clear()
            self._urgent.clear()
            last_time = self._closing.is_set()
            self._sync(write=True)
        self._store.close()

    def _sync(self, write: bool) -> None:
        try:
            if not self._adopted:  # until the file has been read, writing would erase what an earlier run left
                self._adopt(self._store.read())
            if write:
                with self._lock:
                    contents = Contents(
                        {table: dict(queue.rows) for table, queue in self._queues.items()}, dict(self._notes)
                    )
                self._store.write(contents)
        except StoreError as error:
            if self.fault != str(error):
                log.error("%s; until it can be used, nothing outlives a restart", error)
            self.fault = str(error)
        else:
            if self.fault:
                log.info("the outbox is on disk again")
            self.fault = None

    def _adopt(self, found: Contents) -> None:
        with self._lock:
            for table, rows in found.tables.items():
                self._queues[table].rows = rows | self._queues[table].rows
            self._notes = found.notes | self._notes
        self._adopted = True
