"""The manual's payloads and the example subscriber, against what the daemon really sends."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.broker import HOST, until
from tests.service.scripted import ABSENT, OPEN, SHUT

ROOT = Path(__file__).parents[2]
NULL_HERE = ("temperature_c", "undervoltage", "blink_duration_s", "distance_km", "gaze_yaw", "gaze_pitch")


def examples():
    """(topic, payload) for each JSON block, by the heading that it stands under."""
    for section in (ROOT / "docs/mqtt.md").read_text().split("\n## "):
        for block in re.findall(r"```json\n(.*?)```", section, re.DOTALL):
            yield section.partition("\n")[0], json.loads(block)


def shape(payload):
    """Its fields and their types, with the values that say what kind of message it is."""
    kept = ("event_type", "reason", "level", "command", "error", "schema")
    return {key: value if key in kept else key in NULL_HERE or type(value) for key, value in payload.items()}


def test_each_payload_in_the_manual_is_one_that_is_sent(start, camera, heard):
    camera.speed = 100
    start("mqtt.commands=true", "mqtt.telemetry_hz=10", "mqtt.state_interval_s=1")
    until(lambda: heard.on("health") and any(state["perclos"] is not None for state in heard.on("state")))
    camera.showing = SHUT
    heard.wait("alert", event_type="microsleep")
    camera.showing = ABSENT
    heard.wait("event", event_type="face_lost")
    heard.publish("edge-tracker/cab-7/command", json.dumps(dict(examples())["command"]))
    heard.publish("edge-tracker/cab-7/command", '{"command": "reboot", "id": "req-2"}')
    until(lambda: len(heard.on("response")) == 2)
    start.stop()
    heard.sync()

    topics = {"alert", "evidence", "summary", "event", "state", "health", "telemetry", "command", "response"}
    assert set(dict(examples())) == topics
    for topic, example in examples():
        assert shape(example) in [shape(sent) for sent in heard.on(topic)], topic


def test_the_example_subscriber_follows_an_alarm(start, broker, camera):
    start()
    command = ["timeout", "30", sys.executable, ROOT / "examples/subscriber.py", HOST, str(broker.port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as subscriber:
        try:
            assert subscriber.stdout.readline() == "cab-7: online\n"
            camera.showing = SHUT
            assert subscriber.stdout.readline() == "cab-7: ALARM microsleep\n"
            camera.showing = OPEN
            assert "cab-7: eyes_opened\n" in subscriber.stdout
        finally:
            subscriber.terminate()
