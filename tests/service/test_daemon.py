"""The daemon against a real Mosquitto, on scripted faces."""

import json
import time
from contextlib import closing
from datetime import datetime

import pytest

from edge_tracker.config.loading import load_config
from edge_tracker.errors import CameraError, ConfigError, EdgeTrackerError
from edge_tracker.service import reporter
from edge_tracker.service.daemon import Daemon
from tests.broker import until
from tests.service.scripted import ABSENT, OPEN, SHUT, dozing


def play(camera, settings, seconds=4.6):
    """Run on a recording with two microsleeps, to its end."""
    camera.script, camera.seconds, camera.speed = dozing, seconds, 1000
    with closing(Daemon(load_config(None, settings))) as daemon:
        daemon.run()


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_an_alarm_reaches_a_subscriber_from_first_step_to_end(start, camera, heard, protocol):
    start(f"mqtt.protocol={protocol}")
    heard.wait("state", level="awake")
    camera.showing = SHUT
    heard.wait("state", level="asleep", alarm="unresponsive")
    camera.showing = OPEN
    heard.wait("alert", event_type="eyes_opened")

    alarm = [alert for alert in heard.on("alert") if "alarm_id" in alert]
    assert [alert["event_type"] for alert in alarm] == ["microsleep", "sleep", "unresponsive", "eyes_opened"]
    assert {alert["alarm_id"] for alert in alarm} == {heard.wait("state", level="asleep")["alarm_id"]}
    assert len({alert["id"] for alert in alarm}) == 4
    assert [alert["seq"] for alert in alarm] == sorted({alert["seq"] for alert in alarm})
    assert all(alert["device"] == "cab-7" and alert["late"] is False for alert in alarm)
    assert {m.qos for m in heard.heard if m.topic == "edge-tracker/cab-7/alert"} == {1}


def test_routine_events_have_their_own_topic(start, camera, heard):
    daemon = start()
    until(lambda: daemon.reporter.publisher.connected and daemon.status().level == "awake")
    camera.showing = ABSENT
    heard.wait("event", event_type="face_lost")
    assert heard.wait("state", reasons=["no_face"])["level"] == "unknown"
    assert not heard.on("alert", event_type="face_lost")


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_stopping_leaves_offline_and_unknown(start, broker, heard, protocol):
    start(f"mqtt.protocol={protocol}")
    heard.wait("state", level="awake")
    assert broker.retained()["availability"] == "online"
    start.stop()
    retained = broker.retained()
    assert retained["availability"] == "offline"
    assert (retained["state"]["level"], retained["state"]["reasons"]) == ("unknown", ["stopped"])


def test_a_hung_frame_loop_does_not_stay_awake(start, broker, camera, heard):
    start("mqtt.state_interval_s=1")
    heard.wait("state", level="awake")
    assert broker.retained()["state"]["level"] == "awake"
    camera.running.clear()
    until(lambda: time.sleep(0.5) or "state" not in broker.retained())


def test_without_expiry_only_unknown_is_retained(start, broker, heard):
    start("mqtt.protocol=3.1.1")
    heard.wait("state", level="awake")
    assert broker.retained()["state"]["level"] == "unknown"


def test_a_camera_fault_is_announced_and_recovered_from(start, camera, heard):
    start()
    heard.wait("state", level="awake")
    camera.fault = "unplugged"
    assert heard.wait("alert", event_type="camera_lost")["reason"] == "unplugged"
    assert heard.wait("state", reasons=["camera_lost"])["level"] == "unknown"
    heard.wait("health", faults={"camera": "unplugged"})
    camera.fault = None
    heard.wait("alert", event_type="camera_restored")
    until(lambda: heard.on("state")[-1]["level"] == "awake" and camera.steered)


def test_a_stall_is_unknown_and_the_frames_that_come_late_keep_their_times(start, camera, heard, monkeypatch):
    start()
    heard.wait("state", level="awake")
    with monkeypatch.context() as stall:
        stall.setattr(camera, "read", lambda timeout: time.sleep(timeout))
        assert heard.wait("state", reasons=["too_few_frames"])["level"] == "unknown"
        camera.showing, stalled_t = SHUT, camera.t
    assert heard.wait("alert", event_type="microsleep")["t"] == pytest.approx(stalled_t + 1, abs=0.1)
    assert not heard.on("alert", event_type="camera_lost")


def test_the_vehicle_topic_parks_the_daemon_and_its_speed_goes_on_alerts(start, camera, heard):
    def drive(speed_kmh):
        heard.publish("edge-tracker/cab-7/vehicle", json.dumps({"speed_kmh": speed_kmh}))

    start("vehicle.source=mqtt", "vehicle.stale_s=60")
    heard.wait("state", level="awake")
    until(lambda: drive(0) or heard.on("state", reasons=["parked"]))
    camera.showing, shut_t = SHUT, camera.t
    until(lambda: camera.t > shut_t + 2)
    assert not heard.on("alert")
    drive(30)
    assert heard.wait("alert", event_type="microsleep")["speed_kmh"] == 30


def test_an_alarm_escalates_while_the_camera_is_lost(start, camera, heard):
    camera.showing = SHUT
    start("alerts.sleep_s=8", "alerts.unresponsive_s=10")
    heard.wait("alert", event_type="microsleep")
    camera.fault = "unplugged"
    assert heard.wait("state", reasons=["unresponsive", "camera_lost"])["level"] == "asleep"


def test_a_stuck_camera_ends_the_process_and_the_next_says_it_is_back(start, broker, camera, heard):
    camera.fault, camera.stuck = "no frames", True
    config = load_config(None, ["device_id=cab-7", *broker.settings])
    with pytest.raises(CameraError, match="hung"), closing(Daemon(config)) as daemon:
        daemon.run()
    heard.wait("alert", event_type="camera_lost")
    camera.fault, camera.stuck = None, False
    start()
    assert heard.wait("alert", event_type="camera_restored")["reason"] == "no frames"


def test_with_no_broker_events_are_printed(camera, capsys):
    play(camera, [])
    printed = [json.loads(line)["event_type"] for line in capsys.readouterr().out.splitlines()]
    assert printed[:3] == ["face_found", "microsleep", "eyes_opened"]


def test_a_file_is_not_finished_until_its_alerts_are_delivered(camera, broker, heard):
    play(camera, broker.settings)
    heard.sync()
    assert len(heard.on("alert", event_type="microsleep")) == len(heard.on("alert", event_type="eyes_opened")) == 2


def test_an_alarm_at_the_end_of_a_file_is_not_carried_into_the_next_run(camera):
    play(camera, [], seconds=1.9)
    with closing(Daemon(load_config(None, []))) as daemon:
        assert daemon.reporter.alarm_id is None


def test_undelivered_alerts_wait_for_the_next_run(start, camera, broker, heard, monkeypatch, caplog):
    monkeypatch.setattr(reporter, "DRAIN_S", 0.1)
    broker.stop()
    play(camera, broker.settings)
    assert "wait in the outbox" in caplog.text
    broker.start()
    camera.script, camera.seconds, camera.speed = None, float("inf"), 1
    start()
    until(lambda: len(heard.on("alert", event_type="eyes_opened", late=True)) == 2)


def test_alerts_that_are_lost_with_a_file_are_an_error(camera, broker, tmp_path, monkeypatch):
    monkeypatch.setattr(reporter, "DRAIN_S", 0.1)
    broker.stop()
    (tmp_path / "file").touch()
    with pytest.raises(EdgeTrackerError, match="neither delivered nor stored"):
        play(camera, [*broker.settings, f"state_dir={tmp_path}/file/state"])


def test_a_step_of_the_wall_clock_changes_no_duration(start, camera, heard, monkeypatch):
    """The clock goes back a year in mid-closure."""

    real_ns = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real_ns() - (365 * 86_400 * 10**9 if camera.t > 3 else 0))
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 1e9)
    camera.script = lambda t: SHUT if 1 <= t < 5 else OPEN
    start()
    end = heard.wait("alert", event_type="eyes_opened")
    first, second = heard.wait("alert", event_type="microsleep"), heard.wait("alert", event_type="sleep")
    assert datetime.fromisoformat(second["time"]).timestamp() < real_ns() / 1e9 - 364 * 86_400
    assert second["t"] - first["t"] == pytest.approx(2, abs=0.04)
    assert end["duration_s"] == pytest.approx(4, abs=0.04)
    assert first["seq"] < second["seq"] and not second["late"]


def test_health_and_telemetry(start, heard):
    start("mqtt.telemetry_hz=10")
    health = heard.wait("health")
    assert health["fps"] > 0 and health["cpu_percent"] > 0
    assert (health["detector"], health["outbox_depth"], health["faults"]) == ("yunet", 0, {})
    until(lambda: len(heard.on("telemetry")) > 10)
    times = [message.at for message in heard.heard if message.topic.endswith("telemetry")]
    assert times[10] - times[0] > 0.5
    assert heard.on("telemetry")[-1]["openness"] > 0.8


def test_telemetry_and_discovery_are_off_by_default(start, heard):
    start()
    heard.wait("health")
    assert not heard.on("telemetry") and not heard.on("config")


@pytest.mark.parametrize("character", "/+#")
def test_a_device_id_cannot_reach_into_other_topics(character):
    with pytest.raises(ConfigError, match=f"device_id.*'\\{character}'"):
        load_config(None, [f"device_id=cab{character}7"])
