"""What the daemon says on one connection, and in what order."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial

import msgspec
from msgspec import Struct, field

from edge_tracker.outputs.mqtt import home_assistant, topics
from edge_tracker.outputs.mqtt.command_listener import CommandListener
from edge_tracker.outputs.mqtt.commands import Command, Refusal
from edge_tracker.outputs.mqtt.connection import Connection, OnAnswer, unless_retained
from edge_tracker.outputs.mqtt.courier import Courier
from edge_tracker.outputs.mqtt.endpoint import BrokerError
from edge_tracker.outputs.mqtt.namesake import Namesake
from edge_tracker.outputs.mqtt.on_demand import MQTTMessage
from edge_tracker.records import payloads
from edge_tracker.records.outbox import Outbox

ONLINE = b"online"
OFFLINE = b"offline"
# Only a fresh alert may go past this many unanswered messages, so it finds room in paho's window of 20.
WINDOW = 8
ALERT_RETRY_S = 5.0
REPORT_RETRY_S = 60.0
LAST_REPORTS = 2  # of each kind, that go out while stopping
# Some brokers answer a message that they forbid, or find too large, by hanging up. Alerts must not share that fate.
REST_S = (10.0, 60.0, 600.0, 3600.0)  # for a topic, after each such time in a row
ANNOUNCE_S = 30.0  # between repeats of what a broker that retains nothing would have kept

log = logging.getLogger(__name__)


class Desk(Struct):
    """What passes between the frame loop and each connection in turn."""

    outbox: Outbox
    on_command: Callable[[Command], None]
    on_vehicle: Callable[[bytes], None]
    messages: deque[tuple[topics.Topic, bytes]]  # to be sent now or never
    state: tuple[float, bytes] | None = None  # when it was true, and its payload
    namesake: Namesake = field(default_factory=Namesake)
    rests: dict[topics.Topic, tuple[int, float]] = field(default_factory=dict)  # how many in a row, and until when


class Session:
    def __init__(self, connection: Connection, desk: Desk, first: bool) -> None:
        """`first` is whether this run has had no connection before."""
        self._connection, self._desk = connection, desk
        self._config = config = connection.endpoint.config
        self._alerts = Courier(connection, topics.ALERT, desk.outbox.alerts, ALERT_RETRY_S)
        self._reports = {
            topic: Courier(connection, topic, queue, REPORT_RETRY_S)
            for topic, queue, wanted in (
                (topics.SUMMARY, desk.outbox.summaries, config.mqtt.summaries),
                (topics.EVIDENCE, desk.outbox.evidence, config.mqtt.evidence),
            )
            if wanted
        }
        self._denials: dict[str, str] = {}  # by topic
        self._state_sent: object = None
        self._discovery: dict[str, bytes] = {}
        self._announce_at = 0.0
        self._confirm_at = math.inf
        self._looking = first
        if first:
            connection.subscribe(topics.STATE._replace(qos=0), self._see_state, self._stop_looking)
        if config.mqtt.commands:
            CommandListener(connection, self._on_answer(topics.COMMAND), desk.on_command, self._refuse)
        if config.vehicle.source == "mqtt":
            connection.subscribe(topics.VEHICLE, unless_retained(desk.on_vehicle), self._on_answer(topics.VEHICLE))
        self._announce()
        if not connection.is_v5:
            # 3.1.1 has no expiry, so the only state that it may keep is one that a dead device makes no lie of.
            self._publish(topics.STATE, self._unknown("not_retained"))

    @property
    def fault(self) -> str | None:
        troubles = [courier.trouble for courier in (self._alerts, *self._reports.values())]
        faults = [str(trouble) for trouble in troubles if trouble and trouble.cause != "unheard"]
        faults += [
            f"{self._connection.endpoint} hangs up on `{topic.name}`: check its access rules and its limit of size"
            for topic, (times, _) in dict(self._desk.rests).items()
            if times > 1 and topic in self._reports
        ]
        return next(iter([*faults, *dict(self._denials).values()]), None)

    @property
    def unheard(self) -> str | None:
        trouble = self._alerts.trouble
        return str(trouble) if trouble and trouble.cause == "unheard" else None

    def exchange(self) -> float:
        """Send whatever is due, most urgent first. Returns when to come back, if nothing happens before."""
        connection = self._connection
        # Half of the window is left to the rest, or a long backlog would hold `state` up.
        self._alerts.send(WINDOW // 2 - connection.unanswered)
        state_due = self._send_state()
        self._send_messages()
        now = time.monotonic()
        if now >= self._announce_at:
            self._announce()
        elif now >= self._confirm_at:
            self._say_online()
        while self._discovery and connection.unanswered < WINDOW:
            path, payload = self._discovery.popitem()
            connection.publish_at(path, home_assistant.DELIVERY, payload, self._on_answer(home_assistant.DELIVERY))
        reports_due = self._send_reports(lambda: int(not connection.unanswered and not connection.congested))
        return min(self._alerts.due, state_due, reports_due, self._announce_at, self._confirm_at)

    def dropped(self) -> None:
        """The broker has ended this connection."""
        for topic, courier in self._reports.items():
            if courier.in_flight:
                times = self._desk.rests.get(topic, (0, 0.0))[0]
                self._desk.rests[topic] = times + 1, time.monotonic() + REST_S[min(times, len(REST_S) - 1)]

    def part(self) -> None:
        """A clean disconnect sends no will, so say all that it would."""
        self._alerts.send(backlog=0)
        self._send_messages()
        self._publish(topics.STATE, self._unknown("stopped"))
        self._publish(topics.AVAILABILITY, OFFLINE)
        self._send_reports(lambda: LAST_REPORTS)
        while self._connection.unanswered:
            self._connection.poll()

    def _announce(self) -> None:
        self._say_online()
        if self._config.mqtt.home_assistant:
            self._discovery = home_assistant.discovery(self._config)
        self._announce_at = math.inf if self._connection.retains else time.monotonic() + ANNOUNCE_S

    def _say_online(self) -> None:
        """On 3.1.1 this is also the harmless way to learn whether anything can be read back."""
        self._confirm_at = math.inf
        if self._connection.confirms:
            self._publish(topics.AVAILABILITY, ONLINE)
        else:
            self._connection.deliver(topics.AVAILABILITY, ONLINE, self._read_back)

    def _read_back(self, doubt: BrokerError | None) -> None:
        self._answered(topics.AVAILABILITY, doubt)
        if doubt:
            self._confirm_at = time.monotonic() + ALERT_RETRY_S

    def _see_state(self, message: MQTTMessage) -> None:
        if message.retain and b'"stopped"' not in message.payload:
            self._desk.namesake.displaced()

    def _stop_looking(self, _: object) -> None:
        self._connection.unsubscribe(topics.STATE, lambda _: setattr(self, "_looking", False))

    def _send_state(self) -> float:
        """Returns when a state that has to wait may go."""
        state, namesake = self._desk.state, self._desk.namesake
        if state is None or state is self._state_sent or self._connection.unanswered >= WINDOW:
            return math.inf
        made_at, payload = state
        now = time.monotonic()
        # On a topic that two devices share, only an alarm is true of whichever of them the reader has in mind.
        in_doubt = self._looking or namesake.found or now < namesake.suspected_until
        if in_doubt and msgspec.json.decode(payload)["level"] != "asleep":
            if not namesake.found:
                return math.inf if self._looking else namesake.suspected_until
            payload = self._unknown("shared_device_id")
        self._state_sent = state
        left_s = round(made_at + topics.state_lifetime_s(self._config) - now)
        if left_s > 0:
            self._publish(topics.STATE._replace(retain=self._connection.is_v5), payload, left_s)
        return math.inf

    def _send_reports(self, room: Callable[[], int]) -> float:
        """Evidence and summaries, which go one at a time, when nothing else is on its way. Returns when more is due."""
        due, rests = math.inf, self._desk.rests
        for topic, courier in self._reports.items():
            if courier.answered:
                rests.pop(topic, None)
            if topic in rests and time.monotonic() < rests[topic][1]:
                due = min(due, rests[topic][1])
            else:
                courier.send(room())
                due = min(due, courier.due)
        return due

    def _send_messages(self) -> None:
        messages, connection = self._desk.messages, self._connection
        while messages and connection.unanswered < WINDOW and not connection.congested:
            self._publish(*messages.popleft())

    def _refuse(self, refusal: Refusal) -> None:
        response = payloads.stamped(msgspec.structs.asdict(refusal), self._config.device_id)
        self._desk.messages.append((topics.RESPONSE, msgspec.json.encode(response)))

    def _unknown(self, reason: str) -> bytes:
        return msgspec.json.encode(payloads.stamped(payloads.unknown_state_fields(reason), self._config.device_id))

    def _publish(self, topic: topics.Topic, payload: bytes, expiry_s: int = 0) -> None:
        self._connection.publish(topic, payload, self._on_answer(topic), expiry_s)

    def _on_answer(self, topic: topics.Topic) -> OnAnswer:
        return partial(self._answered, topic)

    def _answered(self, topic: topics.Topic, denial: BrokerError | None) -> None:
        if denial is None:
            self._denials.pop(topic.name, None)
        elif topic.name not in self._denials:
            log.error("%s", denial)
            self._denials[topic.name] = str(denial)
