"""Config as people type it: each form gives the right value, or a message that names the cause."""

import contextlib
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_tracker.config import host
from edge_tracker.config.fields import all_keys
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError

KEYS = all_keys(Config)


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides, **options):
        (tmp_path / "c.yaml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_config(tmp_path / "c.yaml", overrides, **options)

    return load


@pytest.fixture
def faults(load, tmp_path):
    def faults(*arguments, **options):
        with pytest.raises(ConfigError) as raised:
            load(*arguments, **options)
        return str(raised.value).replace(f"{tmp_path}/", "").splitlines()

    return faults


def value(config, key):
    for name in key.split("."):
        config = getattr(config, name)
    return config


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        ("\ufeffcamera:\r\n  rotate: 90\r\n", "camera.rotate", 90),
        ("camera:\n  rotate: 90".encode("utf-16"), "camera.rotate", 90),
        ("---\ncamera: {rotate: 090}\n...", "camera.rotate", 90),
        ("camera.rotate: '180'", "camera.rotate", 180),
        ("camera: {source: Auto}", "camera.source", "auto"),
        ("camera: {source: 0}", "camera.source", "/dev/video0"),
        ("camera: {source: 'HTTP://cam:81/stream'}", "camera.source", "HTTP://cam:81/stream"),
        ("vehicle: {source: None}", "vehicle.source", "none"),
        ("mqtt: {port: '01883'}", "mqtt.port", 1883),
        ("mqtt: {port: 1883.0}", "mqtt.port", 1883),
        ("mqtt: {protocol: 5}", "mqtt.protocol", "5"),
        ("mqtt: {tls: on}", "mqtt.tls", True),
        ("mqtt: {tls: 'Off'}", "mqtt.tls", False),
        ("mqtt: {host: None}", "mqtt.host", None),
        ("mqtt: {username: a, password: 007}", "mqtt.password", "007"),
        ("mqtt: {username: a, password: 1.50}", "mqtt.password", "1.50"),
        ("mqtt: {username: a, password: 12:30}", "mqtt.password", "12:30"),
        ("mqtt: {username: a, password: 'null'}", "mqtt.password", "null"),
        ("device_id: no", "device_id", "no"),
        ("alerts: {perclos: .2}", "alerts.perclos", 0.2),
        ("alerts: {perclos: 2e-1}", "alerts.perclos", 0.2),
        ("alerts: {microsleep_s: &s 2, sleep_s: *s}", "alerts.sleep_s", 2.0),
        ("face:\n  region:\n  - 0\n  - '0'\n  - 0.5\n  - 1", "face.region", (0, 0, 0.5, 1)),
    ],
)
def test_ordinary_forms_are_read_as_meant(load, text, key, expected):
    assert value(load(text), key) == expected


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "camera:\nmqtt: null\nalerts: {}\n"])
def test_an_empty_file_or_section_means_the_defaults(load, text):
    assert load(text) == load_config(None, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("camera:\n  rotat: 90", "2: camera.rotat: unknown key; did you mean camera.rotate?"),
        ("camera:\nrotate: 90", "2: rotate: unknown key; did you mean camera.rotate?"),
        ("MQTT:\n  host: a", "1: MQTT: unknown key; did you mean mqtt?"),
        ("camera:\n  rotate: 0\n  rotate: 90", "3: camera.rotate: given twice; it is also on line 2"),
        ("mqtt:\n  port: 1\nmqtt:\n  host: a", "3: mqtt: given twice"),
        ("camera:\n\trotate: 90", "2: a tab"),
        ("camera:\n  rotate:\xa090\n  fps: 30", "2: this line holds a no-break space"),
        ("camera:\n  rotate: 90\n   fps: 30", "3: not valid YAML: check the indentation"),
        ("device_id: 'a\ncamera:\n  fps: 30", "1: not valid YAML: while scanning a quoted scalar"),
        ("device_id: a\n---\ndevice_id: b", "2: not valid YAML: expected a single document"),
        (b"\n# caf\xe9 au lait", "2: not plain UTF-8 text"),
        ("- a\n- b", "1: expected lines of `key: value`"),
        ("mqtt: localhost", "1: mqtt: is a section"),
        ("alerts:\n  perclos: 15", "for 15% write 0.15"),
        ("alerts:\n  perclos: 15%", "for 15% write 0.15"),
        ("alerts:\n  microsleep_s: 1,5", "write decimals with a point"),
        ("alerts:\n  microsleep_s:", "2: alerts.microsleep_s: must be a number from 0.5 to 15, but has no value"),
        ("alerts:\n  sleep_s: 0.7", "2: alerts.microsleep_s: must not be more than sleep_s"),
        ("camera: {rotate: 45}", "must be one of 0, 90, 180, 270, not '45'"),
        ("camera: {source: 'ftp://a/b'}", "must start with rtsp://"),
        ("mqtt: {tls: maybe}", "must be true or false"),
        ("mqtt:\n  password: !abc", "needs quotes"),
        ("mqtt:\n  password: *abc", "needs quotes"),
        ("face: {region: [0, 0, 1]}", "must be a list of 4, each a number from 0 to 1"),
        ("device_id: a/b", "1: device_id: must not hold '/'"),
        ("device_id: a+b", "1: device_id: must not hold '+'"),
        ("device_id: a#b", "1: device_id: must not hold '#'"),
        ("device_id: " + "a" * 65, "at most 64"),
        pytest.param("a: " + "[" * 100_000, "nested more than 8 deep", id="deep"),
        pytest.param("camera:\n  fps: " + "1" * 200_000 + "x", "longer than 4096 characters", id="digits"),
        pytest.param(
            "face:\n  region: [0, 0, 1, " + "1" * 200_000 + "x]", "must be a list of 4", id="digits-in-a-list"
        ),
        ("\nstate_dir: {device_id}/state", "2: a value that starts with {device_id} needs quotes"),
        ("vehicle:\n  source: mqtt", "2: vehicle.source: mqtt needs mqtt.host"),
        ("vehicle:\n  source: gpio", "2: vehicle.source: gpio needs vehicle.pin"),
        ("buzzer: {pin: 4}\nvehicle: {pin: 4}", "2: vehicle.pin: must differ from buzzer.pin"),
        pytest.param("#" * 300_000, "larger than 256 KiB", id="large"),
    ],
)
def test_a_fault_gets_one_line_that_names_its_cause(faults, text, expected):
    (line,) = faults(text)
    assert line.startswith("c.yaml:")
    assert expected in line


def test_all_faults_come_at_once_in_the_order_of_the_file(faults):
    lines = faults("device_id: a/b\nalerts:\n  sleep_s: 9\n  perclos: 15\ncamra:\n", "mqtt.port=0", "oops")
    assert [line.split(": ")[0] for line in lines] == ["c.yaml:1", "c.yaml:3", "c.yaml:4", "c.yaml:5", "--set", "--set"]


def test_a_refused_value_causes_no_conflict_of_its_own(faults):
    assert len(faults("alerts: {microsleep_s: 5, sleep_s: 5s}")) == 1


def test_aliases_and_junk_are_refused_in_few_lines(faults):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    assert len(faults(bomb + "face: {region: *a30}\ncamera: &c {source: *c}")) == 33
    assert len(faults("".join(f"k{n}: 1\n" for n in range(2000)))) == 51


@pytest.mark.parametrize("text", ["nan", ".nan", "inf", ".inf", "1e999", "1e9", "-1", "off", "null"])
def test_no_number_can_switch_an_alarm_off(text):
    for key, setting in KEYS.items():
        if key.startswith(("alerts.", "eyes.", "camera.")) and type(setting.default) in (int, float):
            with pytest.raises(ConfigError, match=key):
                load_config(None, [f"{key}={text}"])


def test_overrides_win_and_need_no_quoting(load):
    overrides = ["camera.rotate=180", "mqtt.host=", "face.region=0,0,.5,1", "mqtt.username=a: b #c=d"]
    config = load("camera: {rotate: 90}\nmqtt: {host: a}", *overrides)
    assert (config.camera.rotate, config.mqtt.host, config.mqtt.username) == (180, None, "a: b #c=d")
    assert config.face.region == load("", "face.region=[0, 0, 0.5, 1]").face.region == (0, 0, 0.5, 1)


@pytest.mark.parametrize(
    "text",
    [
        "mqtt:\n  password:hunter2",
        "mqtt:\n  password:hunter2 x: 1",
        "mqtt:\n  password: 'hunter2",
        "mqtt:\n  password: *hunter2",
        "mqtt:\n  password: [hunter2]",
        "mqtt:\n  pasword: hunter2",
        "camera:\n  rotate: rtsp://a:hunter2@b",
        "camera:\n  rotate: rtsp://b/pass=hunter2",
    ],
)
def test_faults_never_quote_a_password(faults, text):
    assert "hunter2" not in "".join(faults(text))


def test_paths_are_taken_from_the_files_folder_unless_only_the_working_folder_has_them(load, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    Path("here.mp4").touch()
    config = load("state_dir: state\ncamera: {source: here.mp4}")
    assert (config.state_dir, config.camera.source) == (f"{tmp_path}/state", f"{tmp_path}/work/here.mp4")
    assert load("state_dir: ~/state").state_dir == str(Path.home() / "state")


def test_missing_files_are_faults_when_asked_but_a_camera_may_come_later(load, faults):
    assert faults("camera: {source: picamera}", check_files=True)[0].endswith("did you mean picamera2?")
    assert load("state_dir: new\ncamera: {source: /dev/video99}", check_files=True).camera.source == "/dev/video99"


def test_the_machines_file_is_read_when_none_is_named(tmp_path):
    (Path(os.environ["CONFIGURATION_DIRECTORY"]) / "config.yaml").write_text("device_id: cab-7")
    assert load_config(None, []).device_id == "cab-7"
    with pytest.raises(ConfigError, match="No such file"):
        load_config(tmp_path / "absent.yaml", [])


def test_defaults_come_from_the_board_and_from_systemd(tmp_path, monkeypatch):
    (tmp_path / "serial").write_text("10000000abcdef12\0")
    monkeypatch.setattr(host, "SERIAL_FILES", (tmp_path / "absent", tmp_path / "serial"))
    assert load_config(None, []).device_id.endswith("-cdef12")
    assert load_config(None, []).state_dir == os.environ["XDG_STATE_HOME"] + "/edge-tracker"
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/x")
    assert load_config(None, []).state_dir == "/var/lib/x"


PIECES = st.sampled_from([*KEYS, *":-[]{},&*!?|>#'\"%~\t\n\r\0é", ": ", "\n  ", "1", "a", "!!int ", "\\U9", "<<"])


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(key=st.sampled_from(list(KEYS)), text=st.lists(PIECES, max_size=8).map("".join))
def test_any_text_gives_a_config_or_a_config_error(tmp_path_factory, key, text):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(f"{key}: {text}")
    for arguments in (path, []), (None, [f"{key}={text}"]):
        with contextlib.suppress(ConfigError):
            assert load_config(*arguments, check_files=True).device_id
