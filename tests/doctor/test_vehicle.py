"""`doctor`'s check of the vehicle's speed."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from edge_tracker.config.loading import load_config
from edge_tracker.doctor.vehicle import check_vehicle
from tests.broker import HOST, Broker, until

TOPIC = "edge-tracker/cab-7/vehicle"


def check(*settings, status=None):
    found = check_vehicle(load_config(None, ["device_id=cab-7", "vehicle.stale_s=1", *settings]), status)
    return f"{found.outcome} {found.observed}"


def test_with_no_source_it_is_skipped():
    assert check().startswith("skip")


def test_a_gpsd_that_is_down_fails():
    with socket.socket() as unused:
        unused.bind((HOST, 0))
        assert check("vehicle.source=gpsd", f"vehicle.gpsd_port={unused.getsockname()[1]}").startswith(
            "fail cannot reach"
        )


def test_a_retained_speed_fails_and_a_live_one_passes(tmp_path):
    with Broker(tmp_path) as broker, ThreadPoolExecutor() as pool:
        sender, settings = broker.listen(), ["vehicle.source=mqtt", *broker.settings]
        sender.publish(TOPIC, '{"speed_kmh": 0}', retain=True)
        assert check(*settings).startswith("fail nothing comes")
        checking = pool.submit(check, *settings, "vehicle.stale_s=2")
        until(lambda: sender.publish(TOPIC, '{"speed_kmh": 63}') or checking.done())
        assert checking.result() == "ok 63 km/h"


def test_a_pin_says_what_it_reads(monkeypatch):
    with closing(MockFactory()) as factory:
        monkeypatch.setattr(Device, "pin_factory", factory)
        assert "says parked" in check("vehicle.source=gpio", "vehicle.pin=5", "vehicle.parked_when=open")
        assert "says not parked" in check("vehicle.source=gpio", "vehicle.pin=5")


def test_a_running_service_is_asked_instead():
    assert check(status={"vehicle": {"speed_kmh": None, "fault": "no fix"}}) == "fail no fix"
