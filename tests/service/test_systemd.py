"""What systemd is told, heard on a socket of the test's own."""

import logging
import os
import signal
import socket
import sys

import pytest

from edge_tracker.rules.events import Event
from edge_tracker.service.systemd import log_to_journal
from tests.broker import until

journal = pytest.importorskip("systemd.journal", reason="needs systemd-python")


@pytest.fixture
def manager(monkeypatch):
    name = f"edge-tracker-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0{name}")
        manager.settimeout(20)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
        yield manager


def told(manager, start):
    while True:
        for line in manager.recv(4096).decode().splitlines():
            if line.startswith(start):
                return line


def test_the_watchdog_is_fed_only_by_a_loop_that_moves(manager, start, camera):
    start()
    assert manager.recv(4096) == b"READY=1"
    assert manager.recv(4096) == b"WATCHDOG=1\nSTATUS=awake"
    camera.running.clear()
    manager.settimeout(1.5)
    with pytest.raises(TimeoutError):
        told(manager, "WATCHDOG")


def test_a_missing_camera_is_in_the_status_and_does_not_starve_the_watchdog(manager, start, camera, heard):
    camera.fault = "no camera\nfound"
    start()
    told(manager, "READY")
    assert manager.recv(4096) == b"WATCHDOG=1\nSTATUS=unknown (camera_lost); no camera found"


def test_signals_reload_and_stop_the_process(manager, spawn, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("alerts:\n  sleep_s: 3\n")
    process = spawn("asleep", [], f"--config={config}")
    told(manager, "READY")
    config.write_text("alerts:\n  sleep_s: soon\n")
    process.send_signal(signal.SIGHUP)
    told(manager, "RELOADING")
    told(manager, "READY")
    status = told(manager, "STATUS")
    assert status.startswith("STATUS=asleep") and "reload refused" in status and "sleep_s" in status
    process.terminate()
    told(manager, "STOPPING")
    assert process.wait(3) == 0


def test_alerts_reach_the_journal_with_fields(start, monkeypatch):
    entries, root = [], logging.getLogger()
    monkeypatch.setattr(journal, "sendv", lambda *fields: entries.append(fields))
    monkeypatch.setattr(root, "handlers", [])
    monkeypatch.setattr(root, "level", root.level)
    monkeypatch.setenv("JOURNAL_STREAM", "0:0")  # inherited from a parent, and not this process's stream
    log_to_journal()
    assert not root.handlers
    stderr = os.fstat(sys.stderr.fileno())
    monkeypatch.setenv("JOURNAL_STREAM", f"{stderr.st_dev}:{stderr.st_ino}")
    log_to_journal()
    daemon = start()
    daemon.post(lambda: daemon.reporter.event(Event("drowsy", 1.0, reasons=("yawns",))))
    entry = until(lambda: [fields for fields in entries if "EVENT_TYPE=drowsy" in fields])[0]
    assert {"MESSAGE=drowsy (yawns)", "DEVICE=cab-7", "PRIORITY=4", "SYSLOG_IDENTIFIER=edge-tracker"} <= set(entry)
