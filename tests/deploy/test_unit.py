"""The unit and the scripts, as far as they can be checked without booting. tests/vm/run.sh does the rest."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UNIT = ROOT / "systemd/edge-tracker.service"


def run(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_systemd_accepts_every_line_of_the_unit(tmp_path):
    unit = tmp_path / UNIT.name  # `verify` wants the program to exist
    unit.write_text(UNIT.read_text().replace("/opt/edge-tracker/venv/bin/edge-tracker", sys.executable))
    done = run("systemd-analyze", "verify", "--recursive-errors=no", "--man=no", unit)
    assert done.returncode == 0, done.stdout


def test_the_unit_scores_2_or_lower_for_exposure():
    done = run("systemd-analyze", "security", "--offline=true", "--threshold=20", UNIT)
    assert done.returncode == 0, done.stdout


def test_the_scripts_pass_shellcheck():
    scripts = [
        path for glob in ("deploy/*.sh", "scripts/*", "tests/*/*.sh", "training/*.sh") for path in ROOT.glob(glob)
    ]
    done = run("shellcheck", "--external-sources", *scripts)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--weel"], "unknown option --weel"),
        (["--wheel"], "needs a value"),
        (["--rollback", "--mosquitto"], "no other option"),
        (["--model", "absent"], "no such file"),
    ],
)
def test_the_installer_refuses_bad_options_before_it_changes_anything(options, cause):
    done = run("bash", "deploy/install.sh", *options)
    assert done.returncode == 2
    assert cause in done.stdout
