"""The `vehicle` topic's messages, and a pin on gpiozero's mock driver."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from gpiozero import Device, InputDevice
from gpiozero.pins.mock import MockFactory

from edge_tracker.config.vehicle import Vehicle as Settings
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.vehicle import pin, source
from edge_tracker.vehicle.sources import open_source

PARKED = Vehicle(0)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(source, "time", clock)
    monkeypatch.setattr(pin, "time", clock)
    return clock


@pytest.fixture
def topic(clock):
    return open_source(Settings(source="mqtt"))


def test_with_no_source_nothing_is_known_and_nothing_is_wrong():
    none = open_source(Settings())
    none.receive(b'{"speed_kmh": 0}')
    assert (none.read(), none.fault) == (UNKNOWN, None)


@pytest.mark.parametrize(
    ("payload", "reading"),
    [
        (b'{"speed_kmh": 63, "reverse": false}', Vehicle(63)),
        (b'{"speed_kmh": "4.5", "reverse": 1, "rpm": [800]}\n', Vehicle(4.5, True)),
        (b'{"speed_kmh": 0, "reverse": null, "lat": 1, "lon": -2}', Vehicle(0, False, {"lat": 1, "lon": -2})),
        (b'{"speed_kmh": 9, "lat": 999, "lon": 0}', Vehicle(9)),
    ],
)
def test_a_message_holds_until_it_is_stale(topic, clock, payload, reading):
    topic.receive(payload)
    clock.now += 4.9
    assert (topic.read(), topic.fault) == (reading, None)
    clock.now += 0.2
    assert topic.read() == UNKNOWN
    assert "nothing comes" in topic.fault


def test_the_first_message_is_given_time_to_come(topic, clock):
    assert (topic.read(), topic.fault) == (UNKNOWN, None)
    clock.now += 5
    assert topic.fault


@pytest.mark.parametrize(
    "payload",
    [
        *(b"", b"0", b"\xff", b'{"speed": 0}', b'{"speed_kmh": null}', b'{"speed_kmh": false}', b'{"speed_kmh": -1}'),
        *(b'{"speed_kmh": 65535}', b'{"speed_kmh": "nan"}', b'{"speed_kmh": 1e999}', b'{"speed_kmh": "\xff"}'),
        pytest.param(b'{"speed_kmh": 0, "a": ' + b"[" * 100_000, id="deep"),
    ],
)
def test_a_bad_message_ends_a_standstill_at_once(topic, payload):
    topic.receive(b'{"speed_kmh": 0}')
    topic.receive(payload)
    assert topic.read() == UNKNOWN
    assert topic.fault
    topic.receive(b'{"speed_kmh": 0}')
    assert (topic.read(), topic.fault) == (PARKED, None)


@pytest.fixture
def pins(monkeypatch):
    with closing(MockFactory()) as factory:
        monkeypatch.setattr(Device, "pin_factory", factory)
        yield factory
        factory.reset()


def after(seconds, switch, clock):
    for _ in range(round(seconds * 30)):
        clock.now += 1 / 30
        reading = switch.read()
    return reading


@pytest.mark.parametrize(("parked_when", "park", "release"), [("closed", "low", "high"), ("open", "high", "low")])
def test_a_pin_parks_once_it_is_steady_and_releases_at_once(pins, clock, parked_when, park, release):
    with closing(open_source(Settings(source="gpio", pin=5, parked_when=parked_when))) as switch:
        park, release = (getattr(pins.pin(5), f"drive_{level}") for level in (park, release))
        for _ in range(3):
            release()
            assert after(0.2, switch, clock) == UNKNOWN
            park()
            assert after(0.7, switch, clock) == UNKNOWN
        assert after(0.5, switch, clock) == after(60, switch, clock) == PARKED
        release()
        assert (after(0.15, switch, clock), switch.fault) == (UNKNOWN, None)


def test_a_pin_in_use_is_a_fault_until_it_is_free(pins, clock):
    with InputDevice(5):
        switch = open_source(Settings(source="gpio", pin=5, parked_when="open"))
        assert after(15, switch, clock) == UNKNOWN
        assert "cannot read GPIO 5" in switch.fault
    assert (after(15, switch, clock), switch.fault) == (PARKED, None)
    switch.close()
