"""Home Assistant's MQTT discovery: one retained message an entity, all of one device."""

import re

import msgspec

from edge_tracker import __version__
from edge_tracker.config.schema import Config
from edge_tracker.outputs.mqtt import topics
from edge_tracker.records.payloads import Payload
from edge_tracker.rules.kinds import KINDS

DELIVERY = topics.Topic("config", 1, True)
ALERT_TYPES = tuple(name for name, kind in KINDS.items() if kind.is_alert)
ROUTINE_TYPES = tuple(sorted(KINDS.keys() - ALERT_TYPES))
PERCLOS = "None if value_json.perclos is none else (100 * value_json.perclos) | round(1)"


def discovery(config: Config) -> dict[str, bytes]:
    """Topic to payload. An empty payload withdraws an entity that the config no longer has."""
    node = "edge-tracker_" + re.sub(r"[^a-zA-Z0-9_-]", "_", str(config.device_id))
    shared = {
        "device": {"identifiers": [node], "name": config.device_id, "model": "edge-tracker", "sw_version": __version__},
        "origin": {"name": "edge-tracker", "sw_version": __version__},
        "availability_topic": topics.path(config, topics.AVAILABILITY),
        "qos": 1,
    }
    return {
        f"{config.mqtt.discovery_prefix}/{platform}/{node}/{key}/config": (
            msgspec.json.encode({**entity, "unique_id": f"{node}_{key}", **shared}) if entity else b""
        )
        for (platform, key), entity in _entities(config).items()
    }


def _entities(config: Config) -> dict[tuple[str, str], Payload | None]:
    def reading(name: str, topic: topics.Topic, value: str, **more: object) -> Payload:
        return {"name": name, "state_topic": topics.path(config, topic), "value_template": f"{{{{ {value} }}}}", **more}

    def state(name: str, value: str, **more: object) -> Payload:
        return reading(name, topics.STATE, value, expire_after=topics.state_lifetime_s(config), **more)

    def health(name: str, value: str, **more: object) -> Payload:
        return reading(name, topics.HEALTH, value, entity_category="diagnostic", **more)

    def events(name: str, topic: topics.Topic, types: tuple[str, ...], **more: object) -> Payload:
        return {"name": name, "state_topic": topics.path(config, topic), "event_types": types, **more}

    def measured(unit: str) -> Payload:
        return {"unit_of_measurement": unit, "state_class": "measurement"}

    def on_if(field: str) -> str:
        return f"'ON' if value_json.{field} else 'OFF'"

    acknowledge: Payload = {
        "name": "Acknowledge",
        "command_topic": topics.path(config, topics.COMMAND),
        "payload_press": '{"command": "acknowledge"}',
    }
    pause = state(
        "Pause",
        on_if("reasons == ['paused']"),
        command_topic=topics.path(config, topics.COMMAND),
        payload_on='{"command": "pause"}',
        payload_off='{"command": "resume"}',
        state_on="ON",
        state_off="OFF",
        icon="mdi:pause",
    )
    del pause["expire_after"]  # a switch has none
    return {
        ("sensor", "level"): state("Level", "value_json.level", icon="mdi:eye"),
        ("sensor", "reasons"): state("Reasons", "value_json.reasons | join(', ') or 'none'", icon="mdi:help"),
        ("binary_sensor", "presence"): state("Presence", on_if("present"), device_class="occupancy"),
        ("binary_sensor", "alarm"): state("Alarm", on_if("alarm"), device_class="safety"),
        ("sensor", "perclos"): state("PERCLOS", PERCLOS, **measured("%")),
        ("sensor", "blink_rate"): state("Blink rate", "value_json.blinks_per_minute", **measured("/min")),
        ("event", "alert"): events("Alert", topics.ALERT, ALERT_TYPES),
        # A blink every few seconds would fill Home Assistant's history, so its owner has to ask for these.
        ("event", "event"): events("Event", topics.EVENT, ROUTINE_TYPES, enabled_by_default=False),
        ("binary_sensor", "fault"): health("Fault", on_if("faults"), device_class="problem"),
        ("binary_sensor", "undervoltage"): health("Undervoltage", on_if("undervoltage"), device_class="problem"),
        ("sensor", "fps"): health("Frame rate", "value_json.fps", **measured("fps")),
        ("sensor", "cpu"): health("CPU", "value_json.cpu_percent", **measured("%")),
        ("sensor", "temperature"): health(
            "Temperature", "value_json.temperature_c", device_class="temperature", **measured("°C")
        ),
        ("sensor", "outbox"): health("Waiting alerts", "value_json.outbox_depth", state_class="measurement"),
        ("button", "acknowledge"): acknowledge if config.mqtt.commands else None,
        ("switch", "pause"): pause if config.mqtt.commands else None,
    }
