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
from edge_tracker.outputs.mqtt.session import OFFLINE, Session, Waiting
from edge_tracker.outputs.mqtt.topics import Topic
from edge_tracker.records.outbox import Outbox

FIRST_RETRY_S = 0.25
LONGEST_RETRY_S = 5.0
STEADY_S = 10.0  # a connection that lasted this long starts the retries afresh
MOST_WAITING = 256  # messages that are not alerts; past this the oldest are dropped
WAKE_BYTES = 4096

log = logging.getLogger(__name__)


class Publisher:
    """No method but `close` waits for the network. `on_command` is called in the publisher's thread."""

    def __init__(self, outbox: Outbox, endpoint: Endpoint | None, on_command: Callable[[Command], None]) -> None:
        self.endpoint = endpoint
        self.connection_number = 0
        self._outbox = outbox
        self._on_command = on_command
        self._waiting = Waiting(deque(maxlen=MOST_WAITING))
        self._session: Session | None = None
        self._failure: str | None = None
        self._closing = False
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
        return session.fault if session else self._failure if self.endpoint else None

    def switch(self, endpoint: Endpoint | None) -> None:
        """Use this broker from now on, or none. The connection is kept if nothing about it has changed."""
        self.endpoint = endpoint
        self.hurry()

    def hurry(self) -> None:
        """There is a fresh alert in the outbox: send it, or try to connect without waiting."""
        self._wake()
        self._hurry.set()

    def send(self, topic: Topic, payload: bytes) -> None:
        """Publish now, or never."""
        if self.connected:
            self._waiting.messages.append((topic, payload))
            self._wake()

    def set_state(self, payload: bytes) -> None:
        """Publish this in place of any state that has not gone yet."""
        self._waiting.state = (time.monotonic(), payload)
        self._wake()

    def close(self, timeout: float) -> None:
        """Send what is fresh, and say goodbye. A broker that does not answer in time is left to the will."""
        self._closing = True
        self.hurry()
        self._thread.join(timeout)

    def _wake(self) -> None:
        with suppress(OSError):  # full: the thread has been told already
            self._waker.send(b"!")

    def _run(self) -> None:
        delay = FIRST_RETRY_S
        with self._woken, self._waker:
            while not self._closing:
                self._hurry.clear()
                began, endpoint = time.monotonic(), self.endpoint
                if endpoint is None:
                    if not self._closing:
                        self._hurry.wait()
                elif not self._visit(endpoint) and not self._closing:
                    if time.monotonic() - began > STEADY_S:
                        delay = FIRST_RETRY_S
                    # The jitter keeps a fleet from returning to a restarted broker all at once.
                    self._hurry.wait(random.uniform(delay / 2, delay))
                    delay = min(2 * delay, LONGEST_RETRY_S)

    def _visit(self, endpoint: Endpoint) -> bool:
        """Serve one connection. Returns whether it was ended from this side."""
        try:
            with Connection(endpoint, str(endpoint.config.device_id), will=OFFLINE) as connection:
                log.info("connected to %s", endpoint)
                self._failure = None
                self._session = session = Session(connection, self._outbox, self._waiting, self._on_command)
                self.connection_number += 1
                session.greet()
                while not self._closing and endpoint.same_session(self.endpoint):
                    session.exchange()
                    connection.poll(self._woken)
                    with suppress(BlockingIOError):
                        self._woken.recv(WAKE_BYTES)
                session.part()
        except Exception as error:  # whatever a broker makes paho raise, the next alert still needs this thread
            if self._failure != str(error):
                log.error("%s", error, exc_info=not isinstance(error, BrokerError))
            self._failure = str(error)
            return False
        finally:
            self._session = None
            self._waiting.messages.clear()
            self._outbox.take_back()
        return True
