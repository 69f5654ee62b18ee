"""What the daemon says on one connection, and in what order."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import msgspec

from edge_tracker.outputs.mqtt import commands, home_assistant, topics
from edge_tracker.outputs.mqtt.connection import Connection
from edge_tracker.outputs.mqtt.endpoint import BrokerError
from edge_tracker.records import payloads
from edge_tracker.records.outbox import Outbox

ONLINE = b"online"
OFFLINE = b"offline"
# Only a fresh alert may go past this many unanswered messages, so it finds room in paho's window of 20.
WINDOW = 8
DENIED_RETRY_S = 5.0
COMMANDS_PER_S = 20

log = logging.getLogger(__name__)


@dataclass
class Waiting:
    """What the frame loop has left to be sent, alerts aside."""

    messages: deque[tuple[topics.Topic, bytes]]
    state: tuple[float, bytes] | None = None  # when it was true, and its payload


class Session:
    def __init__(
        self, connection: Connection, outbox: Outbox, waiting: Waiting, on_command: Callable[[commands.Command], None]
    ) -> None:
        self._connection = connection
        self._config = connection.endpoint.config
        self._outbox = outbox
        self._waiting = waiting
        self._on_command = on_command
        self._denials: dict[str, str] = {}  # by topic
        self._state_sent: object = None
        self._backlog_after = 0.0
        self._commands_at = deque([-math.inf], maxlen=COMMANDS_PER_S)
        self._discovery = home_assistant.discovery(self._config) if self._config.mqtt.home_assistant else {}

    @property
    def fault(self) -> str | None:
        denials = dict(self._denials)
        return denials.get(topics.ALERT.name) or next(iter(denials.values()), None)

    def greet(self) -> None:
        if self._config.mqtt.commands:
            self._connection.subscribe(topics.COMMAND, partial(self._answered, topics.COMMAND))
        self._publish(topics.AVAILABILITY, ONLINE)
        if not self._connection.is_v5:
            # 3.1.1 has no expiry, so the only state that it may keep is one that a dead device makes no lie of.
            self._publish_unknown("not_retained")

    def exchange(self) -> None:
        """Send whatever is due, most urgent first, and hand on the commands that have come."""
        connection = self._connection
        # Half of the window is left to the rest, or a long backlog would hold `state` up.
        self._send_alerts(WINDOW // 2 - connection.unanswered if time.monotonic() > self._backlog_after else 0)
        self._hear()
        self._send_state()
        self._send_messages()
        while self._discovery and connection.unanswered < WINDOW:
            path, payload = self._discovery.popitem()
            delivery = home_assistant.DELIVERY
            connection.publish_at(path, delivery, payload, partial(self._answered, delivery))

    def part(self) -> None:
        """A clean disconnect sends no will, so say all that it would."""
        self._send_alerts(backlog=0)
        self._send_messages()
        self._publish_unknown("stopped")
        self._publish(topics.AVAILABILITY, OFFLINE)
        while self._connection.unanswered:
            self._connection.poll()

    def _send_alerts(self, backlog: int) -> None:
        for seq, payload in self._outbox.take(backlog):
            self._connection.publish(topics.ALERT, payload, partial(self._settle, seq))

    def _settle(self, seq: int, denial: BrokerError | None) -> None:
        self._answered(topics.ALERT, denial)
        self._outbox.settle(seq, accepted=denial is None)
        if denial:
            self._backlog_after = time.monotonic() + DENIED_RETRY_S

    def _send_state(self) -> None:
        state = self._waiting.state
        if state is None or state is self._state_sent or self._connection.unanswered >= WINDOW:
            return
        self._state_sent = state
        made_at, payload = state
        left_s = round(made_at + topics.state_lifetime_s(self._config) - time.monotonic())
        if left_s > 0:
            self._publish(topics.STATE._replace(retain=self._connection.is_v5), payload, left_s)

    def _send_messages(self) -> None:
        messages, connection = self._waiting.messages, self._connection
        while messages and connection.unanswered < WINDOW and not connection.congested:
            self._publish(*messages.popleft())

    def _hear(self) -> None:
        for message in self._connection.received:
            now = time.monotonic()
            if message.retain or not message.payload or now - self._commands_at[0] < 1:
                continue
            self._commands_at.append(now)
            parsed = commands.parse(message.payload)
            if isinstance(parsed, commands.Command):
                self._on_command(parsed)
            else:
                refusal = payloads.stamped(msgspec.structs.asdict(parsed), self._config.device_id)
                self._waiting.messages.append((topics.RESPONSE, msgspec.json.encode(refusal)))
        self._connection.received.clear()

    def _publish_unknown(self, reason: str) -> None:
        state = payloads.stamped(payloads.unknown_state_fields(reason), self._config.device_id)
        self._publish(topics.STATE, msgspec.json.encode(state))

    def _publish(self, topic: topics.Topic, payload: bytes, expiry_s: int = 0) -> None:
        self._connection.publish(topic, payload, partial(self._answered, topic), expiry_s)

    def _answered(self, topic: topics.Topic, denial: BrokerError | None) -> None:
        if denial is None:
            self._denials.pop(topic.name, None)
        elif topic.name not in self._denials:
            log.error("%s", denial)
            self._denials[topic.name] = str(denial)
