"""The check of the vehicle's speed."""

import time
from contextlib import closing
from typing import Any

from edge_tracker.config.schema import Config
from edge_tracker.doctor.finding import Finding
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.outputs.mqtt import probe, topics
from edge_tracker.vehicle import pin
from edge_tracker.vehicle.sources import open_source

PIN_SETTLED_S = pin.SETTLE_S + 3 * pin.LOOK_EVERY_S
UNTIL_MENDED = "until that is mended, the vehicle counts as moving and a stop raises alerts"


def check_vehicle(config: Config, status: dict[str, Any] | None) -> Finding:
    """`status` is the running service's, which holds the pin and the subscription."""
    settings = config.vehicle
    speed, fault = (status["vehicle"]["speed_kmh"], status["vehicle"]["fault"]) if status else _ask_source(config)
    if fault:
        return Finding("vehicle", "fail", fault, UNTIL_MENDED)
    if settings.source == "gpio":
        state = "not parked" if speed is None else "parked"
        return Finding("vehicle", "ok", f"GPIO {settings.pin} says {state}; if it is wrong, change vehicle.parked_when")
    if speed is None:
        return Finding("vehicle", "skip", "no speed is known, so it counts as moving; vehicle.source can give one")
    return Finding("vehicle", "ok", f"{speed:.0f} km/h")


def _ask_source(config: Config) -> tuple[float | None, str | None]:
    settings = config.vehicle
    with closing(open_source(settings)) as source:
        deadline = time.monotonic() + {"none": 0, "gpio": PIN_SETTLED_S}.get(settings.source, settings.stale_s)
        if settings.source == "mqtt":
            try:
                probe.listen(config, topics.VEHICLE, source.receive, settings.stale_s)
            except EdgeTrackerError as error:
                return None, str(error)
        while (speed := source.read().speed_kmh) is None and not source.fault and time.monotonic() <= deadline:
            time.sleep(pin.LOOK_EVERY_S)
        return speed, source.fault
