"""`demo` and `replay`, through the real tracker."""

import csv
import json
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

import cv2
import pytest

from edge_tracker.cli.main import main
from edge_tracker.simulator import DEMO_FPS, demo_frames
from edge_tracker.simulator.script import BLINKS
from edge_tracker.views.table import COLUMNS
from tests.broker import Broker

COMMAND = Path(sys.executable).with_name("edge-tracker")
FIRST, LAST = 14 * DEMO_FPS, 18 * DEMO_FPS  # a blink, and then the eyes shut 1.8 s in


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "a café [nap].avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), DEMO_FPS, (320, 240), isColor=False)
    for frame in islice(demo_frames(), FIRST, LAST):
        writer.write(frame.image)
    writer.release()
    return path


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Gives a command's exit code, events and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return code, [json.loads(line) for line in out.splitlines()], err

    return run


def times(events, event_type, key="t"):
    return [event[key] for event in events if event["event_type"] == event_type]


def test_the_demo_raises_what_its_script_acts_wherever_the_real_seat_is(run):
    code, events, _ = run("demo", "--set", "face.region=[0.8, 0, 1, 0.2]")
    assert code == 0
    assert times(events, "blink", "start") == pytest.approx(BLINKS, abs=0.15)
    others = [event["event_type"] for event in events if event["event_type"] != "blink"]
    assert others == ["face_found", "yawn", "microsleep", "sleep", "unresponsive", "eyes_opened", "drowsy"]
    assert times(events, "microsleep") == pytest.approx([16.85], abs=0.2)


def test_a_threshold_can_be_tried_on_a_recording(run, clip):
    [usual], [later] = (
        times(run("replay", clip, "--set", f"alerts.microsleep_s={s}")[1], "microsleep") for s in (1, 1.5)
    )
    assert later - usual == pytest.approx(0.5, abs=0.04)


def test_two_replays_of_real_video_give_the_same_bytes_with_or_without_files(carphone, tmp_path):
    def replay(*options):
        done = subprocess.run([COMMAND, "replay", carphone, *options], cwd=tmp_path, capture_output=True, check=True)
        assert b"\x1b" not in done.stderr
        return done.stdout

    first, second = (replay(f"--frames={n}.csv", f"--plot={n}.png", f"--overlay={n}.mp4") for n in "ab")
    assert first == second == replay() and b"face_found" in first
    for suffix in ("csv", "png", "mp4"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_each_file_covers_every_frame_and_shows_the_alarm(run, clip):
    assert run("replay", clip, "--frames", "f.csv", "--plot", "p.png", "--overlay", "50%d: é.mp4")[0] == 0
    rows = list(csv.DictReader(Path("f.csv").read_text().splitlines()))
    assert len(rows) == LAST - FIRST and rows[-1]["level"] == "asleep"
    assert float(rows[-1]["x"]) == pytest.approx(160, abs=5)
    overlay, red = cv2.VideoCapture(str(Path("50%d: é.mp4").absolute())), []
    while (picture := overlay.read()[1]) is not None:
        red.append(picture[4, -4, 2] > 200)
    assert red == [row["level"] == "asleep" for row in rows]
    assert cv2.inRange(cv2.imread("p.png"), (77, 72, 229), (77, 72, 229)).sum() / 255 > 3000


def test_the_manual_explains_every_column():
    manual = (Path(__file__).parents[2] / "docs" / "tuning.md").read_text()
    assert [column for column in COLUMNS if f"`{column}`" not in manual] == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--overlay", "in.mp4"], "the video being read"),
        (["--frames", "link.csv"], "the video being read"),
        (["--plot", "other.mp4"], "must end in .png"),
        (["--plot", "missing/p.png"], "no folder missing"),
        (["--overlay", "."], "is a folder"),
        (["--frames", "new.csv", "--publish"], "mqtt.host"),
    ],
)
def test_a_bad_output_is_refused_before_anything_is_touched(run, clip, options, cause):
    for name in ("in.mp4", "other.mp4"):
        shutil.copy(clip, name)
    Path("link.csv").symlink_to("in.mp4")
    code, events, err = run("replay", "in.mp4", *options)
    assert (code, events, err.count("\n")) == (2, [], 1) and cause in err
    assert [path.read_bytes() == clip.read_bytes() for path in Path().iterdir()] == [True] * 3


def test_a_bad_video_leaves_earlier_outputs_alone(run):
    Path("f.csv").write_text("kept")
    code, _, err = run("replay", "missing.mp4", "--frames", "f.csv")
    assert (code, err, Path("f.csv").read_text()) == (1, "missing.mp4: no such file\n", "kept")


def test_a_truncated_video_fails_but_its_files_hold_what_came_before(run, clip):
    Path("cut.avi").write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    code, events, err = run("replay", "cut.avi", "--frames", "f.csv", "--plot", "p.png", "--overlay", "o.mp4")
    assert code == 1 and "truncated" in err and times(events, "face_found")
    assert cv2.VideoCapture("o.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == Path("f.csv").read_text().count("\n") - 1 > 0
    assert cv2.imread("p.png") is not None


def test_a_terminal_gets_a_progress_bar_and_a_pipe_still_gets_the_events(clip):
    ours, theirs = pty.openpty()
    shown, environment = b"", os.environ | {"TERM": "xterm"}
    with subprocess.Popen([COMMAND, "replay", clip], stdout=subprocess.PIPE, stderr=theirs, env=environment) as replay:
        os.close(theirs)
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
        events = [json.loads(line) for line in replay.stdout]
    assert b"120/120" in shown and b"event_type" not in shown and times(events, "microsleep")


def test_it_publishes_only_when_asked_and_leaves_nothing_retained(run, clip, tmp_path):
    with Broker(tmp_path) as broker:
        heard, settings = broker.listen(), [f"--set={setting}" for setting in broker.settings]
        run("replay", clip, *settings)
        heard.sync()
        assert [message.topic for message in heard.heard] == ["test/sync"]
        _, events, _ = run("replay", clip, "--publish", *settings)
        heard.sync()
        [alert] = heard.on("alert", event_type="microsleep", replay=True)
        assert alert["alarm_id"] and len(heard.on("event", replay=True)) == len(events) - 1
        assert broker.retained() == {}
    code, events, err = run("replay", clip, "--publish", *settings)
    assert (code, events) == (1, []) and "cannot reach" in err


def test_many_videos_and_folders_with_a_bad_one_among_them(run, clip, tmp_path):
    for name in ("day 1/a.avi", "day 1/a.MKV", "day 2/deep/a.avi", "day 2/._a.avi"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, tmp_path / name)
    (tmp_path / "day 1/0.mp4").write_text("not a video")
    (tmp_path / "day 1/notes.txt").touch()
    _, alone, _ = run("replay", clip)

    code, events, err = run("replay", "day 1", "day 2", "day 1/a.avi", "--jobs", 2)
    files = ["day 1/a.MKV", "day 1/a.avi", "day 2/deep/a.avi"]
    assert events == [{"file": file, **event} for file in files for event in alone]
    assert code == 1 and "[1/4] day 1/0.mp4" in err and "1 of 4 videos failed" in err

    assert run("replay", "day 1", "day 2", "--out", "out/new")[:2] == (1, [])
    stems = [f"out/new/{stem}" for stem in ("day 1/a.MKV", "day 1/a.avi", "day 2/deep/a")]
    written = sorted(str(file) for file in Path("out").rglob("*.*"))
    assert written == [stem + suffix for stem in stems for suffix in (".events.jsonl", ".frames.csv")]
    assert [json.loads(line) for line in Path(written[0]).read_text().splitlines()] == alone


@pytest.mark.parametrize("option", [["--frames", "all.csv"], ["--jobs", "0"]])
def test_options_that_make_no_sense_for_many_videos(run, clip, option):
    code, _, err = run("replay", clip, clip.parent, *option)
    assert code == 2 and option[0] in err


def test_a_vehicle_file_holds_the_alarm_until_it_moves(run, clip, tmp_path):
    (tmp_path / "speed.csv").write_text("t,speed_kmh\n0,0\n3.5,25\n")
    _, events, _ = run("replay", clip, "--vehicle", "speed.csv")
    assert [(event["t"], event["speed_kmh"]) for event in events if "cause" in event] == [(3.5, 25)]


def test_a_cameras_address_is_refused_without_repeating_its_password(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["replay", "rtsp://admin:hunter2@camera.invalid/stream"])
    assert "hunter2" not in capsys.readouterr().err
