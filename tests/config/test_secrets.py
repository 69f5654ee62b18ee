"""What the commands print of a config: never a password, and in any locale."""

import os
import subprocess
import sys

import pytest

from edge_tracker.cli.main import main
from edge_tracker.config.addresses import shown_source

SHOWN = {
    "rtsp://admin:hunter2@cam:554/1": "rtsp://cam:554",
    "rtsp://admin:hun@ter2@cam/1": "rtsp://cam",
    "rtsp://cam/user=admin&pass=hunter2": "rtsp://cam",
    "rtsp://cam/user=admin_password=hun@ter2_channel=1": "rtsp://cam",
    "rtsp://127.0.0.1:554/user=admin_password=hun@ter2_channel=1": "rtsp://127.0.0.1:554",
    "http://[::1]:81?pwd=hunter2": "http://[::1]:81",
    "rtsp://cam/admin/hunter2/1": "rtsp://cam",
    "rtsp://admin:hun/ter2@cam/1": "rtsp://********",
    "rtsp://admin:2222#2@cam/1": "rtsp://********",
    "rtsp://admin:hun@ter2/x@cam/1": "rtsp://********",
    "rtsp://admin:hunter2": "rtsp://********",
}
NO_SCHEME = [
    "admin:hunter2@cam/1",
    "//admin:hunter2@cam/1",
    "rtsp:/admin:hunter2@cam/1",
    "rtsp//admin:hunter2@cam/1",
    " rtsp://admin:hunter2@cam/1",
    "cam/user=admin&pass=hunter2",
    "cam.example/admin/hunter2/1",
]


@pytest.mark.parametrize(("address", "shown"), SHOWN.items())
def test_only_a_cameras_scheme_host_and_port_are_shown(address, shown, capsys):
    login = ["--set", "mqtt.username=a", "--set", "mqtt.password=hunter2"]
    assert main(["check-config", "--set", f"camera.source={address}", *login]) == 0
    printed = capsys.readouterr().out
    assert shown in printed
    assert "ter2" not in printed
    assert shown_source(address) == shown


@pytest.mark.parametrize("command", ["check-config", "run", "doctor"])
@pytest.mark.parametrize("address", NO_SCHEME)
def test_an_address_without_its_scheme_is_refused_unquoted(command, address, capsys):
    assert main([command, "--set", f"camera.source={address}"]) == 2
    printed = "".join(capsys.readouterr())
    assert "must start with rtsp://" in printed
    assert "ter2" not in printed


def test_a_file_may_be_named_like_an_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cab@12:30.mp4").touch()
    assert main(["check-config", "--set", "camera.source=cab@12:30.mp4"]) == 0


@pytest.mark.parametrize("locale", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "ascii"}])
def test_accents_survive_an_ascii_locale(tmp_path, locale):
    (tmp_path / "café.mp4").touch()
    (tmp_path / "c.yaml").write_text("camera: {source: café.mp4}")
    command = [sys.executable, "-c", "from edge_tracker.cli.main import main; raise SystemExit(main())", "check-config"]
    command += ["--config", tmp_path / "c.yaml", "--set", "mqtt.username=zoë"]
    done = subprocess.run(command, env=os.environ | locale, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "username: zo" in done.stdout
