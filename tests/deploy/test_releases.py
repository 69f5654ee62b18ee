"""Switching releases and going back, with a stand-in for systemctl. tests/vm does the same under real systemd."""

import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from edge_tracker.config.loading import load, load_config

ROOT = Path(__file__).parents[2]
# A release's unit says how it behaves: it `runs`, `fails` to start, or `crashes` and is restarted.
SHELL = """
set -euo pipefail
. "$1/deploy/common.sh"; . "$1/deploy/releases.sh"
PREFIX=$PWD UNIT=$PWD/etc/edge-tracker.service COMMAND=$PWD/etc/command DROP_INS=$PWD/etc/config.d TRIAL_S=0
journalctl() { :; }
sync() { :; }
systemctl() {
    case $1-$(<"$UNIT") in
    restart-fails) return 1 ;;
    restart-*) readlink venv >running ;;
    show-crashes) echo >>starts && wc -l <starts ;;
    esac
}
trap remove_unused_releases EXIT
eval "$2"
"""


class Machine:
    def __init__(self, folder):
        self.folder = folder
        (folder / "etc/config.d").mkdir(parents=True)

    def run(self, command):
        done = subprocess.run(["bash", "-c", SHELL, "install.sh", ROOT, command], cwd=self.folder, capture_output=True)
        return done.returncode, done.stderr.decode()

    def install(self, name, unit="runs", check="true"):
        release = self.folder / f"release-{name}"
        for part in "bin", "docs":
            (release / part).mkdir(parents=True)
        (release / "docs" / name).touch()
        (release / "edge-tracker.service").write_text(unit)
        (release / "bin/edge-tracker").write_text(
            f'#!/bin/sh\nif [ "$1" = --version ]; then echo {name}; else {check}; fi'
        )
        (release / "bin/edge-tracker").chmod(0o755)
        return self.run(f"switch_to {release.name}")

    @property
    def releases(self):
        """The one that runs, with its own unit and manual, and then any other that is kept."""
        running = (self.folder / "running").read_text().strip()
        assert (self.folder / "venv").readlink().name == running
        assert (self.folder / "etc/edge-tracker.service").read_text() == "runs"
        assert [page.name for page in (self.folder / "docs").iterdir()] == [running[-1]]
        return running[-1] + "".join(other.name[-1] for other in self.folder.glob("release-*") if other.name != running)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_one_previous_release_is_kept_and_rollback_goes_to_and_fro(machine):
    machine.install("1")
    code, said = machine.run("roll_back")
    assert (code, "no previous release" in said) == (1, True)
    assert [machine.install(name)[0] for name in "23"] == [0, 0]
    assert machine.releases == "32"
    assert (machine.run("roll_back")[0], machine.releases) == (0, "23")
    assert (machine.run("roll_back")[0], machine.releases) == (0, "32")


@pytest.mark.parametrize("unit", ["fails", "crashes"])
def test_a_release_that_does_not_come_up_is_undone(machine, unit):
    machine.install("1")
    machine.install("2")
    code, said = machine.install("3", unit)
    assert (code, machine.releases) == (1, "21")
    assert "2 is running again" in said
    assert (machine.run("roll_back")[0], machine.releases) == (0, "12")


def test_the_first_release_comes_back_though_it_kept_no_copy_of_its_unit(machine):
    machine.install("1")
    machine.run("rm -r release-1/{docs,edge-tracker.service}")
    assert (machine.install("2", "fails")[0], machine.releases) == (1, "1")


@pytest.mark.parametrize(
    ("check", "cause"), [("echo preset: unknown key >&2; exit 2", "preset: unknown key"), ("true", "would not read")]
)
def test_rollback_changes_nothing_if_the_older_release_would_not_follow_the_config(machine, check, cause):
    machine.install("1", check=check)
    machine.install("2")
    (machine.folder / "etc/config.d/fleet.yaml").touch()
    code, said = machine.run("roll_back")
    assert (code, cause in said, machine.releases) == (1, True, "21")


def test_the_config_that_the_installer_writes_sets_only_the_broker_and_lets_a_preset_through(tmp_path):
    script = ". deploy/common.sh; NAME=$(id -gn) CONFIG=$1/config.yaml DROP_INS=$1/config.d"
    script += "; add_config configs/default.yaml yes"
    subprocess.run(["bash", "-ec", script, "install.sh", tmp_path], cwd=ROOT, check=True)
    config = tmp_path / "config.yaml"
    assert list(load(config).places) == ["mqtt.host"]
    config.write_text(config.read_text().replace("#preset: null", "preset: desk"))
    assert load_config(config) == load_config(None, ["preset=desk", "mqtt.host=localhost"])


@pytest.mark.skipif(not shutil.which("dpkg"), reason="needs dpkg")
@pytest.mark.parametrize(("version", "too_old"), [("0.3.9", True), ("0.3.19", True), ("0.3.20", False), (None, False)])
def test_an_old_picamera2_is_noticed(tmp_path, version, too_old):
    venv.create(tmp_path)
    if version:
        (about := next(tmp_path.glob("lib/*/site-packages")) / f"picamera2-{version}.dist-info").mkdir()
        (about / "METADATA").write_text(f"Name: picamera2\nVersion: {version}\n")
    script = ". deploy/common.sh; PYTHON=$1/bin/python; picamera2_is_too_old"
    assert (subprocess.run(["bash", "-c", script, "install.sh", tmp_path], cwd=ROOT).returncode == 0) == too_old
