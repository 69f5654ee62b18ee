"""The history's files."""

import pytest

from edge_tracker.config import history as settings
from edge_tracker.records import history_files
from edge_tracker.records.entries import Span, Stretch
from edge_tracker.records.history import History
from edge_tracker.records.history_files import HistoryFiles
from tests.broker import until
from tests.records.results import EPOCH

HOUR, DAY = 3600, 86_400
USUAL = settings.History()


def span(time, seconds=50.0, synced=True, stretches=1):
    parts = [Stretch(seconds / stretches, "awake", "")] * stretches
    return Span(t=0.0, time=time, clock_synced=synced, duration_s=seconds, stretches=parts)


def times(folder, since=0):
    return [entry.time for entry in history_files.read(folder, since)]


def test_what_is_older_than_the_days_goes(tmp_path):
    files = HistoryFiles(tmp_path)
    for hour in range(0, 5 * 24, 3):
        files.append(span(last := EPOCH + hour * HOUR), settings.History(keep_days=2))
    assert last - 2 * DAY <= times(tmp_path)[0] <= last - 2 * DAY + 3 * HOUR
    assert times(tmp_path, since=last - 4 * HOUR) == [last - 3 * HOUR, last]
    files.append(span(last + 50), settings.History(keep_days=0))
    assert not list(files.folder.iterdir())


def test_the_size_is_never_passed_and_the_newest_stays(tmp_path):
    sizes = []
    for run in range(3):
        files = HistoryFiles(tmp_path)
        for number in range(60):
            files.append(span(last := EPOCH + 50 * (60 * run + number), stretches=700), settings.History(max_mb=1))
            sizes.append(sum(512 * path.stat().st_blocks for path in files.folder.iterdir()))
    assert 800_000 < sizes[-1] <= max(sizes) <= 1_000_000 and times(tmp_path)[-1] == last


def test_a_line_cut_short_or_garbled_costs_only_itself(tmp_path):
    files = HistoryFiles(tmp_path)
    for number in range(3):
        files.append(span(EPOCH + number), USUAL)
    (file,) = files.folder.iterdir()
    file.write_bytes(b"\0\xff" + file.read_bytes()[:-9])
    (files.folder / "notes.txt").write_text("somebody's")
    HistoryFiles(tmp_path).append(span(EPOCH + 3), USUAL)
    assert times(tmp_path) == [EPOCH + 1, EPOCH + 3] and (files.folder / "notes.txt").exists()


@pytest.mark.parametrize("behind_s", [9 * HOUR, 21 * DAY, -HOUR])
def test_a_run_that_began_with_a_wrong_clock_is_put_right_when_the_clock_is_set(tmp_path, behind_s):
    files = HistoryFiles(tmp_path)
    right = [EPOCH + 1800 * number for number in range(7)]
    for number, time in enumerate(right):
        synced = number >= 5
        files.append(span(time if synced else time - behind_s, 1800, synced), USUAL)
    assert times(tmp_path, since=EPOCH) == right
    assert all(entry.clock_synced for entry in history_files.read(tmp_path, 0))


def test_a_full_disk_is_reported_and_made_up_for(disk):
    disk.fill()
    history = History(str(disk.path), USUAL)
    history.add(span(EPOCH))
    assert "No space left" in until(lambda: history.fault)
    disk.free()
    history.add(span(EPOCH + 50))
    history.close(10)
    assert times(disk.path) == [EPOCH, EPOCH + 50] and history.fault is None
