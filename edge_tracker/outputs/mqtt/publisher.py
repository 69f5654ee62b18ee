"""The thread that talks to the broker, and connects again for ever."""

import logging
import random
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from edge_tracker.outputs.mqtt.commands import Command
from edge_tracker.outputs.mqtt.connection import Connection
from edge_tracker.outputs.mqtt.endpoint import BrokerError, Endpoint
from edge_tracker.outputs.mqtt.retention import Retention
from edge_tracker.outputs.mqtt.session import OFFLINE, Desk, Session
from edge_tracker.outputs.mqtt.topics import Topic
from edge_tracker.records.outbox import Outbox

BETWEEN_CONNECTS_S = 1.0  # whatever the hurry: some brokers allow a client no more
FIRST_RETRY_S, LONGEST_RETRY_S = 0.25, 4.0  # on top of that
STEADY_S = 10.0  # a connection that lasted this long starts the retries afresh
MOST_WAITING = 256  # messages that are not alerts; past this the oldest are dropped
WAKE_BYTES = 4096

log = logging.getLogger(__name__)


class Publisher:
    """No method but `close` waits for the network. The two callbacks are called in the publisher's thread."""

    def __init__(
        self,
        outbox: Outbox,
        endpoint: Endpoint | None,
        on_command: Callable[[Command], None],
        on_vehicle: Callable[[bytes], None],
    ) -> None:
        self.endpoint = endpoint
        self.connection_number = 0
        self._desk = Desk(outbox, on_command, on_vehicle, deque(maxlen=MOST_WAITING))
        self._retention = Retention.PRESUMED
        self._session: Session | None = None
        self._failure: str | None = None
        self._closing = threading.Event()
        self._hurry = threading.Event()
        self._woken, self._waker = socket.socketpair()
        self._woken.setblocking(False)
        self._waker.setblocking(False)
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return self._session is not None

    @property
    def fault(self) -> str | None:
        """Why messages are not getting through."""
        session = self._session
        if self.endpoint and self._desk.namesake.found:
            return f"{self.endpoint} keeps dropping us: another device has this device_id, or a topic is forbidden"
        return session.fault if session else self._failure if self.endpoint else None

    @property
    def unheard(self) -> str | None:
        """Says so while alerts wait for a subscriber."""
        session = self._session
        return session.unheard if session else None

    def switch(self, endpoint: Endpoint | None) -> None:
        """Use this broker from now on, or none. The connection is kept if nothing about it has changed."""
        if endpoint and not endpoint.same_session(self.endpoint):
            self._retention = Retention.PRESUMED
        self.endpoint = endpoint
        self.hurry()

    def hurry(self) -> None:
        """There is a fresh alert in the outbox: send it, or try to connect without waiting."""
        self.wake()
        self._hurry.set()

    def wake(self) -> None:
        """There is something new to send."""
        with suppress(OSError):  # full: the thread has been told already
            self._waker.send(b"!")

    def send(self, topic: Topic, payload: bytes) -> None:
        """Publish now, or never."""
        if self.connected:
            self._desk.messages.append((topic, payload))
            self.wake()

    def set_state(self, payload: bytes) -> None:
        """Publish this in place of any state that has not gone yet."""
        self._desk.state = (time.monotonic(), payload)
        self.wake()

    def close(self, timeout: float) -> None:
        """Send what is fresh, and say goodbye. A broker that does not answer in time is left to the will."""
        self._closing.set()
        self.hurry()
        self._thread.join(timeout)

    def _run(self) -> None:
        delay, closing = FIRST_RETRY_S, self._closing
        with self._woken, self._waker:
            while True:
                self._hurry.clear()
                began, endpoint = time.monotonic(), self.endpoint
                if closing.is_set():
                    return
                if endpoint is None:
                    self._hurry.wait()
                    continue
                ended_here = self._visit(endpoint)
                if time.monotonic() - began > STEADY_S:
                    delay = FIRST_RETRY_S
                else:
                    closing.wait(BETWEEN_CONNECTS_S)
                if not ended_here:
                    # The jitter keeps a fleet from returning to a restarted broker all at once.
                    self._hurry.wait(random.uniform(delay / 2, delay))
                    delay = min(2 * delay, LONGEST_RETRY_S)

    def _visit(self, endpoint: Endpoint) -> bool:
        """Serve one connection. Returns whether it was ended from this side."""
        try:
            with Connection(endpoint, str(endpoint.config.device_id), OFFLINE, self._retention.retain) as connection:
                self._retention = self._retention.after_login()
                if self._retention is not Retention.LAST_TRY:
                    self._serve(connection)
        except Exception as error:  # whatever a broker makes paho raise, the next alert still needs this thread
            self._failed(error)
            return False
        finally:
            self._session = None
            self._desk.messages.clear()
            self._desk.outbox.take_back()
        return True

    def _serve(self, connection: Connection) -> None:
        endpoint = connection.endpoint
        log.info("connected to %s%s", endpoint, "" if connection.retains else ", which allows no retained messages")
        self._failure = None
        self._desk.namesake.connected()
        self._session = session = Session(connection, self._desk, first=self.connection_number == 0)
        self.connection_number += 1
        while not self._closing.is_set() and endpoint.same_session(self.endpoint):
            connection.poll(self._woken, until=session.exchange())
            with suppress(BlockingIOError):
                self._woken.recv(WAKE_BYTES)
        session.part()

    def _failed(self, error: Exception) -> None:
        cause = error.cause if isinstance(error, BrokerError) else "unreachable"
        if self._session is None:
            self._retention = self._retention.after_refusal(cause)
        if cause == "dropped" and self._session:
            self._session.dropped()
            self._desk.namesake.dropped()
        else:
            self._desk.namesake.broker_away()
        if self._failure != str(error) and cause != "retain":
            log.error("%s", error, exc_info=not isinstance(error, BrokerError))
        self._failure = str(error)
