"""The `command` topic."""

import json
import time

import pytest

from tests.broker import until
from tests.service.scripted import OPEN, SHUT

TOPIC = "edge-tracker/cab-7/command"


def obey(heard, command, **fields):
    name = f"{command}-{len(heard.heard)}"
    heard.publish(TOPIC, json.dumps({"command": command, "id": name, **fields}))
    return heard.wait("response", id=name)


def test_commands_are_off_by_default(start, heard):
    daemon = start()
    heard.wait("state", level="awake")
    heard.publish(TOPIC, '{"command": "pause"}')
    heard.wait("health")
    assert daemon.status().level == "awake" and not heard.on("response")


def test_acknowledging_ends_the_alarm_and_shut_eyes_raise_a_new_one(start, camera, heard):
    start("mqtt.commands=true")
    heard.wait("state", level="awake")
    assert obey(heard, "acknowledge")["acknowledged"] is False
    camera.showing = SHUT
    first = heard.wait("alert", event_type="microsleep")
    assert obey(heard, "acknowledge")["acknowledged"] is True
    assert heard.wait("alert", event_type="alarm_acknowledged")["alarm_id"] == first["alarm_id"]
    assert until(lambda: heard.on("alert", event_type="microsleep")[1:])[0]["alarm_id"] != first["alarm_id"]


def test_a_pause_is_bounded_never_awake_and_ends_in_the_alarm_that_it_held(start, camera, heard):
    start("mqtt.commands=true", "mqtt.max_pause_s=1")
    heard.wait("state", level="awake")
    asked = time.monotonic()
    assert obey(heard, "pause", duration_s=1e9)["duration_s"] == 1
    assert heard.wait("state", reasons=["paused"])["level"] == "unknown"
    camera.showing = SHUT
    heard.wait("state", level="asleep")
    alert = next(message for message in heard.heard if message.topic.endswith("alert"))
    assert alert.at - asked >= 1 and "alarm_id" in alert.value
    levels = [state["level"] for state in heard.on("state")]
    assert "awake" not in levels[levels.index("awake") + 1 :]


def test_a_pause_ends_a_running_alarm_and_resume_ends_the_pause(start, camera, heard):
    camera.showing = SHUT
    daemon = start("mqtt.commands=true")
    heard.wait("alert", event_type="microsleep")
    assert obey(heard, "pause")["duration_s"] == 900
    heard.wait("alert", event_type="alarm_acknowledged")
    camera.showing = OPEN
    until(lambda: (daemon.status().openness or 0) > 0.5)
    opened = camera.t
    until(lambda: camera.t > opened + 1)
    assert daemon.status().level == "unknown"
    assert obey(heard, "resume")["ok"]
    assert daemon.status().level in ("awake", "drowsy")
    assert not heard.on("alert", event_type="eyes_opened")


def test_recalibrate_starts_the_learning_again(start, camera, heard):
    daemon = start("mqtt.commands=true")
    until(lambda: daemon.status().calibration > 0.1 and daemon.reporter.publisher.connected)
    camera.speed = 1
    before = daemon.status().calibration
    assert obey(heard, "recalibrate")["ok"]
    assert daemon.status().calibration < before


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_malformed_oversized_and_retained_commands_change_nothing(start, heard, protocol):
    heard.publish(TOPIC, '{"command": "pause"}', retain=True)
    start("mqtt.commands=true", f"mqtt.protocol={protocol}")
    heard.wait("state", level="awake")
    malformed = [
        b"pause",
        b"\xff\xfe",
        b'{"command": "\xff"}',
        b"[" * 1000,
        b'{"x":' + b"[" * 1000,
        b'{"command": "reboot", "id": "named"}',
        b'{"command": "pause", "duration_s": -1}',
        b'{"command": "pause", "duration_s": NaN}',
        b'{"command": "pause", "duration": 5}',
        b'{"command": "pause"' + b" " * 2000 + b"}",
    ]
    for payload in [*malformed, b'{"command": "pause"' + b" " * 1_000_000 + b"}"]:
        heard.publish(TOPIC, payload)
    assert obey(heard, "acknowledge")["ok"]
    assert len(heard.on("response", ok=False)) >= len(malformed)
    assert "reboot" in heard.wait("response", id="named")["error"]
    assert not heard.on("state", reasons=["paused"]) and heard.on("availability") == ["online"]


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_a_command_retained_while_the_device_listens_is_not_obeyed_even_once(start, heard, protocol):
    start("mqtt.commands=true", f"mqtt.protocol={protocol}")
    heard.wait("state", level="awake")
    pause, other = '{"command": "pause"}', '{"command": "pause", "duration_s": 60}'
    for retained in ([pause], [pause], [other, pause], [other, ""]):
        for payload in retained:
            heard.client.publish(TOPIC, payload, qos=1, retain=True)
        heard.sync()
        assert obey(heard, "acknowledge")["ok"]
    assert not heard.on("response", command="pause")
    heard.publish(TOPIC, pause)
    heard.wait("state", reasons=["paused"])


def test_a_flood_of_commands_is_cut_off_and_alerts_still_go(start, camera, heard):
    start("mqtt.commands=true")
    heard.wait("state", level="awake")
    for _ in range(1000):
        heard.client.publish(TOPIC, '{"command": "resume"}')
    camera.showing = SHUT
    heard.wait("alert", event_type="sleep")
    assert 0 < len(heard.on("response")) < 500
