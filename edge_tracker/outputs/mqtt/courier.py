"""Getting one of the outbox's queues to a subscriber, and not merely to the broker."""

import logging
import math
import time
from functools import partial

from edge_tracker.outputs.mqtt.connection import Connection
from edge_tracker.outputs.mqtt.endpoint import BrokerError
from edge_tracker.outputs.mqtt.topics import ALERT, Topic
from edge_tracker.records.queue import Queue

KEEP_UNHEARD_S = 600.0
SHORTEST_WAIT_S = 1.0

log = logging.getLogger(__name__)


class Courier:
    """Each message is offered once on a connection, and those that reach nobody are set aside.

    The oldest of them is offered again at growing intervals. As soon as anything gets through, the rest follow.
    """

    def __init__(self, connection: Connection, topic: Topic, queue: Queue, longest_wait_s: float) -> None:
        self.trouble: BrokerError | None = None  # why messages are set aside, while any are
        self.due = math.inf
        self.in_flight: set[int] = set()
        self.answered = False
        self._connection, self._topic, self._queue, self._longest_wait_s = connection, topic, queue, longest_wait_s
        self._aside: dict[int, float] = {}  # by seq, since when

    def send(self, backlog: int) -> None:
        """Publish what is fresh, and up to `backlog` messages that have waited."""
        if self.trouble and time.monotonic() >= self.due:
            self._try_again(self.trouble)
        for seq, payload in self._queue.take(backlog):
            self.in_flight.add(seq)
            self._connection.deliver(self._topic, payload, partial(self._answered, seq))

    def _answered(self, seq: int, trouble: BrokerError | None) -> None:
        self.in_flight.discard(seq)
        self.answered = True
        if trouble is None:
            self._queue.settle(seq)
            self._queue.put_back(self._aside.keys() - self.in_flight)
            self._aside, self.trouble, self.due = {}, None, math.inf
        else:
            if self.trouble is None:
                level = logging.WARNING if self._topic is ALERT or trouble.cause != "unheard" else logging.DEBUG
                log.log(level, "%s", trouble)
                self.due = time.monotonic() + SHORTEST_WAIT_S
            self.trouble = trouble
            self._aside.setdefault(seq, time.monotonic())
        if trouble is None or trouble.cause == "unheard":
            self._queue.sign_receipt(seq)

    def _try_again(self, trouble: BrokerError) -> None:
        now = time.monotonic()
        # A broker that lets nothing be read back may well have delivered them, so they are not repeated to it.
        in_doubt = trouble.cause == "unconfirmed" and not self._connection.confirms
        if in_doubt or trouble.cause == "unheard":
            self._queue.give_up([seq for seq, since in self._aside.items() if now - since > KEEP_UNHEARD_S])
        self._aside = {seq: since for seq, since in self._aside.items() if seq in self._queue}
        if not self._aside:
            self.trouble, self.due = None, math.inf
            return
        oldest = min(self._aside)
        self.due = now + min(max(now - self._aside[oldest], SHORTEST_WAIT_S), self._longest_wait_s)
        if not in_doubt and oldest not in self.in_flight:
            self._queue.put_back([oldest])
