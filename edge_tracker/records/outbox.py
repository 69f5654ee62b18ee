"""Alerts that the broker has not accepted yet, and the few facts that must outlive a restart.

Memory holds the truth and a thread copies it to disk, so neither the frame loop nor a fresh alert waits for the card.
"""

import logging
import threading
import time
from collections import deque
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec

from edge_tracker.records.payloads import Payload
from edge_tracker.records.store import Alert, Contents, Store, StoreError
from edge_tracker.rules.events import ALARM_ENDS, ALARM_STEPS

FRESH_S = 1.0  # an alert that cannot be sent within this is late
URGENCY = {"test": 0, **dict.fromkeys(ALARM_STEPS + ALARM_ENDS, 2)}
USUAL_URGENCY = 1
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
        self.limit = limit
        self.fault: str | None = None  # why alerts are held in memory only
        self._alerts: dict[int, Alert] = {}  # by seq, oldest first
        self._notes: dict[str, bytes] = {}
        self._fresh: deque[tuple[float, int, bytes]] = deque()  # when it turns late, seq, payload
        self._sent: set[int] = set()
        self._receipts: WeakValueDictionary[int, threading.Event] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._changed = threading.Event()
        self._urgent = threading.Event()
        self._closing = threading.Event()
        self._store = Store(Path(folder))
        self._adopted = False
        self._sync(write=False)
        self.dropped = self.note("dropped", int) or 0
        self._seq = self._reserved = max(self.note("seq", int) or 0, clock_seq())
        self._writer = threading.Thread(target=self._keep_saving, name="outbox", daemon=True)
        self._writer.start()

    def __len__(self) -> int:
        return len(self._alerts)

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
        """Keep an alert until the broker accepts it, which sets the receipt that is returned.

        Past the limit, the oldest of the least urgent goes.
        """
        urgency = URGENCY.get(str(payload["event_type"]), USUAL_URGENCY)
        alert = Alert(seq, urgency, msgspec.json.encode({**payload, "late": True}))
        now = time.monotonic()
        with self._lock:
            self._forget_stale(now)
            self._fresh.append((now + FRESH_S, seq, msgspec.json.encode(payload)))
            self._alerts[seq] = alert
            self._receipts[seq] = receipt = threading.Event()
            excess = len(self._alerts) - self.limit
            if excess > 0:
                for victim in sorted(self._alerts.values(), key=attrgetter("urgency"))[:excess]:
                    del self._alerts[victim.seq]
                self.dropped += excess
                self._notes["dropped"] = msgspec.json.encode(self.dropped)
        self._changed.set()
        return receipt

    def take(self, backlog: int) -> list[tuple[int, bytes]]:
        """What to send now, as (seq, payload): every fresh alert, then up to `backlog` late ones, oldest first."""
        with self._lock:
            self._forget_stale(time.monotonic())
            batch = [(seq, payload) for _, seq, payload in self._fresh]
            self._fresh.clear()
            self._sent.update(seq for seq, _ in batch)
            waiting = (alert for alert in self._alerts.values() if alert.seq not in self._sent)
            batch += [(alert.seq, alert.payload) for alert in islice(waiting, max(backlog, 0))]
            self._sent.update(seq for seq, _ in batch)
        return batch

    def settle(self, seq: int, accepted: bool) -> None:
        """The broker has answered. An alert that it refused goes back to the backlog."""
        with self._lock:
            self._sent.discard(seq)
            if accepted:
                self._alerts.pop(seq, None)
                self._changed.set()
                if receipt := self._receipts.get(seq):
                    receipt.set()

    def take_back(self) -> None:
        """The connection is gone, and whatever it had not settled is backlog again."""
        with self._lock:
            self._sent.clear()

    def save(self) -> None:
        """Have the changes so far written now, in one transaction, without waiting for more."""
        self._urgent.set()
        self._changed.set()

    def close(self, timeout: float) -> None:
        self._closing.set()
        self.save()
        self._writer.join(timeout)

    def _forget_stale(self, now: float) -> None:
        while self._fresh and self._fresh[0][0] < now:
            self._fresh.popleft()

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
                    contents = Contents(dict(self._alerts), dict(self._notes))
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
            self._alerts = found.alerts | self._alerts
            self._notes = found.notes | self._notes
        self._adopted = True
