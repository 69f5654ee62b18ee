"""The report's page, and the command that writes it."""

import re
import shutil
import subprocess
import time
from html.parser import HTMLParser

import numpy as np
import pytest

from edge_tracker.cli.main import main
from edge_tracker.config import history as settings
from edge_tracker.config.loading import build_config
from edge_tracker.records.history_files import HistoryFiles
from edge_tracker.views.report import digest, wording
from edge_tracker.views.report.page import write_report
from tests.records.results import EPOCH, Drive

MARKUP = '<script>alert("x")</script><img src=//example.invalid/a>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += f" {data}"


@pytest.fixture(autouse=True)
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        yield
    time.tzset()


def shift(pictures="none", epoch=EPOCH):
    drive = Drive(build_config(None, {"history.pictures": pictures}), image=np.zeros((240, 320), np.uint8), epoch=epoch)
    drive.play(120, speed_kmh=90).doze().play(28).play(45, "unknown", "eyes_hidden", event="unwatched")
    drive.play(300, "unknown", "parked", speed_kmh=0)
    drive.face = drive.face._replace(person=2)
    drive.play(60, "drowsy", event="drowsy").play(30, "asleep", event="sleep", alarm_id="long", cause="slump")
    return drive.play(5, event="alarm_acknowledged", alarm_id="long", by="button").stop()


def page(tmp_path, entries, name="cab-7"):
    write_report(tmp_path / "report.html", name, entries, wording.LocalTime())
    return Page(tmp_path / "report.html")


def test_it_tells_the_shift_in_plain_words_and_local_time(tmp_path):
    told = page(tmp_path, shift())
    for words in (
        "Fri 15 Jan 2027, 03:00 to 03:09 EST",
        "Alarms 2 1 microsleep, 1 sleep",
        "Drowsy 1 min warned once",
        "Not watched 45 s 15.5% of the time on duty",
        "On duty 4 min 50 s 3 km driven",
        "Fri 15 Jan, 03:02:30 Eyes hidden, as by sunglasses 45 s",
        "Microsleep Fri 15 Jan, 03:02:00 The eyes were shut. Ended by itself after 2.5 s.",
        "The head dropped out of view as the eyes closed. Silenced with the button.",
        "Stints",
    ):
        assert words in told.text
    assert told.tags.count("svg") == 3 + 2 * 2 and "img" not in told.tags


def test_it_loads_nothing_and_text_stays_text(tmp_path):
    entries = shift("face")
    entries.spans[0].stretches[0].state, entries.spans[0].stretches[0].reason = "unknown", MARKUP
    told = page(tmp_path, entries, name=MARKUP + "\udcff")
    assert told.text.count(MARKUP) == 4 and "script" not in told.tags
    assert told.tags.count("img") == 5 and all(link.startswith(("#", "data:")) for link in told.links)
    assert not re.search(r"url\(|@import", (tmp_path / "report.html").read_text())


def test_past_the_limit_the_least_severe_alarms_lose_their_plots_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(digest, "MOST_PLOTS", 1)
    told = page(tmp_path, shift())
    assert told.tags.count("article") == 2 and told.text.index("No plot") < told.text.index("The head dropped")


@pytest.mark.parametrize("seconds", [0.04, 7, 3000, 40_000, 30 * 86_400, 3660 * 86_400])
@pytest.mark.parametrize("clock", [wording.LocalTime(), wording.VideoTime()])
def test_any_period_has_few_enough_ticks_for_a_phone(clock, seconds):
    assert 1 <= len(list(clock.ticks(EPOCH, EPOCH + seconds))) <= 7


def test_the_command_reads_the_period_asked_for(tmp_path, capsys, caplog):
    report = ["report", f"--set=state_dir={tmp_path}", "--out", str(tmp_path / "r.html")]
    assert main(report) == 1 and "there is no history" in capsys.readouterr().err
    files = HistoryFiles(tmp_path)
    for hours_ago in (30, 2):
        for entry in shift(epoch=time.time() - 3600 * hours_ago):
            files.append(entry, settings.History())
    for since, alarms in (([], 2), (["--since", "2d"], 3), (["--since=1 H"], 0)):  # both shifts have the alarm `long`
        assert main([*report, *since]) == 0 and Page(tmp_path / "r.html").tags.count("article") == alarms
    assert "Nothing was recorded" in Page(tmp_path / "r.html").text and "--since" in caplog.text
    with pytest.raises(SystemExit, match="2"):
        main([*report, "--since", "12"])


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_nothing_sticks_out_of_a_phones_width(tmp_path):
    page(tmp_path, shift("face"), name="a-very-long-name" * 4)
    (tmp_path / "phone.html").write_text(
        '<iframe src="report.html" style="width:360px;height:9000px;border:0" onload="'
        "const page = this.contentDocument; document.title = [page.documentElement.scrollWidth,"
        ' [...page.images].filter(image => image.naturalWidth).length]"></iframe>'
    )
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--disable-gpu"]
    browser += [f"--user-data-dir={tmp_path}/profile", "--allow-file-access-from-files", "--dump-dom"]
    shown = subprocess.run([*browser, (tmp_path / "phone.html").as_uri()], capture_output=True, text=True, timeout=120)
    assert "<title>360,5</title>" in shown.stdout
