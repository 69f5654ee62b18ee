"""Visits to the broker that leave a running daemon's session alone."""

import secrets

import msgspec

from edge_tracker.config.schema import Config
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.connection import Connection
from edge_tracker.outputs.mqtt.endpoint import BrokerError, Endpoint
from edge_tracker.records import payloads


def probe_broker(config: Config) -> None:
    """Log in and publish something harmless under the device's topics, or raise `BrokerError`."""
    probe = payloads.stamped({"id": None, "command": "probe", "ok": True}, config.device_id)
    publish_once(config, topics.RESPONSE, msgspec.json.encode(probe))


def publish_once(config: Config, topic: topics.Topic, payload: bytes) -> None:
    """Return once the broker has accepted a QoS 1 message, or raise `BrokerError`."""
    answers: list[BrokerError | None] = []
    with Connection(Endpoint(config), f"{config.device_id}-{secrets.token_hex(4)}") as connection:
        connection.publish(topic, payload, answers.append)
        while not answers:
            connection.poll()
    if answers[0]:
        raise answers[0]
