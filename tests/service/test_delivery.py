"""Brokers that take a message without delivering it, forbid things, or serve a second device of the same name."""

import re
import time
from itertools import pairwise

import pytest

from edge_tracker.cli.main import main
from edge_tracker.outputs.mqtt import courier, probe, topics
from edge_tracker.outputs.mqtt.retention import Retention
from tests.broker import Broker, until
from tests.service.scripted import OPEN, SHUT

OLD = "mqtt.protocol=3.1.1"
EVERYTHING = "topic readwrite edge-tracker/cab-7/#\n"
NO_ALERTS = EVERYTHING + "topic deny edge-tracker/cab-7/alert\n"
WRITE_ONLY = "topic write edge-tracker/cab-7/#\n"


@pytest.fixture
def broker(tmp_path, request):
    with Broker(tmp_path, **getattr(request, "param", {})) as started:
        yield started


def with_broker(**options):
    return pytest.mark.parametrize("broker", [options], indirect=True)


def command(name, broker, *settings):
    return main([name, *(f"--set={setting}" for setting in ("device_id=cab-7", *broker.settings, *settings))])


def fault(daemon):
    faults = daemon.reporter.faults()
    return faults.get("broker", "") + faults.get("subscribers", "")


def test_the_backlog_waits_for_a_subscriber_that_comes_back_after_the_daemon(start, broker, camera):
    broker.stop()
    camera.showing = SHUT
    daemon = start()
    until(lambda: len(daemon.reporter.outbox) >= 3)
    broker.start()
    watching = broker.listen("edge-tracker/+/health")
    until(lambda: any("subscribers" in health["faults"] for health in watching.on("health")))
    heard = broker.listen(lasting=False)
    heard.wait("alert", event_type="unresponsive")
    steps = [alert["event_type"] for alert in heard.on("alert", late=True) if "alarm_id" in alert]
    assert steps == ["microsleep", "sleep", "unresponsive"]
    until(lambda: not daemon.reporter.outbox and not fault(daemon))


def test_unheard_alerts_do_not_hold_back_a_fresh_one(start, broker, camera):
    daemon = start()
    for _ in range(50):
        daemon.post(daemon.test_alert)
    until(lambda: "no subscriber" in fault(daemon) and len(daemon.reporter.outbox) == 50)
    heard = broker.listen()
    camera.showing = SHUT
    assert heard.wait("alert", event_type="microsleep")["late"] is False
    until(lambda: len({alert["id"] for alert in heard.on("alert", event_type="test")}) == 50)


def test_an_alert_that_nobody_ever_hears_is_given_up_and_counted(start, monkeypatch):
    monkeypatch.setattr(courier, "KEEP_UNHEARD_S", 1.5)
    daemon = start()
    daemon.post(daemon.test_alert)
    until(lambda: "no subscriber" in fault(daemon))
    until(lambda: daemon.reporter.outbox.alerts.unheard == 1 and not fault(daemon))
    assert not daemon.reporter.outbox


@pytest.mark.parametrize("running", [False, True])
def test_test_alert_says_when_nobody_listens(start, broker, capsys, running):
    if running:
        start()
    assert command("test-alert", broker) == 0
    assert "nobody is listening" in capsys.readouterr().out


@with_broker(acl=NO_ALERTS)
@pytest.mark.parametrize(("protocol", "words"), [("5", "denied"), ("3.1.1", "cannot be confirmed")])
def test_a_denied_alert_topic_fails_the_checks_with_no_daemon(broker, heard, capsys, protocol, words):
    command("doctor", broker, f"mqtt.protocol={protocol}", "camera.source=/dev/video250")
    assert re.search(f"(?i)fail.*broker.*{words}", capsys.readouterr().out)
    assert command("test-alert", broker, f"mqtt.protocol={protocol}") == 1
    assert "cab-7/alert" in capsys.readouterr().err


@pytest.mark.parametrize("broker", [{"acl": NO_ALERTS}, {"acl": "topic write edge-tracker/+/state\n"}], indirect=True)
def test_on_311_a_denied_alarm_is_reported_and_kept_until_it_is_allowed(start, broker, camera, heard):
    camera.showing = SHUT
    daemon = start(OLD)
    until(lambda: "cab-7/alert" in fault(daemon))
    assert command("test-alert", broker) == 1
    broker.allow(EVERYTHING)
    for step in ("microsleep", "sleep", "unresponsive"):
        heard.wait("alert", event_type=step)
    until(lambda: not daemon.reporter.outbox and not fault(daemon))
    assert command("test-alert", broker) == 0


@with_broker(acl=WRITE_ONLY)
def test_on_311_without_the_right_to_read_alerts_go_once_and_health_says_that_it_cannot_tell(start, camera, heard):
    start(OLD)
    until(lambda: any("cannot be confirmed" in health["faults"].get("broker", "") for health in heard.on("health")))
    camera.showing = SHUT
    heard.wait("alert", event_type="unresponsive", late=False)
    time.sleep(4)  # past the wait for an echo, and the first retry
    assert len(heard.on("alert", event_type="microsleep")) == 1


@with_broker(options=["retain_available false"])
@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_a_broker_that_forbids_retain_gets_everything_unretained(start, camera, heard, protocol):
    daemon = start(f"mqtt.protocol={protocol}", "mqtt.home_assistant=true")
    heard.wait("state", level="awake")
    camera.showing = SHUT
    heard.wait("alert", event_type="sleep", late=False)
    until(lambda: heard.on("health") and heard.on("config"))
    assert not fault(daemon)
    start.stop()
    until(lambda: heard.on("availability") == ["online", "offline"])


def test_a_broker_that_hung_up_once_is_not_taken_to_forbid_retain():
    retention = Retention.PRESUMED
    assert retention.after_refusal("protocol").after_login().after_login() is retention
    assert retention.after_refusal("login").after_refusal("login") is retention


@with_broker(password="unknown to the daemon")
def test_connects_are_a_second_apart_however_many_alerts_are_raised(start, broker):
    daemon, seen_at = start(), {}
    while len(seen_at) < 4:
        daemon.post(daemon.test_alert)
        seen_at.setdefault(broker.log().count("not authorised"), time.monotonic())
        seen_at.pop(0, None)
        time.sleep(0.02)
    assert list(seen_at) == [1, 2, 3, 4]
    assert sum(after - before for before, after in pairwise(seen_at.values())) > 2.5


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_a_namesake_never_says_awake_over_an_alarm_and_health_names_it(spawn, start, broker, heard, tmp_path, protocol):
    settings = ["device_id=cab-7", *broker.settings, f"mqtt.protocol={protocol}"]
    sleeper = spawn("asleep", [*settings, f"state_dir={tmp_path}/other"], speed=1)
    heard.wait("state", level="asleep")
    daemon = start(*settings)
    until(lambda: any("this device_id" in health["faults"].get("broker", "") for health in heard.on("health")), 40)
    heard.wait("state", reasons=["shared_device_id"])
    assert "this device_id" in fault(daemon) and not heard.on("state", level="awake")
    sleeper.kill()


def test_after_a_crash_the_state_comes_back(spawn, start, broker, camera, heard):
    process = spawn("absent", ["device_id=cab-7", *broker.settings])
    heard.wait("state")
    process.kill()
    process.wait()
    camera.showing = OPEN
    daemon = start()
    heard.wait("state", level="awake")
    assert not fault(daemon)


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_the_vehicle_topic_is_heard_but_not_what_lay_on_it(start, broker, heard, protocol):
    path, settings = "edge-tracker/cab-7/vehicle", [f"mqtt.protocol={protocol}", "vehicle.source=mqtt"]
    heard.publish(path, '{"speed_kmh": 0}', retain=True)
    daemon, readings = start(*settings), []
    probe.listen(daemon.config, topics.VEHICLE, readings.append, 0.2)
    heard.wait("state", level="awake")
    heard.wait("health")
    assert not readings and not heard.on("state", reasons=["parked"])
    heard.publish(path, '{"speed_kmh": 0}')
    heard.wait("state", reasons=["parked"])
