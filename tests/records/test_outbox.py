"""The outbox and its file."""

import json
import random
import sqlite3
import time
from contextlib import closing

import pytest

from edge_tracker.records import outbox, store
from edge_tracker.records.outbox import Outbox
from edge_tracker.service.unfinished import Running
from tests.broker import until


@pytest.fixture
def reopen(tmp_path):
    """Closes the last outbox, and opens the next on the same folder."""
    opened = []

    def reopen(limit=5000):
        if opened:
            opened[-1].close(10)
        opened.append(Outbox(str(tmp_path), limit))
        return opened[-1]

    yield reopen
    opened[-1].close(10)


def add(box, *names):
    for name in names:
        seq = box.next_seq()
        box.add(seq, {"event_type": name, "seq": seq, "late": False})
    box.save()


def taken(box, backlog=10_000):
    return [
        (alert["event_type"], alert["late"])
        for alert in (json.loads(payload) for _, payload in box.alerts.take(backlog))
    ]


def test_a_fresh_alert_goes_before_the_backlog_even_when_there_is_no_room(reopen):
    add(reopen(), "sleep", "eyes_opened", "drowsy")
    box = reopen()
    add(box, "microsleep")
    assert taken(box, backlog=1) == [("microsleep", False), ("sleep", True)]
    add(box, "unresponsive")
    assert taken(box, backlog=-3) == [("unresponsive", False)]
    assert taken(box) == [("eyes_opened", True), ("drowsy", True)]


def test_an_alert_leaves_only_when_settled(reopen):
    box = reopen()
    add(box, "microsleep", "sleep", "unresponsive")
    (first, _), (second, _), _ = box.alerts.take(0)
    box.alerts.settle(first)
    box.alerts.put_back([second])
    assert taken(box) == [("sleep", True)]
    box.take_back()
    assert taken(box) == taken(reopen()) == [("sleep", True), ("unresponsive", True)]


def test_a_full_outbox_drops_the_oldest_of_the_least_urgent(reopen):
    add(reopen(limit=3), "microsleep", "drowsy", "test", "distracted", "sleep")
    box = reopen()
    assert [name for name, _ in taken(box)] == ["microsleep", "distracted", "sleep"]
    assert box.alerts.dropped == 2


def test_seq_rises_across_restarts_when_the_clock_goes_back_or_the_file_is_lost(reopen, tmp_path, monkeypatch):
    box = reopen()
    last = max(box.next_seq() for _ in range(3 * outbox.SEQ_BLOCK))
    monkeypatch.setattr(time, "time_ns", lambda: 0)
    box = reopen()
    assert box.next_seq() > last
    box.close(10)
    (tmp_path / store.FILE_NAME).unlink()
    monkeypatch.setattr(time, "time_ns", lambda: int((time.time() + 3600) * 1e9))
    assert reopen().next_seq() > last


def test_nothing_is_written_while_nothing_happens(reopen, tmp_path):
    box = reopen()
    add(box, "sleep")
    box.close(10)
    before = (tmp_path / store.FILE_NAME).read_bytes()
    reopen().close(10)
    assert (tmp_path / store.FILE_NAME).read_bytes() == before


def test_what_can_be_read_of_a_damaged_file_is_kept(reopen, tmp_path):
    box = reopen()
    add(box, *["sleep"] * 1000)
    box.close(10)
    with (tmp_path / store.FILE_NAME).open("r+b") as file:
        file.seek(file.read().index(b'"seq":%d' % list(box.alerts.rows)[900]))
        file.write(b"\xff" * 8192)
    box = reopen()
    salvaged = len(box)
    assert 500 < salvaged < 1000 and (tmp_path / "outbox.damaged").exists()
    assert len(reopen()) == salvaged


def test_no_garbled_byte_keeps_a_new_alert_from_being_stored(reopen, tmp_path):
    box, file, chance = reopen(), tmp_path / store.FILE_NAME, random.Random(0)
    add(box, "drowsy", "distracted")
    box.close(10)
    sound = file.read_bytes()
    places = [place for place, byte in enumerate(sound) if byte and place >= 100]  # past the header's versions
    for place in chance.sample(places, 40):
        file.write_bytes(sound[:place] + bytes([chance.randrange(128, 256)]) + sound[place + 1 :])
        add(reopen(limit=2), "sleep")
        box = reopen()
        assert ("sleep", True) in taken(box)
        box.close(10)


def test_a_garbled_row_or_note_is_left_out(reopen, tmp_path):
    box = reopen()
    add(box, "microsleep", "sleep")
    box.close(10)
    with closing(sqlite3.connect(tmp_path / store.FILE_NAME)) as database, database:
        database.execute("UPDATE alerts SET payload = x'ff00' WHERE seq = (SELECT min(seq) FROM alerts)")
        database.execute("UPDATE notes SET value = '[]'")
    box = reopen()
    assert taken(box) == [("sleep", True)] and box.next_seq() > 0


FORMAT_1 = """
    CREATE TABLE alerts (seq INTEGER PRIMARY KEY, urgency INTEGER NOT NULL, payload BLOB NOT NULL);
    CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
    INSERT INTO alerts VALUES (7, 2, CAST('{"event_type":"sleep","seq":7,"late":true}' AS BLOB));
    INSERT INTO notes VALUES ('seq', CAST('9000000000000' AS BLOB)), ('dropped', CAST('3' AS BLOB)),
        ('camera_lost', CAST('"frozen"' AS BLOB)),
        ('alarm', CAST('{"alarm_id":"a","step":"sleep","shut_for_s":3.0,"boot_id":"b","monotonic_s":5.0}' AS BLOB));
    PRAGMA user_version = 1;
"""


def test_format_1_opens_whole_and_is_migrated(reopen, tmp_path):
    """Devices hold files like this, so it is never edited: a new format gets a migration and a sample of its own."""
    with closing(sqlite3.connect(tmp_path / "outbox.sqlite3")) as database:
        database.executescript(FORMAT_1)
    box = reopen()
    assert taken(box) == [("sleep", True)]
    assert (box.alerts.dropped, box.note("camera_lost", str)) == (3, "frozen")
    assert box.next_seq() >= 9000000000000
    assert box.note("alarm", Running) == Running("b", 5.0, "a", "sleep", 3.0)
    add(box, "drowsy")
    assert (reopen().note("format", int), len(reopen())) == (2, 2)


def test_a_newer_format_is_left_untouched(reopen, tmp_path):
    with closing(sqlite3.connect(tmp_path / store.FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 2")
    before = (tmp_path / store.FILE_NAME).read_bytes()
    box = reopen()
    add(box, "sleep")
    assert taken(box) == [("sleep", False)] and "newer" in box.fault
    box.close(10)
    assert (tmp_path / store.FILE_NAME).read_bytes() == before


def test_when_the_file_can_be_used_again_both_its_alerts_and_those_in_memory_are_kept(reopen, tmp_path, monkeypatch):
    monkeypatch.setattr(outbox, "RETRY_S", 0.02)
    first = reopen()
    add(first, "microsleep")
    time.sleep(0.01)
    second = Outbox(str(tmp_path), 10)
    add(second, "sleep")
    assert "another edge-tracker" in second.fault
    first.close(10)
    until(lambda: second.fault is None)
    second.close(10)
    assert taken(reopen()) == [("microsleep", True), ("sleep", True)]
