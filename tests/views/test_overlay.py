"""The overlay's file, as ffprobe and a browser see it."""

import json
import re
import shutil
import subprocess
from contextlib import closing

import pytest

from edge_tracker.views.overlay import Overlay
from edge_tracker.views.picture import WHOLE_FRAME
from tests.views.test_drawings import view

TIMES = [0, 0.04, 0.08, 0.5, 0.54, 0.58, 0.62, 0.66]


@pytest.fixture
def video(tmp_path):
    with closing(Overlay(tmp_path / "a.mp4", 25, WHOLE_FRAME)) as overlay:
        for t in TIMES:
            overlay.add(view()._replace(t=t), [])
    return tmp_path / "a.mp4"


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
def test_it_is_h264_that_phones_play_with_its_index_first_and_the_frames_own_times(video):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_frames", video]
    found = json.loads(subprocess.check_output(command))
    (stream,) = found["streams"]
    assert (stream["codec_name"], stream["pix_fmt"], stream["profile"]) == ("h264", "yuv420p", "High")
    assert stream["level"] <= 40
    assert [float(frame["pts_time"]) for frame in found["frames"]] == pytest.approx(TIMES)
    assert video.read_bytes().index(b"moov") < video.read_bytes().index(b"mdat")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_decodes_it(video, tmp_path):
    page = tmp_path / "page.html"
    page.write_text('<video src="a.mp4" preload="auto" onloadeddata="document.title = this.videoHeight"></video>')
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    browser += [
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={tmp_path}/profile",
    ]
    shown = subprocess.run([*browser, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120)
    assert re.findall("<title>(.*)</title>", shown.stdout) == ["480"]
