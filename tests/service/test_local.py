"""The unix socket, and the commands that use it."""

import itertools
import json
import stat
from contextlib import closing
from pathlib import Path

import pytest

from edge_tracker.cli.main import main
from edge_tracker.config.loading import load_config
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.service import local, local_server
from tests.broker import until
from tests.service.scripted import SHUT


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch, tmp_path):
    monkeypatch.setattr(local, "SERVICE_FOLDER", str(tmp_path / "run"))


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_daemon_run_by_hand_is_found_and_is_private(start, tmp_path):
    daemon = start(f"state_dir={tmp_path / ('long' * 40)}")
    answer = local.ask(daemon.config, {"command": "status"})
    assert answer["health"]["detector"] == "yunet" and answer["picture"] is None
    path = Path(daemon.config.state_dir, local.SOCKET_NAME)
    assert mode(path) == 0o600
    start.stop()
    assert not path.exists()
    with pytest.raises(local.NotRunning):
        local.ask(daemon.config, {"command": "status"})


def test_the_service_is_found_from_a_shell_and_is_open_to_its_group(start, monkeypatch):
    monkeypatch.setenv("RUNTIME_DIRECTORY", local.SERVICE_FOLDER)
    start()
    monkeypatch.delenv("RUNTIME_DIRECTORY")
    assert local.ask(load_config(None, []), {"command": "acknowledge"}) == {"acknowledged": False}
    assert mode(Path(local.SERVICE_FOLDER, local.SOCKET_NAME)) == 0o660


def test_a_second_daemon_does_not_take_the_socket(start, caplog):
    first = start()
    start("device_id=second")
    assert "another edge-tracker" in caplog.text
    assert "outbox" not in local.ask(first.config, {"command": "status"})["health"]["faults"]


def test_pause_and_resume_need_no_broker(start, broker, camera, capsys):
    broker.stop()
    daemon = start()
    assert [main(["pause", "30"]), main(["pause"]), main(["pause", "-1"])] == [0, 0, 2]
    camera.showing, shut_t = SHUT, camera.t
    until(lambda: camera.t > shut_t + 2)
    assert daemon.status()[:2] == ("unknown", ("paused",))
    assert main(["resume"]) == 0 and daemon.status().level == "asleep"
    assert main(["resume"]) == 0
    assert capsys.readouterr().out == "paused for 30 s\npaused for 900 s\nresumed\nit was not paused\n"


def test_a_follower_gets_every_frame_and_event_and_costs_nothing_once_gone(start, camera):
    daemon, trace = start(), []
    with closing(local.follow(daemon.config)) as messages:
        for message in messages:
            camera.showing = SHUT
            trace += message["trace"]
            if any(event["event_type"] == "sleep" for event in message["events"]):
                break
    assert message["status"]["level"] == "asleep" and len(trace) >= 90
    assert all(b[0] - a[0] == pytest.approx(1 / 30) for a, b in itertools.pairwise(trace))
    until(lambda: not daemon.followers)


@pytest.mark.parametrize("line", [b"\n", b"\xff\n", b'{"command": "pause", "duration_s": 0}\n', b'{"x":' + b"[" * 1019])
def test_a_bad_request_is_refused(start, line):
    daemon = start()
    with local.connect(daemon.config.state_dir) as connection:
        connection.sendall(line)
        assert "bad request" in json.loads(connection.recv(4096))["error"]


def test_a_hung_loop_is_named(start, camera, monkeypatch):
    monkeypatch.setattr(local_server, "PATIENCE_S", 0.2)
    camera.running.clear()
    with pytest.raises(EdgeTrackerError, match="frame loop is not answering"):
        local.ask(start().config, {"command": "status"})


def test_acknowledge(start, camera, heard, capsys):
    assert main(["acknowledge"]) == 1
    assert "not running" in capsys.readouterr().err
    camera.showing = SHUT
    start()
    heard.wait("alert", event_type="microsleep")
    assert main(["acknowledge"]) == 0
    assert capsys.readouterr().out == "alarm acknowledged\n"
    heard.wait("alert", event_type="alarm_acknowledged")


def test_a_test_alert_is_followed_to_the_broker(start, broker, heard, capsys, monkeypatch):
    daemon = start()
    assert main(["test-alert"]) == 0
    assert "accepted" in capsys.readouterr().out
    assert heard.wait("alert", event_type="test")["device"] == "cab-7"
    broker.stop()
    until(lambda: "cannot reach" in (daemon.reporter.publisher.fault or ""))
    monkeypatch.setattr(local_server, "PATIENCE_S", 0.5)
    assert main(["test-alert"]) == 1
    assert "waits in the outbox: cannot reach" in capsys.readouterr().err


def test_a_test_alert_without_a_daemon_goes_straight_to_the_broker(broker, heard):
    assert main(["test-alert", *(f"--set={setting}" for setting in broker.settings)]) == 0
    heard.wait("alert", event_type="test")
    assert not heard.on("availability")
    assert main(["test-alert"]) == 1
