"""`run` on real video, through the real tracker."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from edge_tracker.cli.main import main
from tests.broker import HOST, Broker, until

COMMAND = Path(sys.executable).with_name("edge-tracker")


def test_mosquitto_sub_hears_the_alarm_and_the_threshold_delays_it(shared, tmp_path):
    clip = shared / "clips" / "sleep_zju_03M_FNN.mp4"
    with Broker(tmp_path) as broker, ExitStack() as running:

        def spawn(*command, **streams):
            process = running.enter_context(subprocess.Popen(command, text=True, **streams))
            running.callback(process.kill)
            return process

        subscribe = f"mosquitto_sub -h {HOST} -p {broker.port} -i sub -t edge-tracker/+/alert -q 1 -W 60"
        subscriber = spawn(*subscribe.split(), stdout=subprocess.PIPE)
        until(lambda: "as sub " in (broker.folder / "log").read_text())
        for seconds in (1.0, 1.5):
            own = [f"device_id={seconds}s", f"state_dir={tmp_path / str(seconds)}", f"alerts.microsleep_s={seconds}"]
            spawn(COMMAND, "run", *(f"--set={s}" for s in [*broker.settings, *own, f"camera.source={clip}"]))
        raised = {}
        while len(raised) < 2:
            alert = json.loads(subscriber.stdout.readline())
            if alert["event_type"] == "microsleep":
                raised.setdefault(alert["device"], alert["t"])
    assert raised["1.5s"] - raised["1.0s"] == pytest.approx(0.5, abs=0.1)


def test_a_file_is_played_once_and_its_events_printed(carphone, capsys):
    assert main(["run", f"--set=camera.source={carphone}"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert events[0]["event_type"] == "face_found" and events[0]["schema"] == 1


def test_a_missing_file_gets_one_line(tmp_path):
    done = subprocess.run([COMMAND, "run", f"--set=camera.source={tmp_path}/gone.mp4"], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "gone.mp4" in done.stderr
