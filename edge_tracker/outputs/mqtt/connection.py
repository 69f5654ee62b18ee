"""One connection to the broker, driven by the thread that owns it.

paho's own thread and reconnection are not used: they hold messages across an outage, and then send them as if new.
Whatever this connection has not delivered dies with it, and the outbox decides what to send on the next.
"""

import math
import select
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Self

from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.endpoint import BrokerError, Endpoint
from edge_tracker.outputs.mqtt.on_demand import Client, MQTTMessage, ssl
from edge_tracker.outputs.mqtt.topics import Topic

LARGEST_PACKET = 16_384  # bytes; an MQTT 5 broker drops anything larger instead of sending it here
POLLS_PER_KEEPALIVE = 4
ECHO_S = 2.0  # that a message may take to come back, once the broker has answered it
MS_PER_S = 1000
RESET_ON_CLOSE = struct.pack("ii", 1, 0)  # SO_LINGER: on, for no time

OnAnswer = Callable[[BrokerError | None], None]
OnMessage = Callable[[MQTTMessage], None]


def unless_retained(on_payload: Callable[[bytes], None]) -> OnMessage:
    return lambda message: None if message.retain else on_payload(bytes(message.payload))


class _Unanswered(NamedTuple):
    sent_at: float
    verb: str
    path: str
    on_answer: OnAnswer | None
    needs_subscriber: bool = False


class Connection:
    """Entering logs in. Any method raises `BrokerError` when the connection fails."""

    def __init__(self, endpoint: Endpoint, client_id: str, will: bytes | None = None, retain: bool = True) -> None:
        mqtt = endpoint.config.mqtt
        self.endpoint = endpoint
        self.is_v5 = mqtt.protocol == "5"
        self.retains = retain
        self.confirms = self.is_v5  # whether the broker is known to show what becomes of a message
        self._listeners: dict[str, OnMessage] = {}  # by path
        self._echoes: dict[tuple[str, bytes], OnAnswer] = {}  # awaited, by path and payload
        self._echoes_due: dict[tuple[str, bytes], float] = {}
        self._unanswered: dict[int, _Unanswered] = {}
        self._login: ReasonCode | None = None
        self._ended: ReasonCode | None = None
        version = MQTTProtocolVersion.MQTTv5 if self.is_v5 else MQTTProtocolVersion.MQTTv311
        self._client = Client(CallbackAPIVersion.VERSION2, client_id, protocol=version, reconnect_on_failure=False)
        if mqtt.username is not None:
            self._client.username_pw_set(mqtt.username, endpoint.password)  # type: ignore[arg-type]
        if endpoint.tls:
            self._client.tls_set_context(endpoint.tls)
        if will:
            self._client.will_set(topics.path(endpoint.config, topics.AVAILABILITY), will, qos=1, retain=retain)
        self._client.on_connect = self._on_connect
        self._client.on_disconnect = self._on_disconnect
        self._client.on_publish = lambda _client, _data, mid, code, _properties: self._answered(mid, code)
        self._client.on_subscribe = lambda _client, _data, mid, codes, _properties: self._answered(mid, codes[0])
        self._client.on_unsubscribe = lambda _client, _data, mid, _codes, _properties: self._answered(mid, None)
        self._client.on_message = self._on_message

    def __enter__(self) -> Self:
        self._socket = self._dial()
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while self._login is None:  # paho gives up after the keepalive
                self.poll()
        except BaseException:
            self._socket.close()
            raise
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is None:
            self._client.disconnect()
        else:
            # Bytes still in the kernel would otherwise reach the broker when the network is back, as if new.
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
        self._socket.close()

    @property
    def unanswered(self) -> int:
        """How many QoS 1 messages and subscriptions the broker has yet to answer."""
        return len(self._unanswered)

    @property
    def congested(self) -> bool:
        return self._client.want_write()

    def publish(self, topic: Topic, payload: bytes, on_answer: OnAnswer | None = None, expiry_s: int = 0) -> None:
        """Publish on one of the device's topics. `on_answer` is given None if the broker accepts it."""
        self.publish_at(self._path(topic), topic, payload, on_answer, expiry_s)

    def publish_at(
        self, path: str, delivery: Topic, payload: bytes, on_answer: OnAnswer | None = None, expiry_s: int = 0
    ) -> None:
        properties = None
        if expiry_s and self.is_v5:
            properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            properties.MessageExpiryInterval = expiry_s
        sent = self._client.publish(path, payload, delivery.qos, delivery.retain and self.retains, properties)
        if delivery.qos:
            self._expect(sent.mid, "publishing", path, on_answer)

    def deliver(self, topic: Topic, payload: bytes, on_answer: OnAnswer) -> None:
        """Publish, and give `on_answer` None only on the best proof of delivery that the protocol has.

        MQTT 5 says whether anyone subscribes. 3.1.1 does not even own up to a denial, so there it is read back.
        """
        path = self._path(topic)
        if self.is_v5:
            self._expect(
                self._client.publish(path, payload, topic.qos).mid, "publishing", path, on_answer, needs_subscriber=True
            )
            return
        if path not in self._listeners:
            self.subscribe(topic._replace(qos=0), self._on_echo)
        self._echoes[path, payload] = on_answer
        self.publish(topic, payload, lambda _: self._await_echo((path, payload)))

    def subscribe(self, topic: Topic, on_message: OnMessage, on_answer: OnAnswer | None = None) -> None:
        path = self._path(topic)
        self._listeners[path] = on_message
        # Without this option, a retained message that is published while we listen arrives looking ordinary.
        options = SubscribeOptions(topic.qos, retainAsPublished=True) if self.is_v5 else None
        _, mid = self._client.subscribe(path, 0 if options else topic.qos, options)
        self._expect(mid, "subscribing", path, on_answer)

    def unsubscribe(self, topic: Topic, on_answer: OnAnswer) -> None:
        path = self._path(topic)
        _, mid = self._client.unsubscribe(path)
        self._expect(mid, "unsubscribing", path, on_answer)

    def round_trip(self, on_answer: OnAnswer) -> None:
        """Answers once all that the broker has sent so far is here."""
        self.unsubscribe(topics.RESPONSE, on_answer)  # never subscribed to, so this changes nothing

    def poll(self, wake: socket.socket | None = None, until: float = math.inf) -> None:
        """Move bytes both ways. Waits for the broker, for `wake` to become readable, or `until` a monotonic time."""
        self._check()
        if not (self.endpoint.tls and isinstance(self._socket, ssl.SSLSocket) and self._socket.pending()):
            waiting = select.poll()
            waiting.register(self._socket, select.POLLIN | (select.POLLOUT if self.congested else 0))
            if wake:
                waiting.register(wake, select.POLLIN)
            left_s = min([until, *self._echoes_due.values()]) - time.monotonic()
            waiting.poll(MS_PER_S * max(min(left_s, self._client.keepalive / POLLS_PER_KEEPALIVE), 0))
        self._client.loop_read()
        if self.congested:
            self._client.loop_write()
        self._check()
        self._client.loop_misc()
        if self._echoes_due:
            self._miss_echoes()

    def _path(self, topic: Topic) -> str:
        return topics.path(self.endpoint.config, topic)

    def _expect(
        self, mid: int | None, verb: str, path: str, on_answer: OnAnswer | None, needs_subscriber: bool = False
    ) -> None:
        if mid is not None:  # else the connection has gone, as the next poll will say
            self._unanswered[mid] = _Unanswered(time.monotonic(), verb, path, on_answer, needs_subscriber)

    def _await_echo(self, echo: tuple[str, bytes]) -> None:
        if echo in self._echoes:
            self._echoes_due[echo] = time.monotonic() + ECHO_S

    def _on_echo(self, message: MQTTMessage) -> None:
        echo = message.topic, bytes(message.payload)
        if not message.retain and (on_answer := self._echoes.pop(echo, None)):
            self._echoes_due.pop(echo, None)
            self.confirms = True
            on_answer(None)

    def _miss_echoes(self) -> None:
        now = time.monotonic()
        for echo in [echo for echo, due in self._echoes_due.items() if due <= now]:
            del self._echoes_due[echo]
            doubt = (
                f"delivery cannot be confirmed: {self.endpoint} did not send {echo[0]} back, so it denies publishing "
                "or reading there. MQTT 3.1.1 does not say which: allow both, or use mqtt.protocol 5"
            )
            self._echoes.pop(echo)(BrokerError("unconfirmed", doubt))

    def _dial(self) -> socket.socket:
        endpoint, properties = self.endpoint, None
        keepalive = endpoint.config.mqtt.keepalive_s
        try:
            if self.is_v5:
                properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
                properties.MaximumPacketSize = LARGEST_PACKET
            self._client.connect(endpoint.host, endpoint.port, keepalive, properties=properties)
        except ssl.SSLCertVerificationError as error:
            remedy = "check mqtt.ca_file, mqtt.host and the clock"
            message = f"the certificate of {endpoint} is not trusted ({error.verify_message}): {remedy}"
            raise BrokerError("certificate", message) from error
        except (ssl.SSLError, ConnectionResetError) as error:
            raise self._hung_up() from error
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise BrokerError("unreachable", f"cannot reach {endpoint}: {why}") from error
        opened = self._client.socket()
        if not isinstance(opened, socket.socket):
            raise self._hung_up()
        return opened

    def _check(self) -> None:
        endpoint = self.endpoint
        if self._login is not None and self._login.is_failure:
            raise self._refused(self._login)
        oldest = next(iter(self._unanswered.values()), None)
        overdue = oldest is not None and time.monotonic() - oldest.sent_at > endpoint.config.mqtt.keepalive_s
        if overdue or self._ended == "Keep alive timeout":
            raise BrokerError("unreachable", f"{endpoint} does not answer")
        if self._client.socket() is not None:
            return
        if self._login is None:
            raise self._hung_up()
        causes = "it stopped, it forbids a topic, or another device has this device_id"
        raise BrokerError("dropped", f"{endpoint} ended the connection: {causes}")

    def _refused(self, code: ReasonCode) -> BrokerError:
        refusal = f"{self.endpoint} refused the login ({code})"
        if code in ("Bad user name or password", "Not authorized"):
            return BrokerError("login", f"{refusal}: check {self._identity() or 'mqtt.username and the password'}")
        if code == "Retain not supported":
            return BrokerError("retain", refusal)
        if code == "Unsupported protocol version":
            return BrokerError("protocol", f"{refusal}: try the other mqtt.protocol")
        return BrokerError("unreachable", refusal)

    def _identity(self) -> str | None:
        """What to check when a broker knows the device by its certificate."""
        config = self.endpoint.config
        if config.mqtt.cert_file and not config.mqtt.username:
            return f"that the name in {config.mqtt.cert_file} is the device_id, {config.device_id}"
        return None

    def _hung_up(self) -> BrokerError:
        remedy = "check mqtt.tls, mqtt.port, mqtt.protocol and whether it wants a client certificate"
        return BrokerError("protocol", f"{self.endpoint} hung up before the login: {remedy}")

    def _on_connect(self, _client: Client, _data: Any, _flags: Any, code: ReasonCode, properties: Any) -> None:
        self._login = code
        if not getattr(properties, "RetainAvailable", True):
            self.retains = False

    def _on_message(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        if on_message := self._listeners.get(message.topic):
            on_message(message)

    def _on_disconnect(self, _client: Client, _data: Any, _flags: Any, code: ReasonCode, _properties: Any) -> None:
        self._ended = code

    def _answered(self, mid: int, code: ReasonCode | None) -> None:
        asked = self._unanswered.pop(mid, None)
        if asked is None or asked.on_answer is None:
            return
        trouble = None
        if code is not None and code.is_failure:
            denial = f"{self.endpoint} denied {asked.verb} to {asked.path} ({code}): check its access rules"
            trouble = BrokerError("denied", " and ".join(filter(None, (denial, self._identity()))))
        elif asked.needs_subscriber and code == "No matching subscribers":
            trouble = BrokerError("unheard", f"nobody is listening: {self.endpoint} has no subscriber to {asked.path}")
        asked.on_answer(trouble)
