"""`watch`, in a real terminal, and `snapshot`, against a real daemon that watches the simulated person."""

import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_tracker.cli.main import main
from edge_tracker.config.loading import load_config
from edge_tracker.service.local import NotRunning, ask
from edge_tracker.views.picture import PANEL
from tests.broker import until

COMMAND = Path(sys.executable).with_name("edge-tracker")
TMUX = ["tmux", "-u", "-f", "/dev/null", "-S", "tmux"]  # a server of its own, whose socket is in the test's folder


def status():
    with suppress(NotRunning):
        return ask(load_config(None, []), {"command": "status"})


@contextmanager
def running(source):
    with subprocess.Popen([COMMAND, "run", f"--set=camera.source={source}"], stdout=subprocess.DEVNULL) as daemon:
        try:
            until(status)
            yield daemon
        finally:
            daemon.terminate()


@pytest.fixture
def tmux(tmp_path):
    """Sends a command to a terminal of 80x24 that holds a shell."""
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")

    def tmux(*arguments):
        return subprocess.run([*TMUX, *arguments], cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    tmux("new-session", "-d", "-x", "80", "-y", "24", "sh")
    yield tmux
    tmux("kill-server")


def shown(tmux, *words):
    """The screen, once it holds all the words."""
    return until(lambda: (screen := tmux("capture-pane", "-p")) and all(word in screen for word in words) and screen)


def test_watch_fills_a_terminal_scrolls_and_gives_the_terminal_back(tmux):
    watch = f"clear; {shlex.quote(str(COMMAND))} watch; echo exit $?"
    with running("simulated") as daemon:
        tmux("send-keys", watch, "Enter")
        screen = shown(tmux, "AWAKE", "s  blink", "px apart", "yaw", "PERCLOS", "calibration", "0.20 ┤", "broker: none")
        lines = screen.splitlines()
        assert len(lines) == 24 and "AWAKE" in lines[0] and "broker" in lines[-1] and "…" not in screen
        assert any("⠁" <= character <= "⣿" for character in screen)
        until(lambda: tmux("capture-pane", "-p").splitlines()[2:13] != lines[2:13])

        tmux("send-keys", "C-c")
        assert "PERCLOS" not in shown(tmux, "exit 0")
        assert tmux("display-message", "-p", "#{cursor_flag} #{alternate_on}") == "1 0\n"

        tmux("send-keys", watch, "Enter")
        shown(tmux, "AWAKE")
        daemon.terminate()
        shown(tmux, "edge-tracker has stopped", "exit 1")


def test_snapshot_shows_the_mesh_on_the_face(tmp_path, capsys):
    with running("simulated"):
        until(lambda: status()["face"])
        assert main(["snapshot", str(tmp_path / "view.png")]) == 0
        assert main(["watch"]) == 2
    out, err = capsys.readouterr()
    assert "a face is tracked" in out and "ssh -t" in err
    picture = cv2.imread(str(tmp_path / "view.png")).astype(int)
    rows, columns = np.nonzero(picture[:, :-PANEL, 1] - picture[:, :-PANEL, 2] > 20)
    assert (columns.mean(), rows.mean()) == pytest.approx((320, 245), abs=25)
    assert picture[70:180, -PANEL + 12 : -12].std() > 20


def test_with_no_camera_both_name_the_fault(tmux, tmp_path, capsys):
    with running("/dev/video63"):
        until(lambda: status()["health"]["faults"])
        assert main(["snapshot", str(tmp_path / "view.png")]) == 1
        tmux("send-keys", f"{shlex.quote(str(COMMAND))} watch", "Enter")
        shown(tmux, "UNKNOWN", "camera: ")
    assert "/dev/video63" in capsys.readouterr().err and not (tmp_path / "view.png").exists()


@pytest.mark.parametrize("command", [["watch"], ["snapshot", "view.png"]])
def test_with_no_daemon_they_say_so(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    assert main(command) == 1
    assert "not running" in capsys.readouterr().err
