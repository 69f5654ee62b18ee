"""The device's topics, and how each is published."""

from typing import NamedTuple

from edge_tracker.config.schema import Config

STATE_LIFETIME = 3  # intervals for which a `state` message holds


class Topic(NamedTuple):
    """The last level of a topic, with its delivery."""

    name: str
    qos: int
    retain: bool


ALERT = Topic("alert", 1, False)
EVIDENCE = Topic("evidence", 1, False)
SUMMARY = Topic("summary", 1, False)
EVENT = Topic("event", 0, False)
STATE = Topic("state", 1, True)
AVAILABILITY = Topic("availability", 1, True)
HEALTH = Topic("health", 0, True)
TELEMETRY = Topic("telemetry", 0, False)
COMMAND = Topic("command", 1, False)
VEHICLE = Topic("vehicle", 0, False)
RESPONSE = Topic("response", 1, False)


def path(config: Config, topic: Topic) -> str:
    """The whole topic."""
    return f"{config.mqtt.topic_prefix}/{config.device_id}/{topic.name}"


def state_lifetime_s(config: Config) -> int:
    return round(STATE_LIFETIME * config.mqtt.state_interval_s)
