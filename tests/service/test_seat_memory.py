"""The learned seat, across restarts."""

from contextlib import closing

import pytest

from edge_tracker.cameras.playback import Playback
from edge_tracker.config.loading import load_config
from edge_tracker.records.outbox import Outbox
from edge_tracker.service import feed
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.seat_memory import NOTE, Remembered
from edge_tracker.tracking.seat import Place
from tests.broker import until

DRIVER, MOVED = Place(0.3, 0.4, 0.15, 90.0), Place(0.7, 0.4, 0.15, 130.0)


def seat_of(daemon):
    return daemon.watcher.tracker.seat


def stored(outbox):
    remembered = outbox.note(NOTE, Remembered)
    return remembered and remembered.places


def test_it_is_stored_once_learned_when_it_moves_and_on_stopping(start):
    daemon = start()
    for places in ([DRIVER], [MOVED, DRIVER]):
        seat_of(daemon).places = places
        until(lambda: stored(daemon.reporter.outbox) == places)  # noqa: B023 - called at once
    seat_of(daemon).places = latest = [MOVED._replace(alone_s=140.0)]
    start.stop()
    assert seat_of(start()).places == latest


@pytest.mark.parametrize("change", ["camera.rotate=180", "face.region=[0, 0, 0.5, 1]"])
def test_it_is_not_used_for_another_view(start, change):
    seat_of(start()).places = [DRIVER]
    start.stop()
    assert seat_of(start(change)).places == []


def test_a_recording_neither_gets_it_nor_replaces_it(start, monkeypatch):
    seat_of(start()).places = [DRIVER]
    start.stop()
    monkeypatch.setattr(feed, "open_live", lambda _: Playback("scripted", []))
    config = load_config(None, [])
    with closing(Daemon(config)) as daemon:
        assert seat_of(daemon).places == []
        seat_of(daemon).places = [MOVED]
    outbox = Outbox(config.state_dir, 10)
    outbox.close(10)
    assert stored(outbox) == [DRIVER]


def test_the_tracker_is_told_the_cameras_field_of_view(start, camera):
    tracker = start().watcher.tracker
    camera.field_of_view_deg = 102.0
    until(lambda: tracker.camera_field_of_view_deg == 102)
