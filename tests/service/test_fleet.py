"""The fleet recipe of docs/recipes.md, with three devices.

Its blocks run as written, but for the broker's name and port and the root of /etc. `sudo`, `chgrp` and
`systemctl` need an installed system, so they are left out, and the test starts each daemon itself.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.broker import Broker, until

ROOT = Path(__file__).parents[2]
NAMES = ("cab-7", "cab-8", "0042")
PREAMBLE = f"""
    sudo() {{ "$@"; }}; chgrp() {{ :; }}; systemctl() {{ :; }}
    edge-tracker() {{ {sys.executable} -c 'from edge_tracker.cli.main import *; exit(main())' "$@"; }}
"""


class Machine:
    def __init__(self, root, name="cab-7"):
        self.root, self.name, self.home = root, name, root / "home"
        self.home.mkdir(parents=True)
        (root / "etc/edge-tracker").mkdir(parents=True)
        shutil.copy(ROOT / "configs/default.yaml", root / "etc/edge-tracker/config.yaml")
        folders = {"CONFIGURATION_DIRECTORY": root / "etc/edge-tracker", "STATE_DIRECTORY": root / "state"}
        self.environment = {**os.environ, **folders, "RUNTIME_DIRECTORY": root, "PYTHONPATH": ROOT}

    def local(self, block):
        return (
            block.replace("/etc/", f"{self.root}/etc/")
            .replace("mqtt.example.com", "localhost")
            .replace("cab-7", self.name)
        )

    def run(self, block):
        command = ["bash", "-ec", PREAMBLE + self.local(block)]
        return subprocess.run(command, cwd=self.home, env=self.environment, capture_output=True, text=True)

    def follow(self, block):
        done = self.run(block)
        assert done.returncode == 0, done.stderr
        return done.stdout


def start(running, command, **options):
    running.callback(running.enter_context(subprocess.Popen(command, **options)).kill)


def test_three_devices_enrol_and_keep_to_their_own_topics(tmp_path):
    recipe = (ROOT / "docs/recipes.md").read_text().partition("## A fleet")[2].partition("\n## ")[0]
    authority, settings, listener, acl, listen, request, sign, place, test = re.findall(r"(?s)```\w+\n(.*?)```", recipe)
    office, server = Machine(tmp_path / "office"), Machine(tmp_path / "server")
    office.follow(authority)

    shutil.copytree(office.home, server.root / "etc/mosquitto/certs", ignore=shutil.ignore_patterns("ca.key", "disp*"))
    (server.root / "etc/mosquitto/fleet.acl").write_text(acl)
    heard = tmp_path / "heard"

    def on(topic):
        lines = [line.split(" ", 1) for line in heard.read_text().splitlines(keepends=True) if line.endswith("\n")]
        return {path.split("/")[1]: json.loads(payload) for path, payload in lines if path.endswith(f"/{topic}")}

    with ExitStack() as running:
        broker = running.enter_context(Broker(tmp_path, listener=server.local(listener).splitlines()[1:]))
        listen = "exec " + office.local(listen).replace("8883", str(broker.port))
        start(running, ["bash", "-c", listen], cwd=office.home, stdout=running.enter_context(heard.open("w")))
        for name in NAMES:
            device = Machine(tmp_path / name, name)
            device.follow(request)
            shutil.copy(device.home / f"{name}.csr", office.home)
            office.follow(sign.replace("cab-7", name))
            for file in (f"{name}.crt", "ca.crt"):
                shutil.copy(office.home / file, device.home)
            (device.home / "fleet.yaml").write_text(device.local(settings) + f"  port: {broker.port}\n")
            device.follow(place)
            daemon = [sys.executable, "-m", "tests.service.scripted", "run"]
            start(running, daemon, cwd=ROOT, env={**device.environment, "SCRIPT": "absent", "SPEED": "0.1"})
            until(lambda: name in on("health"))  # noqa: B023 - called at once
            assert device.follow(test).endswith("accepted the test alert\n")

        until(lambda: on("alert").keys() == set(NAMES))
        assert len({health["config_hash"] for health in on("health").values()}) == 1
        assert not any(health["faults"] for health in on("health").values())

        own = f"--set mqtt.cert_file=/etc/edge-tracker/{name}.crt --set mqtt.key_file=/etc/edge-tracker/{name}.key"
        as_another = device.run(
            f"STATE_DIRECTORY=$PWD RUNTIME_DIRECTORY=$PWD {test.strip()} --set device_id=cab-8 {own}"
        )
        assert as_another.returncode == 1 and f"{name}.crt is the device_id, cab-8" in as_another.stderr
