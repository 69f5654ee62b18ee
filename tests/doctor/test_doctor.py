"""`doctor` names each fault and its remedy, with a simulated person on video and a real Mosquitto."""

import re
import subprocess
import sysconfig
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_tracker.cameras.pictures import turned
from edge_tracker.cli.main import main
from edge_tracker.config.loading import load_config
from edge_tracker.doctor import sample
from edge_tracker.service import health, local
from edge_tracker.simulator import Person, Pose, background, lit, noisy
from tests.broker import USER, Broker, until

NO_CAMERA = "camera.source=/dev/video250"
COMMAND = Path(sysconfig.get_path("scripts"), "edge-tracker")


@pytest.fixture(autouse=True)
def quick_and_alone(monkeypatch, tmp_path):
    monkeypatch.setattr(sample, "SETTLE_S", 0.3)
    monkeypatch.setattr(sample, "LOOK_EVERY_S", 0.1)
    monkeypatch.setattr(sample, "LOOKS", 3)
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))


@pytest.fixture(params=["cascades", "yunet"])
def model(request):
    return f"face.model={request.getfixturevalue('yunet') if request.param == 'yunet' else 'cascades'}"


@pytest.fixture
def doctor(capsys):
    """Runs the command, and gives its exit code and each check's outcome and words."""

    def run(*settings):
        code = main(["doctor", *(f"--set={setting}" for setting in settings)])
        lines = re.findall(r"^(\w+) +(.{12})(.*(?:\n +-> .*)?)", capsys.readouterr().out, re.MULTILINE)
        return code, {check.strip(): f"{outcome} {words}" for outcome, check, words in lines}

    return run


@pytest.fixture
def video(tmp_path):
    def record(edit=lambda image: image, fps=30, seconds=1.2, noise=2.0, **pose):
        scene, rng, path = background(), np.random.default_rng(0), tmp_path / "scene.avi"
        Person().draw(scene, Pose(**pose))
        scene = np.ascontiguousarray(edit(scene))
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, scene.shape[::-1], isColor=False)
        for _ in range(round(seconds * fps)):
            writer.write(noisy(scene, rng, noise))
        writer.release()
        return f"camera.source={path}"

    return record


def says(words, outcome, *phrases):
    return words.startswith(outcome) and all(phrase in words for phrase in phrases)


def test_a_sound_set_up_passes(doctor, video, model, tmp_path):
    with Broker(tmp_path, password="right", tls=True) as broker:
        login = [f"mqtt.username={USER}", "mqtt.password=right", "mqtt.tls=true", f"mqtt.ca_file={broker.ca_file}"]
        broker.listen()
        code, found = doctor(video(), model, *broker.settings, *login)
        assert broker.retained() == {}
    assert code == 0
    for check in ("camera", "frame rate", "light", "face", "face size", "face angle", "eyes", "broker"):
        assert says(found[check], "ok")
    assert says(found["model"], "warn", "models install") if "cascades" in model else says(found["model"], "ok")


def test_no_camera_and_the_other_checks_still_run(doctor):
    code, found = doctor(NO_CAMERA)
    assert code == 1
    assert says(found["camera"], "fail", "/dev/video250", "cable")
    assert says(found["broker"], "warn", "set mqtt.host")
    assert {"clock", "power", "temperature"} <= found.keys()


def test_a_dark_picture(doctor, video):
    code, found = doctor(video(lambda image: lit(image, 0.1)))
    assert code == 1
    assert says(found["light"], "fail", "too dark", "add light")


def test_a_covered_lens(doctor, video):
    assert says(doctor(video(lambda image: np.full_like(image, 110)))[1]["light"], "fail", "uncover the lens")


def test_a_frozen_picture(doctor, video):
    assert says(doctor(video(noise=0))[1]["camera"], "fail", "frozen")


@pytest.mark.parametrize(("turn", "mend"), [(180, 180), (90, 270)])
def test_a_turned_camera_is_mended_by_the_value_suggested(doctor, video, model, turn, mend):
    source = video(lambda image: turned(image, turn))
    code, found = doctor(source, model)
    assert code == 1
    assert says(found["face"], "fail", f"set camera.rotate: {mend}")
    assert says(doctor(source, model, f"camera.rotate={mend}")[1]["face"], "ok")


def test_a_wrong_rotate_is_undone(doctor, video):
    assert says(doctor(video(), "camera.rotate=180")[1]["face"], "fail", "upside down", "camera.rotate: 0")


@pytest.mark.parametrize("size", [9, 13])
def test_a_face_too_small(doctor, video, model, size):
    code, found = doctor(video(size=size), model)
    assert code == 1
    assert says(found["face size"], "fail", "too small", "move closer")


def test_an_empty_seat(doctor, video, model):
    assert says(doctor(video(lambda _: background()), model)[1]["face"], "fail", "no face", "aim the camera")


def test_a_face_outside_the_region(doctor, video, model):
    found = doctor(video(x=90), model, "face.region=[0.6, 0, 1, 1]")[1]
    assert says(found["face"], "fail", "outside face.region")


def test_a_camera_far_to_one_side(doctor, video, yunet):
    assert says(doctor(video(yaw=45), f"face.model={yunet}")[1]["face angle"], "warn", "straight ahead")


@pytest.mark.parametrize(("fps", "outcome"), [(6, "fail"), (15, "warn")])
def test_a_slow_camera(doctor, video, fps, outcome):
    assert says(doctor(video(fps=fps))[1]["frame rate"], outcome, f"{fps} fps", "camera.fps")


def test_a_real_face(doctor, carphone, model):
    found = doctor(f"camera.source={carphone}", model)[1]
    assert says(found["face"], "ok")
    assert says(doctor(f"camera.source={carphone}", model, "camera.rotate=180")[1]["face"], "fail", "upside down")


def test_a_model_that_is_not_one(doctor, tmp_path):
    (tmp_path / "model.onnx").write_text("not a model")
    assert says(doctor(NO_CAMERA, f"face.model={tmp_path}/model.onnx")[1]["model"], "fail", "models install")


def test_a_broker_that_is_down(doctor, tmp_path):
    with Broker(tmp_path) as broker:
        settings = broker.settings
    assert says(doctor(NO_CAMERA, *settings)[1]["broker"], "fail", "cannot reach", "start the broker")


def test_a_wrong_password_is_named_and_not_shown(doctor, tmp_path):
    with Broker(tmp_path, password="right") as broker:
        found = doctor(NO_CAMERA, *broker.settings, f"mqtt.username={USER}", "mqtt.password=mistyped")[1]
    assert says(found["broker"], "fail", "refused the login", "fix the password")
    assert "mistyped" not in str(found)


def test_an_untrusted_certificate(doctor, tmp_path):
    with Broker(tmp_path, tls=True) as broker:
        found = doctor(NO_CAMERA, *broker.settings, "mqtt.tls=true")[1]
    assert says(found["broker"], "fail", "certificate", "not trusted", "mqtt.ca_file")


def test_a_denied_publish(doctor, tmp_path):
    with Broker(tmp_path, acl="topic read #\n") as broker:
        assert says(doctor(NO_CAMERA, *broker.settings)[1]["broker"], "fail", "access rules")


def test_a_weak_supply_a_hot_board_and_an_unset_clock(doctor, tmp_path, monkeypatch):
    (tmp_path / "hwmon0").mkdir()
    for name, text in {"hwmon0/name": "rpi_volt", "hwmon0/in0_lcrit_alarm": "1", "temp": "83200"}.items():
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(health, "MONITORS", tmp_path)
    monkeypatch.setattr(health, "THERMAL_ZONE", tmp_path / "temp")
    monkeypatch.setattr(health, "clock_synced", lambda: False)
    found = doctor(NO_CAMERA)[1]
    assert says(found["power"], "fail", "better power supply")
    assert says(found["temperature"], "warn", "83 C", "heat sink")
    assert says(found["clock"], "warn", "timedatectl")


@pytest.fixture
def service(tmp_path):
    """Starts `run`, and returns once it has a frame rate or a fault to report."""
    processes = []

    def ready():
        try:
            state = local.ask(load_config(None, []), {"command": "status"})["health"]
        except local.NotRunning:
            return False
        return state["fps"] or state["faults"]

    def start(*settings):
        with (tmp_path / "log").open("w") as log:
            command = [COMMAND, "run", *(f"--set={setting}" for setting in settings)]
            processes.append(subprocess.Popen(command, stdout=log, stderr=log))
        until(ready)

    yield start
    for process in processes:
        process.terminate()
        process.wait()


def test_a_running_service_lends_its_pictures(doctor, service):
    service("camera.source=simulated")
    code, found = doctor(NO_CAMERA)
    assert code == 0
    assert says(found["service"], "ok")
    assert says(found["camera"], "ok", "simulated")
    assert says(found["face size"], "ok")


def test_a_running_service_upside_down(doctor, service, video):
    source = video(lambda image: turned(image, 180), seconds=20)
    service(source)
    assert says(doctor(source)[1]["face"], "fail", "camera.rotate: 180")


def test_a_running_service_with_no_camera(doctor, service):
    service(NO_CAMERA)
    assert says(doctor("camera.source=simulated")[1]["camera"], "fail", "/dev/video250")
