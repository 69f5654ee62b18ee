"""Taking commands from the broker: only those that were sent just now, and not too many."""

import math
import time
from collections import deque
from collections.abc import Callable

from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.commands import Command, Refusal, parse
from edge_tracker.outputs.mqtt.connection import Connection, OnAnswer
from edge_tracker.outputs.mqtt.on_demand import MQTTMessage

COMMANDS_PER_S = 20


class CommandListener:
    """A retained command is never obeyed.

    MQTT 3.1.1 shows the retain flag only on what it sends in answer to a subscription. So there each command is held
    while we subscribe again, to see whether the broker has kept it.
    """

    def __init__(
        self,
        connection: Connection,
        on_answer: OnAnswer,
        obey: Callable[[Command], None],
        refuse: Callable[[Refusal], None],
    ) -> None:
        self._connection, self._obey, self._refuse = connection, obey, refuse
        self._heard_at = deque([-math.inf], maxlen=COMMANDS_PER_S)
        self._held: list[bytes] = []
        self._checking = 0  # how many of those, from the oldest, the broker is being asked about
        self._retained = b""
        connection.subscribe(topics.COMMAND, self._hear, on_answer)

    def _hear(self, message: MQTTMessage) -> None:
        now, payload = time.monotonic(), bytes(message.payload)
        if message.retain:
            self._retained = payload
        elif now - self._heard_at[0] >= 1:
            self._heard_at.append(now)
            if self._connection.is_v5:
                self._pass_on(payload)
            else:
                self._held.append(payload)
                self._check()

    def _check(self) -> None:
        if self._held and not self._checking:
            self._checking, self._retained = len(self._held), b""
            self._connection.subscribe(topics.COMMAND, self._hear, lambda _: self._connection.round_trip(self._judge))

    def _judge(self, _: object) -> None:
        # A retained message replaces the one before it, and an empty one clears it: nothing up to there is trusted.
        suspects = max((count for count, held in enumerate(self._held, 1) if held == self._retained), default=0)
        for payload in self._held[suspects : self._checking]:
            self._pass_on(payload)
        del self._held[: max(suspects, self._checking)]
        self._checking = 0
        self._check()

    def _pass_on(self, payload: bytes) -> None:
        if payload:
            parsed = parse(payload)
            if isinstance(parsed, Command):
                self._obey(parsed)
            else:
                self._refuse(parsed)
