"""What every command shares, and `check-config`."""

import os
import subprocess
import sys

import pytest
import yaml

from edge_tracker.cli import check_config
from edge_tracker.cli.main import COMMANDS, main

COMMAND = [sys.executable, "-c", "import sys; from edge_tracker.cli.main import main; sys.exit(main())"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_config_and_overrides(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert "[--config FILE] [--set KEY=VALUE]" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("arguments", [[], ["wach"], ["check-config", "extra"]])
def test_bad_usage_exits_with_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)


def test_check_config_prints_the_settings_in_force_as_a_config(capsys, tmp_path):
    assert main(["check-config", "--set", "mqtt.username=007", "--set", "mqtt.password=hunter2"]) == 0
    shown = capsys.readouterr().out
    assert yaml.safe_load(shown)["mqtt"]["password"] == "********"
    (tmp_path / "again.yaml").write_text(shown)
    assert main(["check-config", "--config", str(tmp_path / "again.yaml")]) == 0
    assert yaml.safe_load(capsys.readouterr().out) == yaml.safe_load(shown)


def test_faults_go_to_standard_error_with_exit_2(capsys):
    assert main(["check-config", "--set", "camera.rotate=1", "--set", "camera.source=absent.mp4"]) == 2
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 2)


@pytest.mark.parametrize(
    ("error", "code", "line"),
    [(KeyboardInterrupt(), 130, "interrupted"), (OSError(28, "No space left", "a.csv"), 1, "a.csv: No space left")],
)
def test_a_stopped_command_says_so_in_one_line(monkeypatch, capsys, error, code, line):
    def run(args, config):
        raise error

    monkeypatch.setattr(check_config, "run", run)
    assert main(["check-config"]) == code
    assert capsys.readouterr().err == line + "\n"


def test_a_closed_pipe_ends_it_quietly():
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run([*COMMAND, "check-config"], stdout=write_end, stderr=subprocess.PIPE, text=True)
    os.close(write_end)
    assert done.returncode == 141
    assert "Error" not in done.stderr


def test_check_config_loads_no_heavy_library():
    done = subprocess.run([COMMAND[0], "-Ximporttime", *COMMAND[1:], "check-config"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"numpy", "cv2", "rich", "paho"}
