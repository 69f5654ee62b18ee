"""Applying a new config to a running daemon."""

import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest

from edge_tracker.config.loading import load_config
from edge_tracker.errors import CameraError
from edge_tracker.service import feed
from edge_tracker.service.reloads import REST_S
from tests.broker import Broker, until
from tests.service.scripted import SHUT, Camera


@pytest.fixture
def reload(broker):
    def reload(daemon, *settings):
        load = partial(load_config, None, ["device_id=cab-7", *broker.settings, *settings])
        daemon.post(partial(daemon.reload, load))

    return reload


def test_the_track_the_alarm_and_the_connection_are_kept(start, reload, camera, heard):
    camera.showing = SHUT
    daemon = start("alerts.sleep_s=50", "alerts.unresponsive_s=60")
    first, tracker = heard.wait("alert", event_type="microsleep"), daemon.watcher.tracker
    reload(daemon, "alerts.sleep_s=2")
    second = heard.wait("alert", event_type="sleep")
    assert second["alarm_id"] == first["alarm_id"] and second["t"] < 50
    assert daemon.watcher.tracker is tracker and heard.on("availability") == ["online"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (["alerts.slep_s=2"], "slep_s"),
        (["mqtt.tls=true", "mqtt.ca_file=/no/such.pem"], "mqtt.ca_file"),
        (["camera.source=gone.mp4"], "gone.mp4"),
    ],
)
def test_a_bad_edit_changes_nothing_and_says_why(start, reload, camera, heard, monkeypatch, edit, cause):
    def refuse(settings):
        raise CameraError(f"cannot find {settings.source}")

    daemon = start()
    config = daemon.config
    monkeypatch.setattr(feed, "open_live", refuse)
    reload(daemon, "alerts.microsleep_s=2", *edit)
    assert cause in until(lambda: daemon.heartbeat.health()["faults"].get("config"))
    camera.showing = SHUT
    second = heard.wait("alert", event_type="sleep")
    assert second["t"] - heard.wait("alert", event_type="microsleep")["t"] == pytest.approx(2, abs=0.04)
    assert daemon.config is config
    reload(daemon)
    until(lambda: not daemon.heartbeat.health()["faults"])


def test_a_flood_of_sighups_is_a_few_reloads_and_an_emptied_file_is_refused(spawn, broker, heard, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text((Path(__file__).parents[2] / "configs/default.yaml").read_text())
    process = spawn("dozing", ["device_id=cab-7", *broker.settings], f"--config={config}", stderr=subprocess.PIPE)
    heard.wait("alert", event_type="microsleep")
    began = time.monotonic()
    while time.monotonic() < began + 1.5:
        process.send_signal(signal.SIGHUP)
        time.sleep(0.002)
    config.write_text("")
    process.send_signal(signal.SIGHUP)
    until(lambda: any("no settings" in health["faults"].get("config", "") for health in heard.on("health")))
    flooded_s = time.monotonic() - began
    process.terminate()
    assert 1 <= process.communicate()[1].count("config reloaded") <= 1 + flooded_s / REST_S
    assert process.returncode == 0


def test_a_new_broker_takes_over_and_the_old_is_told(start, reload, broker, camera, heard, tmp_path):
    daemon = start()
    heard.wait("state", level="awake")
    with Broker(tmp_path / "second") as second:
        heard_there = second.listen()
        reload(daemon, *second.settings)
        heard_there.wait("state", level="awake")
        camera.showing = SHUT
        heard_there.wait("alert", event_type="microsleep")
    assert broker.retained()["availability"] == "offline" and not heard.on("alert")


def test_a_new_camera_goes_on_with_the_old_clock(start, reload, camera, heard, monkeypatch):
    daemon = start()
    until(lambda: camera.t > 2)
    monkeypatch.setattr(feed, "open_live", lambda _: Camera(script=lambda _: SHUT))
    reload(daemon, "camera.rotate=180")
    assert heard.wait("alert", event_type="microsleep")["t"] > 3


def test_a_new_camera_that_is_slow_to_start_is_not_awake(start, reload, heard, monkeypatch):
    silent = Camera()
    monkeypatch.setattr(silent, "read", lambda timeout: time.sleep(timeout))
    daemon = start()
    heard.wait("state", level="awake")
    monkeypatch.setattr(feed, "open_live", lambda _: silent)
    reload(daemon, "camera.timeout_s=0.5")
    assert heard.wait("state", reasons=["camera_lost"])["level"] == "unknown"
