"""Visits to the broker that leave a running daemon's session alone."""

import secrets
import time
from collections.abc import Callable

import msgspec

from edge_tracker.config.schema import Config
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.connection import Connection, OnAnswer, unless_retained
from edge_tracker.outputs.mqtt.endpoint import BrokerError, Endpoint
from edge_tracker.records import payloads
from edge_tracker.records.outbox import clock_seq
from edge_tracker.rules.events import Event


def probe_broker(config: Config) -> None:
    """Log in and publish something harmless under the device's topics, or raise `BrokerError`."""
    probe = payloads.stamped({"id": None, "command": "probe", "ok": True}, config.device_id)
    publish_once(config, topics.RESPONSE, msgspec.json.encode(probe))


def publish_once(config: Config, topic: topics.Topic, payload: bytes) -> None:
    """Return once the broker has accepted a QoS 1 message, or raise `BrokerError`."""
    _visit(config, lambda connection, on_answer: connection.publish(topic, payload, on_answer))


def deliver_test_alert(config: Config) -> None:
    """Return once a `test` alert has gone to a subscriber, as far as the protocol shows, or raise `BrokerError`."""
    alert = payloads.stamped(payloads.event_fields(Event("test", 0.0), clock_seq(), None), config.device_id)
    _visit(config, lambda connection, done: connection.deliver(topics.ALERT, msgspec.json.encode(alert), done))


def listen(config: Config, topic: topics.Topic, on_payload: Callable[[bytes], None], seconds: float) -> None:
    """Pass on what is published on a topic for a while, retained messages aside, or raise `BrokerError`."""
    _visit(config, lambda connection, done: connection.subscribe(topic, unless_retained(on_payload), done), seconds)


def _visit(config: Config, ask: Callable[[Connection, OnAnswer], None], stay_s: float = 0.0) -> None:
    answers: list[BrokerError | None] = []
    with Connection(Endpoint(config), f"{config.device_id}-{secrets.token_hex(4)}") as connection:
        ask(connection, answers.append)
        while not answers:
            connection.poll()
        leave_at = time.monotonic() + stay_s
        while not answers[0] and time.monotonic() < leave_at:
            connection.poll(until=leave_at)
    if answers[0]:
        raise answers[0]
