"""Evidence and summaries beside alerts, on a real Mosquitto."""

from contextlib import contextmanager

import pytest

from edge_tracker.config.loading import load_config
from edge_tracker.outputs.mqtt import session
from edge_tracker.outputs.mqtt.endpoint import Endpoint
from edge_tracker.outputs.mqtt.publisher import Publisher
from edge_tracker.records.outbox import Outbox
from tests.broker import Broker, until


@contextmanager
def backlog(broker, *settings, reports=1):
    """A publisher that connects with that much evidence and as many summaries waiting, and 20 alerts added after."""
    config = load_config(None, ["device_id=cab-7", *broker.settings, *settings])
    box = Outbox(config.state_dir, 100)
    for number in range(reports):
        box.finish("evidence", box.evidence, {"number": number, "t": [0.25] * 1000})
        box.finish("summary", box.summaries, {"number": number})
    for seq in range(20):
        box.add(seq, {"event_type": "drowsy"})
    box.alerts.take(0)
    box.take_back()  # so that none of them is fresh
    publisher = Publisher(box, Endpoint(config), print, print)
    yield box, publisher
    publisher.close(10)
    box.close(10)


@pytest.mark.parametrize("protocol", ["5", "3.1.1"])
def test_they_all_arrive_and_every_waiting_alert_goes_first(tmp_path, protocol):
    with Broker(tmp_path) as broker:
        heard = broker.listen()
        with backlog(broker, f"mqtt.protocol={protocol}", reports=30) as (box, _):
            until(lambda: not box.evidence and not box.summaries)
        heard.sync()
    for topic in ("evidence", "summary"):
        assert [report["number"] for report in heard.on(topic)] == list(range(30))
    order = [message.topic.rpartition("/")[2] for message in heard.heard]
    assert [topic for topic in order if topic in ("alert", "evidence", "summary")][:20] == ["alert"] * 20


def test_they_wait_for_a_subscriber_and_that_is_no_fault(tmp_path):
    with Broker(tmp_path) as broker:
        broker.listen("edge-tracker/+/alert")
        with backlog(broker) as (box, publisher):
            until(lambda: not box)
            late = broker.listen()
            until(lambda: late.on("evidence") and late.on("summary") and not box.evidence)
            assert publisher.fault is None


def test_a_broker_that_hangs_up_on_evidence_still_gets_the_alerts(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "REST_S", (0.1, 60))
    with Broker(tmp_path, options=["max_packet_size 2000"]) as broker:
        heard = broker.listen()
        with backlog(broker) as (box, publisher):
            until(lambda: "hangs up on `evidence`" in (publisher.fault or ""))
            box.add(99, {"event_type": "sleep", "late": False})
            publisher.hurry()
            assert heard.wait("alert", event_type="sleep")["late"] is False
            assert publisher.connection_number == 3 and len(box.evidence) == 1 and heard.on("summary")
