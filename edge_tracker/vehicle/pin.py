"""Whether the vehicle is parked, from a handbrake's or the ignition's switch."""

import time
import warnings
from typing import Any

from edge_tracker.config import vehicle
from edge_tracker.gpio import open_gpiozero
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.vehicle.source import VehicleSource

LOOK_EVERY_S = 0.1
SETTLE_S = 1.0  # a contact that chatters on a rough road must not hold back alerts
RETRY_S = 10.0
PARKED = Vehicle(0.0)


class ParkingPin(VehicleSource):
    """Gives a speed of 0, or none. It is polled by the frame loop, so it needs no thread."""

    def __init__(self, settings: vehicle.Vehicle) -> None:
        self._settings = settings
        self._switch: Any = None
        self._fault: str | None = None
        self._reading = UNKNOWN
        self._next_look = self._released_at = time.monotonic()
        self.read()

    def read(self) -> Vehicle:
        now = time.monotonic()
        if now >= self._next_look:
            if not self._says_parked():
                self._released_at = now
            self._reading = PARKED if now - self._released_at >= SETTLE_S else UNKNOWN
            self._next_look = now + (RETRY_S if self._fault else LOOK_EVERY_S)
        return self._reading

    @property
    def fault(self) -> str | None:
        return self._fault

    def close(self) -> None:
        if self._switch is not None:
            self._switch.close()

    def _says_parked(self) -> bool:
        try:
            if self._switch is None:
                with warnings.catch_warnings(action="ignore"):  # gpiozero warns of each driver that it tries in vain
                    self._switch = open_gpiozero().InputDevice(self._settings.pin, pull_up=True)
            closed = bool(self._switch.is_active)
        except Exception as error:  # each pin driver has exceptions of its own
            self._fault = f"cannot read GPIO {self._settings.pin}: {error}"
            return False
        self._fault = None
        return closed == (self._settings.parked_when == "closed")
