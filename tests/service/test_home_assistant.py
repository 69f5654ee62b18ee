"""Discovery, held to the rules in Home Assistant's MQTT documentation and to the daemon's real messages."""

import json
import re

import jinja2

from edge_tracker.config.loading import load_config
from edge_tracker.outputs.mqtt.home_assistant import discovery
from tests.broker import until
from tests.service.scripted import SHUT

DISCOVERY_TOPIC = r"homeassistant/(sensor|binary_sensor|event|button|switch)/[a-zA-Z0-9_-]+/[a-zA-Z0-9_-]+/config"


def test_every_entity_reads_what_the_daemon_really_sends(start, broker, camera, heard):
    camera.showing = SHUT
    daemon = start("device_id=cab.7", "mqtt.home_assistant=true", "mqtt.commands=true")
    until(lambda: len(heard.on("config")) == len(discovery(daemon.config)) and heard.on("health"))
    heard.wait("state", alarm="unresponsive")
    assert "config" in broker.retained()
    latest = {message.topic: message.value for message in heard.heard}
    entities = {topic.split("/")[-2]: value for topic, value in latest.items() if re.fullmatch(DISCOVERY_TOPIC, topic)}

    assert len({entity["unique_id"] for entity in entities.values()}) == len(heard.on("config"))
    assert len({json.dumps(entity["device"]) for entity in entities.values()}) == 1
    assert {latest[entity["availability_topic"]] for entity in entities.values()} == {"online"}
    shown = {
        key: jinja2.Template(entity["value_template"], undefined=jinja2.StrictUndefined).render(
            value_json=latest[entity["state_topic"]]
        )
        for key, entity in entities.items()
        if "value_template" in entity
    }
    assert (shown["level"], shown["alarm"], shown["fault"]) == ("asleep", "ON", "OFF")
    assert (shown["presence"], shown["reasons"], shown["pause"]) == ("ON", "unresponsive", "OFF")
    # A sensor with a unit takes a number, or "None" for unknown.
    assert all(re.fullmatch(r"None|[\d.]+", shown[key]) for key in shown if "state_class" in entities[key])
    assert {alert["event_type"] for alert in heard.on("alert")} <= set(entities["alert"]["event_types"])

    heard.publish(entities["acknowledge"]["command_topic"], entities["acknowledge"]["payload_press"])
    heard.wait("alert", event_type="alarm_acknowledged")

    pause = entities["pause"]
    heard.publish(pause["command_topic"], pause["payload_on"])
    paused = heard.wait("state", reasons=["paused"], present=True)
    assert jinja2.Template(pause["value_template"]).render(value_json=paused) == pause["state_on"]
    heard.publish(pause["command_topic"], pause["payload_off"])
    heard.wait("response", command="resume", ok=True)


def test_the_button_is_withdrawn_when_commands_are_off():
    messages = discovery(load_config(None, ["device_id=a"]))
    assert messages["homeassistant/button/edge-tracker_a/acknowledge/config"] == b""
