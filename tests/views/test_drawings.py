"""The drawings, from made-up readings."""

import csv
import io

import cv2
import numpy as np
import pytest
from rich.console import Console

from edge_tracker.config.schema import Config
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Result, Status
from edge_tracker.rules.usual_pose import UsualPose
from edge_tracker.rules.vehicle import UNKNOWN
from edge_tracker.views.dashboard import Dashboard
from edge_tracker.views.overlay import Overlay
from edge_tracker.views.picture import PANEL, WHOLE_FRAME, View, draw_view
from edge_tracker.views.plot import COLUMNS, Plot
from edge_tracker.views.table import Table
from tests.rules.timeline import AWAKE

OPEN = Status("awake", (), None, 1.0, 0.02, 1.0, 12.0, 1.0)
BLIND = Status("unknown", ("no_face",), None, None, None, 0.0, None, 0.0)
HEALTH = {
    **{"fps": 30.0, "cpu_percent": 1.0, "dropped_frames": 0, "temperature_c": 51.0, "undervoltage": False},
    **{"camera": "[bold]cam", "detector": "yunet", "connected": True, "outbox_depth": 0, "faults": {}, "version": "1"},
}


def view(width=320, height=240):
    corners = np.array([(0.25, 0.25), (0.75, 0.25), (0.5, 0.75)]) * (width, height)
    patches = [np.full((42, 40), grey, np.uint8) for grey in (77, 177)]
    return View(1.0, np.zeros((height, width), np.uint8), AWAKE, OPEN, 0.2, corners, np.array([[0, 1, 2]]), patches)


def screen(*messages, width=80, height=24):
    dashboard, console = Dashboard(), Console(file=io.StringIO(), width=width, height=height)
    plain = {"t": 0, "frame_size": (320, 240), "face": AWAKE._asdict(), "status": OPEN._asdict(), "threshold": 0.2}
    for message in messages:
        dashboard.update({**plain, "health": HEALTH, "trace": [], "events": [], **message})
    console.print(dashboard)
    return console.file.getvalue().splitlines()


def has_dots(line):
    return any("⠁" <= character <= "⣿" for character in line)


@pytest.mark.parametrize("size", [(320, 240), (177, 145), (1080, 1920), (3840, 2160), (2000, 48), (48, 2000)])
def test_the_mesh_lands_on_its_pixels_beside_both_patches(size):
    picture = draw_view(view(*size))
    scene, panel = picture[:, :-PANEL].astype(int), picture[:, -PANEL:]
    rows, columns = np.nonzero(scene[..., 1] - scene[..., 2] > 20)
    width = scene.shape[1]
    assert (columns.min(), columns.max()) == pytest.approx((width / 4, width * 3 / 4), abs=3)
    assert rows.min() == pytest.approx(min(480, width * size[1] / size[0]) / 4, abs=3)
    assert all((panel == grey).all(axis=2).sum() > 10_000 for grey in (77, 177))
    assert picture.shape[0] % 2 == picture.shape[1] % 2 == 0


def test_with_no_face_the_frame_is_left_clear_but_for_the_region():
    empty = view()._replace(face=None, status=BLIND, vertices=None, patches=None)
    assert not draw_view(empty)[:, :-PANEL].any()
    rows, columns = np.nonzero(draw_view(empty, (0.5, 0, 1, 0.5))[:, :-PANEL, 2])
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (320, 0, 639, 240)


def test_the_close_up_shows_both_eyes_level():
    tilted = view()._replace(face=AWAKE._replace(x=100, y=100, size=50, roll=36.87), patches=None)
    without = draw_view(tilted)
    for eye in ((80, 85), (120, 115)):
        cv2.circle(tilted.image, eye, 2, 255, cv2.FILLED)
    rows, columns = np.nonzero(cv2.absdiff(draw_view(tilted), without)[:, -PANEL:, 0] > 128)
    assert np.ptp(rows) < 12 and np.ptp(columns) == pytest.approx(125, abs=4)


def test_an_overlay_on_a_full_disk_is_reported(tmp_path):
    (path := tmp_path / "full.mp4").symlink_to("/dev/full")
    overlay = Overlay(path, 30, WHOLE_FRAME)
    with pytest.raises(EdgeTrackerError, match=r"full\.mp4"):
        overlay.add(view(), [])
        overlay.close()


def test_the_table_leaves_what_was_not_seen_empty(tmp_path):
    table = Table(path := tmp_path / "frames.csv")
    table.add(Result(0.0, AWAKE._replace(yaw=-12.5), OPEN, [], UNKNOWN))
    table.add(Result(0.04, None, BLIND, [], UNKNOWN))
    table.close()
    seen, unseen = csv.DictReader(path.read_text().splitlines())
    assert (seen["yaw"], seen["openness"], seen["level"]) == ("-12.500", "1.000", "awake")
    assert {key: value for key, value in unseen.items() if value != ""} == {
        "frame": "1",
        "t": "0.040",
        "level": "unknown",
    }


def test_an_hour_is_plotted_with_few_points_and_keeps_a_blink_of_one_frame(tmp_path):
    plot, usual = Plot(tmp_path / "plot.png", "an hour", Config()), UsualPose()
    for index in range(108_000):
        status = OPEN._replace(openness=0.0) if index == 54_001 else OPEN
        plot.add(Result(index / 30, AWAKE, status, [], UNKNOWN), usual)
    openness, threshold = plot.figure().axes[1].lines
    assert len(openness.get_xdata()) <= 2 * COLUMNS
    assert openness.get_xdata()[np.argmin(openness.get_ydata())] == pytest.approx(30, abs=0.05)  # minutes
    assert threshold.get_ydata()[0] == Config().eyes.closed_threshold


def test_a_plot_of_one_empty_frame_with_an_awkward_name(tmp_path):
    plot = Plot(path := tmp_path / "plot.png", r"$\oops_$ é.mp4", Config())
    plot.add(Result(0.0, None, BLIND, [Event("camera_lost", 0.0, reason="covered")], UNKNOWN), UsualPose())
    plot.close()
    assert cv2.imread(str(path)).std() > 0


def test_a_blink_of_one_frame_reaches_the_foot_of_the_trace():
    steady = [(index / 30, 1.0) for index in range(600)]
    for blink in (None, *range(400, 405)):
        trace = [(t, 0.0 if index == blink else openness) for index, (t, openness) in enumerate(steady)]
        [foot] = [line for line in screen({"trace": trace}) if line.startswith("0.00")]
        assert has_dots(foot) == (blink is not None)


def test_the_trace_shows_no_eyes_while_it_sees_none():
    seen = {"trace": [(index / 30, 1.0) for index in range(450)]}
    unseen = screen(seen, {"trace": [(index / 30, None) for index in range(450, 950)], "face": None})
    assert "░" * 70 in unseen[5] and not any(map(has_dots, unseen))
    assert not any(map(has_dots, screen(seen, {"t": None, "frame_size": None, "face": None})))


def test_blinks_do_not_push_an_alert_off_the_screen():
    events = [Event("microsleep", 1.0), *(Event("blink", t, t, 0.2) for t in range(2, 30))]
    text = "\n".join(screen({"events": [event.payload() for event in events]}))
    assert "1.0 s  microsleep" in text and "29.0 s  blink" in text


def test_a_fault_is_shown_in_full_and_names_stay_text():
    fault = "cannot reach [/broker] " + "far away " * 10 + "REMEDY"
    lines = screen({"health": HEALTH | {"faults": {"broker": fault}, "connected": False, "undervoltage": True}})
    assert len(lines) == 24
    assert all(word in "\n".join(lines) for word in ("[/broker]", "REMEDY", "[bold]cam", "undervoltage"))


@pytest.mark.parametrize(("width", "height"), [(10, 3), (40, 12), (200, 60)])
def test_the_level_shows_in_a_terminal_of_any_size(width, height):
    lines = screen({"trace": [(0, 1.0), (0.1, 0.0)]}, width=width, height=height)
    assert "AWAKE" in lines[0] and len(lines) == height and max(map(len, lines)) <= width
