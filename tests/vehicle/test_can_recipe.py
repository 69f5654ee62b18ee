"""examples/can_speed.py on python-can's virtual bus, through mosquitto_pub and a real broker, as the manual has it."""

import subprocess
import sys
from pathlib import Path

import pytest

from edge_tracker.config.vehicle import Vehicle as Settings
from edge_tracker.rules.vehicle import Vehicle
from edge_tracker.vehicle.sources import open_source
from tests.broker import HOST, Broker, until

EXAMPLE = Path(__file__).parents[2] / "examples/can_speed.py"
# A virtual bus lives in one process, so the vehicle is a thread beside the example.
VEHICLES = """
import can, runpy, sys
bus = can.Bus(interface="virtual", channel="can0")
def frame(name, data):
    return can.Message(arbitration_id=name, data=bytes.fromhex(data), is_extended_id=name > 0x7FF)
def answer(question):
    if (question.arbitration_id, question.data[:3].hex()) == (0x7DF, "02010d"):
        bus.send(frame(0x7E8, "04410c1af8000000"))  # somebody else's question: the engine's speed
        bus.send(frame(0x7E8, "03410d3f00000000"))
can.Notifier(bus, [answer])
bus.send_periodic(frame(0x18F00503, "7c00007cffffffff"), 0.02)  # first reverse gear
bus.send_periodic(frame(0x18FEF117, "ffffffffffffffff"), 0.01)  # a unit that does not know the speed
bus.send_periodic(frame(0x0CF00400, "ff7d7d0019ffffff"), 0.01)  # the engine
bus.send_periodic(frame(0x18FEF100, "ff8004ffffffffff"), 0.02)  # 4.5 km/h
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


@pytest.mark.parametrize(("protocol", "reading"), [("j1939", Vehicle(4.5, True)), ("obd", Vehicle(63))])
def test_the_speed_on_the_bus_reaches_the_topic(tmp_path, protocol, reading):
    source, heard = open_source(Settings(source="mqtt", stale_s=60)), []
    with Broker(tmp_path) as broker:
        listener = broker.listen()
        listener.client.on_message = lambda _, __, message: (
            source.receive(message.payload) or heard.append(source.read())
        )
        feed = [sys.executable, "-c", VEHICLES, EXAMPLE, protocol, "--interface=virtual"]
        publish = ["mosquitto_pub", "-h", HOST, "-p", str(broker.port), "-l", "-t", "edge-tracker/cab-7/vehicle"]
        with subprocess.Popen(feed, stdout=subprocess.PIPE) as example, subprocess.Popen(publish, stdin=example.stdout):
            try:
                until(lambda: heard.count(reading) >= 3)
            finally:
                example.kill()
    assert {each.speed_kmh for each in heard} == {reading.speed_kmh}
