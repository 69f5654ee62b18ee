"""One config for many devices: presets, merged files, config.d, `{device_id}`, the hash, reloads and Python values."""

import os
from pathlib import Path

import numpy as np
import pytest
import yaml

from edge_tracker.cli.main import main
from edge_tracker.config import host
from edge_tracker.config.fleet import config_hash
from edge_tracker.config.loading import build_config, load_config
from edge_tracker.config.reloading import Reloader
from edge_tracker.errors import ConfigError

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture
def etc():
    """Writes a file into the machine's config folder."""

    def write(name, text):
        path = Path(os.environ["CONFIGURATION_DIRECTORY"]) / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return write


def test_several_files_merge_in_order_and_check_config_says_which_set_what(etc, capsys):
    fleet = etc("fleet.yaml", "preset: desk\nmqtt:\n  host: a\n  port: 1\nalerts:\n  sleep_s: 9")
    cab = etc("cab.yaml", "mqtt:\n  port: 2")
    assert main(["check-config", "--config", str(fleet), "--config", str(cab), "--set", "device_id=007"]) == 0
    printed = capsys.readouterr().out
    assert {
        f"  host: a  # {fleet}:3",
        f"  port: 2  # {cab}:2",
        f"  sleep_s: 9.0  # {fleet}:6",
        "  microsleep_s: 3.0  # preset desk",
        "device_id: '007'  # --set",
        "  rotate: 0",
    } <= set(printed.splitlines())
    assert yaml.safe_load(printed)["mqtt"]["port"] == 2
    assert load_config(etc("again.yaml", printed)) == load_config([fleet, cab], ["device_id=007"])


def test_config_d_is_merged_by_name_only_when_no_file_is_named(etc):
    etc("config.d/20-cab.yml", "mqtt: {port: 3, host: null}")
    etc("config.d/10-fleet.yaml", "mqtt: {port: 2, keepalive_s: 20}")
    for left_behind in ("30-old.yaml.bak", ".#20-cab.yaml"):
        etc(f"config.d/{left_behind}", "mqtt: {port: 4}")
    assert load_config(None).mqtt.port == 3
    named = etc("config.yaml", "mqtt: {host: a, port: 1, tls: true}")
    mqtt = load_config(None).mqtt
    assert (mqtt.host, mqtt.port, mqtt.keepalive_s, mqtt.tls) == (None, 3, 20, True)
    assert load_config(named).mqtt.port == 1


def test_a_conflict_is_blamed_on_whatever_was_given_last(etc):
    first = etc("a.yaml", "preset: desk\nvehicle: {pin: 4}")
    second = etc("b.yaml", "\n\nbuzzer: {pin: 4}\nalerts: {sleep_s: 2}")
    with pytest.raises(ConfigError) as raised:
        load_config([first, second])
    assert [line.split(": ")[:2] for line in str(raised.value).splitlines()] == [
        [f"{second}:3", "vehicle.pin"],
        [f"{second}:4", "alerts.microsleep_s"],
    ]


def test_the_files_in_configs_give_their_presets_even_when_copied_away(etc):
    desk = load_config(etc("desk.yaml", (CONFIGS / "desk.yaml").read_text()))
    assert (desk.alerts.sleep_s, desk.alerts.unwatched_enabled, desk.camera.covered_enabled) == (10, False, False)
    assert load_config(CONFIGS / "driver.yaml").alerts.history_s == 600


def test_a_preset_that_a_written_out_file_cancels_is_not_silent(caplog):
    load_config(None, ["preset=desk"])
    assert not caplog.text
    load_config(CONFIGS / "default.yaml", ["preset=desk"])
    assert "preset desk does nothing" in caplog.text


def test_device_id_is_filled_in(etc):
    shared = etc(
        "f.yaml", "state_dir: /x/{device_id}\nmqtt:\n  tls: on\n  username: {device_id}\n  cert_file: '{device_id}.crt'"
    )
    certificate = etc("cab-7.crt", "")
    config = load_config(shared, ["device_id=cab-7"], check_files=True)
    assert (config.state_dir, config.mqtt.username, config.mqtt.cert_file) == ("/x/cab-7", "cab-7", str(certificate))
    assert load_config(shared).state_dir == f"/x/{host.default_device_id()}"


def test_the_hash_is_of_shared_values_however_they_were_given():
    def hashed(*overrides):
        return config_hash(load_config(None, ["mqtt.tls=on", *overrides]))

    own = ["device_id=b", "state_dir=/b", "mqtt.username=b", "mqtt.password=b", "mqtt.cert_file=/b", "camera.source=1"]
    assert hashed(*own) == hashed() == hashed("alerts.sleep_s=3")
    changes = ["alerts.sleep_s=3.1", "preset=desk", "vehicle.source=gpsd", "face.model=cascades", "mqtt.host=a"]
    assert len({hashed(), *map(hashed, changes)}) == 1 + len(changes)


@pytest.mark.parametrize("name", ["config.yaml", "config.d/fleet.yaml"])
def test_a_reload_refuses_an_emptied_or_missing_file(etc, name):
    file = etc(name, "mqtt: {host: a}")
    reload = Reloader(None)
    for text in ("", "# soon\nmqtt:\n"):
        file.write_text(text)
        with pytest.raises(ConfigError, match="holds no settings"):
            reload()
    file.unlink()
    with pytest.raises(ConfigError, match="is gone"):
        reload()
    file.write_text("mqtt: {host: b}")
    assert reload().mqtt.host == "b"


def test_a_reload_takes_a_drop_in_that_comes_and_goes(etc):
    etc("config.yaml", "mqtt: {host: a}")
    reload = Reloader(None)
    trial = etc("config.d/trial.yaml", "mqtt: {host: b}")
    assert reload().mqtt.host == "b"
    trial.unlink()
    assert reload().mqtt.host == "a"


def test_python_values_are_read_without_the_machines_files(etc):
    etc("config.yaml", "broken: [")
    cab = etc("cab.yaml", "mqtt: {host: a}\ncamera: {rotate: 90}")
    settings = {
        "alerts.microsleep_s": np.float32(1.5),
        "face.region": np.array([0, 0, 0.5, 1]),
        "camera": {"source": 0, "noir": True},
        "state_dir": Path("/x"),
        "mqtt.host": None,
    }
    config = build_config(str(cab), settings)
    assert (config.alerts.microsleep_s, config.face.region, config.mqtt.host) == (1.5, (0, 0, 0.5, 1), None)
    assert (config.camera.source, config.camera.noir, config.camera.rotate) == ("/dev/video0", True, 90)
    assert (config.state_dir, config.device_id) == ("/x", None)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"camera.rotat": 90}, "settings: camera.rotat: unknown key; did you mean camera.rotate?"),
        ({"alerts.sleep_s": True}, "must be a number"),
        ({"alerts.sleep_s": float("nan")}, "must be a number"),
        ({"alerts.sleep_s": None}, "has no value"),
        ({"face.region": [[0], 0, 1, 1]}, "must be a list of 4"),
        ({"alerts": 3}, "is a section"),
        (["alerts.sleep_s=3"], "must be a dict"),
    ],
)
def test_bad_python_values_are_named(settings, expected):
    with pytest.raises(ConfigError) as raised:
        build_config(None, settings)
    assert expected in str(raised.value)
