"""The recipe's entities and automations, in a real Home Assistant. That needs its own Python, so run this by hand:

python3.13 -m venv /tmp/hass && /tmp/hass/bin/pip install homeassistant paho-mqtt
HASS_PYTHON=/tmp/hass/bin/python pytest tests/service/test_in_home_assistant.py
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.broker import until
from tests.service import scripted
from tests.service.scripted import ABSENT, OPEN, SHUT

ROOT = Path(__file__).parents[2]
PYTHON = os.environ.get("HASS_PYTHON")


@pytest.mark.skipif(not PYTHON, reason="needs HASS_PYTHON, a Python with Home Assistant installed")
def test_a_day_at_the_desk(start, broker, camera, tmp_path, monkeypatch):
    automations = re.search(r"(?s)```yaml\n(- alias.*?)```", (ROOT / "docs/recipes.md").read_text())[1]
    (tmp_path / "automations.yaml").write_text(automations)
    told = tmp_path / "told"

    def now():
        return dict(json.loads(line) for line in told.read_text().splitlines(keepends=True) if line.endswith("\n"))

    def shows(**wanted):
        """Waits until the desk's entities have these states."""
        until(
            lambda: wanted.items() <= {name.partition(".desk_")[2]: state for name, state in now().items()}.items(), 120
        )

    command = [PYTHON, Path(__file__).with_name("hass.py"), tmp_path, str(broker.open_port)]
    with told.open("w") as out, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, text=True) as hass:
        start("device_id=desk", "preset=desk", "mqtt.home_assistant=true", "mqtt.commands=true", "alerts.recovered_s=5")
        shows(level="awake", reasons="none", presence="on", alarm="off", pause="off", fault="off")

        print("turn_on switch.desk_pause", file=hass.stdin, flush=True)
        shows(pause="on", level="unknown", reasons="paused", presence="on")
        print("turn_off switch.desk_pause", file=hass.stdin, flush=True)
        shows(pause="off", level="awake")

        camera.script = lambda t: SHUT if t % 4 < 1 else OPEN
        assert re.fullmatch(
            r"Time for a break \(.*(long_blinks|perclos).*\)", until(lambda: now().get("notify"))["message"]
        )
        assert "light" not in now()
        camera.script, camera.showing = None, SHUT
        assert until(lambda: now().get("light")) == {"entity_id": ["light.desk_lamp"], "flash": "long"}
        camera.showing = OPEN
        shows(alarm="off")

        dark = scripted.PICTURES.copy()
        dark[ABSENT] = ABSENT
        monkeypatch.setattr(scripted, "PICTURES", dark)
        camera.showing, camera.speed, lights_off = ABSENT, 100, camera.t
        until(lambda: camera.t > lights_off + 300, 120)
        shows(presence="off", level="unknown", reasons="no_face", fault="off")
        start.stop()
        shows(level="unavailable")
