"""The messages that wait for one topic."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from operator import attrgetter
from weakref import WeakValueDictionary

from edge_tracker.records.store import Row

FRESH_S = 1.0  # an alert that cannot be sent within this is late


class Queue:
    """One thread adds, another takes. Past `limit`, the oldest of the least urgent goes."""

    def __init__(self, limit: int, lock: "threading.RLock", on_change: Callable[[], None]) -> None:
        self.limit = limit
        self.rows: dict[int, Row] = {}  # by seq, oldest first
        self.dropped = 0  # for want of room
        self.unheard = 0  # given up on
        self._lock, self._on_change = lock, on_change
        self._fresh: deque[tuple[float, int, bytes]] = deque()  # when it turns late, seq, payload
        self._taken: set[int] = set()
        self._receipts: WeakValueDictionary[int, threading.Event] = WeakValueDictionary()

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, seq: int) -> bool:
        return seq in self.rows

    def add(self, row: Row, while_fresh: bytes | None = None) -> threading.Event:
        """Keep a message, and return its receipt. `while_fresh` is what to send in its place if it can go at once."""
        with self._lock:
            self._forget_stale()
            if while_fresh:
                self._fresh.append((time.monotonic() + FRESH_S, row.seq, while_fresh))
            self.rows[row.seq] = row
            self._receipts[row.seq] = receipt = threading.Event()
            excess = len(self.rows) - self.limit
            if excess > 0:
                for victim in sorted(self.rows.values(), key=attrgetter("urgency"))[:excess]:
                    self.settle(victim.seq)
                self.dropped += excess
        self._on_change()
        return receipt

    def take(self, backlog: int) -> list[tuple[int, bytes]]:
        """What to send now, as (seq, payload): all that is fresh, then up to `backlog` others, oldest first."""
        with self._lock:
            if len(self.rows) == len(self._taken):
                return []
            self._forget_stale()
            batch = [(seq, payload) for _, seq, payload in self._fresh if seq in self.rows]
            self._fresh.clear()
            self._taken.update(seq for seq, _ in batch)
            waiting = (row for row in self.rows.values() if row.seq not in self._taken)
            batch += [(row.seq, row.payload) for row in islice(waiting, max(backlog, 0))]
            self._taken.update(seq for seq, _ in batch)
        return batch

    def put_back(self, seqs: Iterable[int] | None = None) -> None:
        """Let these be taken again, or all."""
        with self._lock:
            self._taken -= set(self._taken if seqs is None else seqs)

    def sign_receipt(self, seq: int) -> None:
        """The broker has accepted it."""
        if receipt := self._receipts.get(seq):
            receipt.set()

    def settle(self, seq: int) -> None:
        """It need be kept no longer."""
        with self._lock:
            self._taken.discard(seq)
            self.rows.pop(seq, None)
        self._on_change()

    def give_up(self, seqs: list[int]) -> None:
        for seq in seqs:
            self.settle(seq)
        self.unheard += len(seqs)

    def _forget_stale(self) -> None:
        now = time.monotonic()
        while self._fresh and self._fresh[0][0] < now:
            self._fresh.popleft()
