"""What the daemon needs of a source of speed, and the holder of a source's latest reading."""

import time

from edge_tracker.rules.vehicle import FASTEST_KMH, UNKNOWN, Position, Vehicle

LATITUDES, LONGITUDES = 90, 180


class VehicleSource:
    """Nothing here raises or waits. This base knows nothing, which is `vehicle.source: none`."""

    def read(self) -> Vehicle:
        """The present reading. Cheap enough for every frame."""
        return UNKNOWN

    @property
    def fault(self) -> str | None:
        """Why there is no reading."""
        return None

    def receive(self, payload: bytes) -> None:
        """Take a message of the `vehicle` topic, from any thread."""

    def close(self) -> None:
        """Let go of whatever was opened."""


class Latest(VehicleSource):
    """Holds what another thread last heard, until it is stale."""

    def __init__(self, stale_s: float, silence: str) -> None:
        self._stale_s = stale_s
        self._held = (UNKNOWN, time.monotonic() + stale_s)  # and until when; the first reading gets as long to come
        self._trouble = self._silence = silence

    def read(self) -> Vehicle:
        vehicle, until = self._held
        return vehicle if time.monotonic() < until else UNKNOWN

    @property
    def fault(self) -> str | None:
        return None if time.monotonic() < self._held[1] else self._trouble

    def _take(self, speed_kmh: float, reverse: bool, lat: float | None, lon: float | None) -> None:
        if not 0 <= speed_kmh <= FASTEST_KMH:
            self._fail(f"the speed is not between 0 and {FASTEST_KMH:g} km/h")
            return
        position = None
        if lat is not None and lon is not None and abs(lat) <= LATITUDES and abs(lon) <= LONGITUDES:
            position = Position(lat=lat, lon=lon)
        self._held = (Vehicle(speed_kmh, reverse, position), time.monotonic() + self._stale_s)
        self._trouble = self._silence

    def _fail(self, trouble: str) -> None:
        """Forget the last reading at once: it may say "parked"."""
        self._trouble, self._held = trouble, (UNKNOWN, 0.0)
