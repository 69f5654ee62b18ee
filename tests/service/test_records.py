"""Evidence, summaries and history, from the running daemon."""

import time

from pytest import approx

from edge_tracker.cli.main import main
from tests.broker import until
from tests.service import shift
from tests.service.scripted import OPEN, SHUT

HOURS = 2


def test_a_short_shift_adds_up_through_an_outage_and_two_kills(tmp_path):
    heard, _ = shift.drive_shift(tmp_path, HOURS, fps=10, epoch=time.time() - 3600 * HOURS)
    for name, (scripted, summed) in shift.compare(heard, HOURS).items():
        # The eyes are called hidden only after 1.5 s, which in so short a shift is more than 1% of that time.
        assert summed == approx(scripted, rel=0.01, abs=2 if name == "unknown_s" else 0), name
    assert not any(shift.faults(heard, tmp_path).values()), shift.faults(heard, tmp_path)
    assert len(shift.once(heard.on("summary", ended_by="crash"))) == 2


def test_report_has_what_the_running_daemon_has_just_seen(start, camera, heard, tmp_path):
    start("history.pictures=face")
    heard.wait("state", level="awake")
    camera.showing = SHUT
    alarm = heard.wait("alert", event_type="microsleep")
    camera.showing = OPEN
    evidence = heard.wait("evidence")
    assert (evidence["alarm_id"], evidence["alarm_t"]) == (alarm["alarm_id"], alarm["t"])
    assert main(["report", "--out", str(tmp_path / "page.html")]) == 0
    assert "How open the eyes were" in (tmp_path / "page.html").read_text()
    start.stop()
    assert until(lambda: heard.on("summary"))[0]["events"]["microsleep"] == 1


def test_a_recording_gets_the_same_page(tmp_path):
    assert main(["demo", "--report", str(tmp_path / "page.html"), "--set=history.pictures=eyes"]) == 0
    page = (tmp_path / "page.html").read_text()
    assert page.count("<article") == 1 and "Unresponsive" in page and page.count("<img") == 5
