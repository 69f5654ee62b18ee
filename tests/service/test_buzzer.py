"""The buzzer and the button, on gpiozero's mock pins."""

import time
from contextlib import closing

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from edge_tracker.config import outputs
from edge_tracker.outputs.buzzer import Buzzer
from tests.broker import until
from tests.service.scripted import ABSENT, OPEN, SHUT


@pytest.fixture
def pin(monkeypatch):
    factory = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory.pin
    factory.reset()


def beeps(pin):
    return sum(bool(change.state) for change in pin.states)


def falls_silent(pin):
    """Whether it stays off for longer than any rhythm's gap."""
    before = beeps(pin)
    time.sleep(0.4)
    return beeps(pin) == before and not pin.state


def test_it_sounds_with_no_broker_until_the_eyes_open(pin, start, broker, camera):
    broker.stop()
    start("buzzer.pin=17")
    assert not beeps(pin(17))
    camera.showing = SHUT
    until(lambda: beeps(pin(17)) > 2)
    camera.showing = OPEN
    until(lambda: falls_silent(pin(17)))


def test_it_sounds_again_after_a_restart_until_the_button_is_pressed(pin, start, camera, heard):
    settings = ["buzzer.pin=17", "buzzer.button_pin=27", "buzzer.chirp_on=[]"]
    camera.showing = SHUT
    start(*settings)
    alarm = heard.wait("alert", event_type="unresponsive")
    start.stop()
    assert not pin(17).state
    camera.showing = ABSENT
    start(*settings)
    until(lambda: pin(17).state)
    pin(27).drive_low()
    assert heard.wait("alert", event_type="alarm_acknowledged", by="button")["alarm_id"] == alarm["alarm_id"]
    until(lambda: falls_silent(pin(17)))


def test_an_alarm_is_not_cut_short_by_a_chirp_but_ends_at_its_limit(pin):
    with closing(Buzzer(outputs.Buzzer(pin=17, limit_s=1), print)) as buzzer:
        buzzer.hear("sleep")
        buzzer.hear("unwatched")
        until(lambda: falls_silent(pin(17)))
        assert beeps(pin(17)) == 4


def test_a_passive_buzzer_chirps_with_a_square_wave(pin):
    with closing(Buzzer(outputs.Buzzer(pin=17, tone_hz=2000), print)) as buzzer:
        assert pin(17).frequency is None
        buzzer.hear("recovered")
        buzzer.hear("drowsy")
        until(lambda: falls_silent(pin(17)))
        assert [change.state for change in pin(17).states if change.state] == [0.5, 0.5]
        assert pin(17).frequency is None  # silence costs no CPU
        buzzer.hear("unresponsive")
        until(lambda: pin(17).frequency == 2000)


def test_an_active_low_buzzer_rests_high(pin):
    with closing(Buzzer(outputs.Buzzer(pin=17, active_high=False), print)) as buzzer:
        assert pin(17).state
        buzzer.hear("unresponsive")
        until(lambda: not pin(17).state)


def test_pins_that_cannot_be_used_are_reported_and_alerts_still_go(start, camera, heard, monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "absent")
    camera.showing = SHUT
    start("buzzer.pin=17")
    heard.wait("alert", event_type="microsleep")
    assert "GPIO" in heard.wait("health")["faults"]["buzzer"]
