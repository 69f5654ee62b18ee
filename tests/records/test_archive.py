"""Summaries and evidence on their way into the outbox."""

import json
import shutil
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from edge_tracker.config.loading import build_config
from edge_tracker.records import history_files, outbox
from edge_tracker.records.archive import Archive
from edge_tracker.records.entries import Alarm
from edge_tracker.records.outbox import Outbox
from tests.records.results import Drive


@pytest.fixture
def run(tmp_path):
    """A run of the daemon's records. Unless the drive is stopped, it ends as a crash does."""

    @contextmanager
    def run(**settings):
        config = build_config(None, {"state_dir": str(tmp_path), "mqtt.host": "localhost", **settings})
        box = Outbox(str(tmp_path), 10)
        archive = Archive(config, box, on_waiting=lambda: None)
        yield Drive(config, archive, image=np.zeros((240, 320), np.uint8)), box
        archive.close(10)
        box.close(10)

    return run


def waiting(queue):
    return [json.loads(row.payload) for row in queue.rows.values()]


def test_summaries_come_every_quarter_hour_and_never_overlap(run):
    with run() as (drive, box):
        drive.play(1000).doze().play(998)
        drive.face = drive.face._replace(person=2)
        drive.play(30, event="yawn").stop()
    summaries = waiting(box.summaries)
    assert [summary["ended_by"] for summary in summaries] == ["interval", "interval", "person", "stop"]
    assert [summary["duration_s"] for summary in summaries] == approx([900, 900, 200, 30], abs=0.2)
    assert all(before["end"] <= after["start"] for before, after in pairwise(summaries))
    assert [summary["events"] for summary in summaries] == [{}, {"microsleep": 1, "eyes_opened": 1}, {}, {"yawn": 1}]


def test_a_crash_loses_under_a_minute_and_not_the_running_alarm(run, tmp_path):
    with run() as (drive, _):
        drive.play(149)
    with run() as (drive, box):
        assert [(s["ended_by"], round(s["awake_s"])) for s in waiting(box.summaries)] == [("crash", 100)]
        drive.play(20).play(1, "asleep", event="microsleep", alarm_id="a")
    for _ in range(2):
        with run() as (_, box):
            assert [evidence["alarm_id"] for evidence in waiting(box.evidence)] == ["a"]
            assert [summary["events"] for summary in waiting(box.summaries)] == [{}, {"microsleep": 1}]
    assert sum(isinstance(entry, Alarm) for entry in history_files.read(tmp_path, 0)) == 1


def test_pictures_stay_out_of_the_outbox(run, tmp_path):
    with run(**{"history.pictures": "face"}) as (drive, box):
        drive.play(5).doze().play(3).play(1, "asleep", event="microsleep", alarm_id="unfinished")
    jpeg = b"/9j/"  # how one begins, in base64
    assert len(box.evidence) == 1 and jpeg not in (tmp_path / "outbox.sqlite3").read_bytes()
    assert jpeg in history_files.files_in(tmp_path / "history")[0].path.read_bytes()


@pytest.mark.parametrize("settings", [{"mqtt.host": None}, {"mqtt.evidence": False, "mqtt.summaries": False}])
def test_nothing_waits_that_is_not_to_be_sent(run, settings):
    with run(**settings) as (drive, box):
        drive.play(60).doze().stop()
    assert not box.evidence and not box.summaries


def test_evidence_crowds_out_only_its_own_kind(run, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_EVIDENCE", 5)
    with run() as (drive, box):
        box.add(1, {"event_type": "test"})
        for _ in range(20):
            drive.doze()
    assert (len(box), len(box.evidence), box.alerts.dropped) == (1, 5, 0)


def test_on_a_full_disk_the_reserve_takes_alerts_alone(disk):
    box = Outbox(str(disk.path), 5000)
    box.next_seq()
    box.close(10)
    disk.fill()
    box = Outbox(str(disk.path), 5000)
    for seq in range(1000):
        box.finish("evidence", box.evidence, {"t": "0" * 5000})
        box.add(seq, {"event_type": "sleep", "usual size": "0" * 250})
    box.close(10)
    assert box.disk_full and not box.fault and not shutil.disk_usage(disk.path).free
    box = Outbox(str(disk.path), 5000)
    box.close(10)
    assert (len(box), len(box.evidence)) == (1000, 0)
