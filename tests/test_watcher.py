"""The public interface: `Watcher` and `analyze`."""

import json
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest

from edge_tracker import Watcher, analyze
from edge_tracker.cli.main import main
from edge_tracker.errors import ConfigError
from edge_tracker.simulator import DEMO_FPS, demo_frames
from edge_tracker.views.table import COLUMNS

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def frames():
    """A blink, and then the eyes shut 1.8 s in."""
    return list(islice(demo_frames(), 14 * DEMO_FPS, 18 * DEMO_FPS))


def watch(frames, convert=lambda image: image, since=0, speed_kmh=None, **how):
    watcher = Watcher(**how)
    return [watcher.process(convert(image), since + t, speed_kmh) for image, t in frames]


def alarms(results):
    return [event["t"] for result in results for event in result.events if event["event_type"] == "microsleep"]


def test_a_result_has_the_level_the_columns_and_plain_events(frames):
    results = watch(frames)
    assert (results[10].level, results[-1].level, results[-1].reasons) == ("awake", "asleep", ("microsleep",))
    row = {column: getattr(results[-1].face, column) for column in COLUMNS}
    assert (row["frame"], row["t"], row["level"]) == (119, frames[-1].t, "asleep") and row["openness"] < 0.2
    assert results[0].events == [{"event_type": "face_found", "t": 14.0, "reason": "detected"}]


def test_bgr_any_strides_a_reused_array_and_any_clock_give_the_same_alarm(frames):
    def reused(image, buffer=np.empty_like(frames[0].image)):  # noqa: B008
        buffer[:] = image
        return buffer

    def bgr(image):
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)

    [alarm] = alarms(watch(frames))
    for convert in (bgr, lambda image: bgr(image[::-1])[::-1, :, ::-1], np.asfortranarray, reused):
        assert alarms(watch(frames, convert)) == [alarm]
    assert alarms(watch(frames, since=1.8e9)) == [pytest.approx(1.8e9 + alarm, abs=0.04)]
    assert alarms(watch(frames, since=-100)) == [pytest.approx(alarm - 100, abs=0.04)]


@pytest.mark.parametrize(
    "image",
    [
        None,
        [[0] * 64] * 64,
        np.zeros((64, 64)),
        *(np.zeros(s, np.uint8) for s in [64, (64, 64, 4), (3, 64, 64), (0, 0)]),
    ],
)
def test_anything_else_is_refused_with_what_is_allowed(image):
    with pytest.raises(ValueError, match=r"uint8.*\(height, width\).*\(height, width, 3\)"):
        Watcher().process(image, 0)


@pytest.mark.parametrize("t", [0.5, float("nan")])
def test_time_must_not_go_back(frames, t):
    watcher = Watcher()
    watcher.process(frames[0].image, 1)
    with pytest.raises(ValueError, match=str(t)):
        watcher.process(frames[1].image, t)


def test_settings_override_the_file_and_the_machines_own_is_not_read(frames, tmp_path, monkeypatch):
    [alarm], file = alarms(watch(frames)), tmp_path / "config.yaml"
    file.write_text("alerts: {microsleep_s: 2}")
    monkeypatch.setenv("CONFIGURATION_DIRECTORY", str(tmp_path))
    assert alarms(watch(frames)) == [alarm]
    later = watch(frames, config=str(file), settings={"alerts.microsleep_s": 1.5})
    assert alarms(later) == [pytest.approx(alarm + 0.5, abs=0.04)]
    with pytest.raises(ConfigError, match="microslep_s"):
        Watcher(settings={"alerts.microslep_s": 1})


def test_a_standstill(frames):
    results = watch(frames, speed_kmh=0)
    assert (alarms(results), results[-1].reasons) == ([], ("parked",))


def test_analyze_gives_what_replay_does(carphone, capsys, tmp_path):
    video = analyze(carphone)
    assert main(["replay", str(carphone), "--frames", str(tmp_path / "frames.csv")]) == 0
    assert video.events == [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    written = pd.read_csv(tmp_path / "frames.csv")
    given = pd.DataFrame(video.frames).fillna(np.nan).astype(written.dtypes)
    pd.testing.assert_frame_equal(given, written, atol=0.001)
    assert len(pd.DataFrame(video.blinks)) == sum(event["event_type"] == "blink" for event in video.events) > 0


def test_the_example_plots_a_video(carphone, tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/plot_lids.py", carphone, tmp_path / "lids.png"], check=True)
    assert cv2.imread(str(tmp_path / "lids.png")).std() > 0


def test_the_manuals_code_runs(carphone, capsys):
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(code.replace("drive.mp4", str(carphone)), {})
    assert "face_found" in capsys.readouterr().out


def test_importing_the_package_loads_no_library():
    code = "import sys, edge_tracker; assert not {'numpy', 'cv2', 'msgspec'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
