"""What one run of the daemon leaves unfinished, and the next does with it."""

import os
import time

import pytest

from edge_tracker.config.loading import load_config
from edge_tracker.records.outbox import Outbox
from edge_tracker.service import unfinished
from tests.broker import until
from tests.service.scripted import ABSENT, OPEN, SHUT, dozing


def leave(**notes):
    outbox = Outbox(str(load_config(None).state_dir), 10)
    for name, value in notes.items():
        outbox.set_note(name, value)
    outbox.close(5)


def alarm(age_s=0, boot_id=None):
    """With the fields of format 1."""
    moment = {"boot_id": boot_id or unfinished.BOOT_ID.read_text().strip(), "monotonic_s": time.monotonic() - age_s}
    return {"alarm_id": "last-night", "step": "microsleep", "shut_for_s": 1.0, **moment}


def test_a_recent_alarm_goes_on_and_a_lost_camera_is_restored(start, camera, heard):
    leave(alarm=alarm(), camera_lost="unplugged")
    camera.showing = ABSENT
    start()
    assert heard.wait("alert", event_type="unresponsive")["alarm_id"] == "last-night"
    assert heard.wait("alert", event_type="camera_restored")["reason"] == "unplugged"


@pytest.mark.parametrize("old", [{"age_s": 61}, {"boot_id": "another"}])
def test_an_old_alarm_is_closed_and_raises_nothing_at_an_empty_seat(start, camera, heard, old):
    leave(alarm=alarm(**old))
    camera.showing = ABSENT
    start()
    heard.wait("alert", event_type="unwatched")
    closed, *others = heard.on("alert")
    assert not any("alarm_id" in alert for alert in others)
    assert (closed["event_type"], closed["by"], closed["alarm_id"]) == ("alarm_acknowledged", "restart", "last-night")
    camera.showing = SHUT
    assert heard.wait("alert", event_type="microsleep")["alarm_id"] != "last-night"


def test_an_alarm_in_a_folder_that_cannot_be_written_never_sounds_and_ends_as_one_event(start, heard, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    for run in (1, 2):
        leave(alarm=alarm())
        start()
        until(lambda run=run: len(heard.on("alert", by="restart")) >= run)
        start.stop()
    assert len({alert["id"] for alert in heard.on("alert")}) == 1
    assert not heard.on("state", level="asleep")


def test_a_long_alarm_is_still_recent_after_a_crash(start, camera, heard, monkeypatch):
    monkeypatch.setattr("edge_tracker.service.daemon.REFRESH_S", 0.1)
    camera.showing = SHUT
    outbox = start().reporter.outbox
    heard.wait("alert", event_type="unresponsive")
    last_step = time.monotonic()
    until(lambda: outbox.note("alarm", unfinished.Running).monotonic_s > last_step + 0.2)


def test_drowsy_outlives_a_restart_and_then_ends(start, camera, heard):
    camera.script = dozing
    start("alerts.recovered_s=5")
    heard.wait("alert", event_type="drowsy")
    start.stop()
    camera.script, camera.showing = None, OPEN
    start("alerts.recovered_s=5")
    assert "by" not in heard.wait("alert", event_type="recovered")
    assert len({alert["id"] for alert in heard.on("alert", event_type="drowsy")}) == 1
