"""The daemon when the broker, the disk or the process itself fails."""

import resource
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import pytest

from edge_tracker.records import queue, store
from tests.broker import until
from tests.disk import disk
from tests.service.ordeal import ordeal
from tests.service.scripted import OPEN, SHUT, dozing

__all__ = ["disk"]


@pytest.mark.parametrize("full_disk", [False, True])
def test_every_stored_alert_arrives(tmp_path, request, full_disk):
    result = ordeal(tmp_path, alerts=40, seed=1, disk=request.getfixturevalue("disk") if full_disk else None)
    assert result["found_stored"] > 0 and result["stored_but_lost"] == 0
    assert result["oldest_unstored_ms"] < 1000
    assert result["slowest_stop_s"] < 3  # with the broker frozen
    assert result["longest_frame_wait_ms"] < 1000  # a wait for the broker would last its keepalive


def test_the_backlog_comes_in_order_and_marked_late(start, broker, camera, heard, monkeypatch):
    monkeypatch.setattr(queue, "FRESH_S", 0.2)
    broker.stop()
    camera.script, camera.speed = dozing, 100
    daemon = start()
    until(lambda: len(daemon.reporter.outbox) > 30)
    assert "cannot reach" in daemon.reporter.faults()["broker"]
    camera.running.clear()
    time.sleep(0.3)
    waiting = len(daemon.reporter.outbox)
    broker.start()
    until(lambda: len(heard.on("alert")) == waiting)
    assert [alert["seq"] for alert in heard.on("alert", late=True)] == sorted(a["seq"] for a in heard.on("alert"))


def test_a_frozen_broker_is_given_up_on_and_gets_its_alerts_when_it_thaws(start, broker, camera, heard):
    daemon = start("mqtt.keepalive_s=2")
    heard.wait("state", level="awake")
    broker.freeze()
    camera.showing = SHUT
    until(lambda: "does not answer" in daemon.reporter.faults().get("broker", ""))
    broker.thaw()
    heard.wait("alert", event_type="unresponsive", late=True)
    until(lambda: not daemon.reporter.outbox)


def test_a_killed_daemon_leaves_its_will_and_the_next_carries_on_its_alarm(spawn, start, broker, camera, heard):
    process = spawn("asleep", ["device_id=cab-7", *broker.settings, "alerts.sleep_s=50", "alerts.unresponsive_s=60"])
    first = heard.wait("alert", event_type="microsleep")
    heard.wait("health")
    process.kill()
    until(lambda: heard.on("availability")[-1] == "offline")

    camera.fault = "unplugged"
    start()
    assert heard.wait("alert", event_type="unresponsive")["alarm_id"] == first["alarm_id"]
    camera.fault, camera.showing = None, OPEN
    end = heard.wait("alert", event_type="eyes_opened")
    assert end["alarm_id"] == first["alarm_id"] and end["seq"] > first["seq"]
    assert len({alert["id"] for alert in heard.on("alert", event_type="microsleep")}) == 1


@pytest.mark.parametrize("state_dir", ["/proc/edge-tracker", "corrupt"])
def test_an_unusable_outbox_does_not_stop_live_alerts(start, camera, heard, tmp_path, state_dir):
    """/proc stands for a read-only folder, because root can write to any other."""
    (tmp_path / "corrupt").mkdir()
    (tmp_path / "corrupt" / store.FILE_NAME).write_bytes(b"not a database" * 1000)
    camera.showing = SHUT
    start(f"state_dir={tmp_path / state_dir}")
    assert heard.wait("alert", event_type="sleep")["late"] is False
    assert ("outbox" in heard.wait("health")["faults"]) == (state_dir != "corrupt")


def test_a_full_disk_does_not_stop_live_alerts(spawn, broker, heard, tmp_path):
    process = spawn("dozing", [*broker.settings, f"state_dir={tmp_path}"], stderr=subprocess.DEVNULL)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))  # from here on, no file of its can grow
    until(lambda: any("outbox" in health["faults"] for health in heard.on("health")))
    so_far = len(heard.on("alert"))
    until(lambda: len(heard.on("alert", late=False)) > so_far + 2)
    with closing(sqlite3.connect(tmp_path / store.FILE_NAME)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_an_alert_does_not_wait_for_a_stalled_disk(start, camera, heard, monkeypatch):
    mended = threading.Event()
    monkeypatch.setattr(store.Store, "write", lambda *_: mended.wait())
    camera.showing = SHUT
    start()
    assert heard.wait("alert", event_type="unresponsive")["late"] is False
    mended.set()


def test_a_hundred_devices_keep_their_topics_apart(start, camera, heard, tmp_path):
    camera.speed = 0.2
    names = [f"cab-{number}" for number in range(100)]
    daemons = [start(f"device_id={name}", f"state_dir={tmp_path / name}") for name in names]
    for daemon in daemons:
        daemon.post(daemon.test_alert)
    until(lambda: len(heard.on("alert", event_type="test")) >= len(names))
    assert sorted(alert["device"] for alert in heard.on("alert", event_type="test")) == sorted(names)
    assert all(m.topic.split("/")[1] == m.value["device"] for m in heard.heard if isinstance(m.value, dict))
    assert heard.on("availability") == ["online"] * len(names)
    for daemon in daemons:
        daemon.stop()
