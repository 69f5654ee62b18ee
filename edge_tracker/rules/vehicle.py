"""What is known of the vehicle."""

from typing import NamedTuple, TypedDict

FASTEST_KMH = 300.0  # anything more is a fault of the source


class Position(TypedDict):
    """Degrees."""

    lat: float
    lon: float


class Vehicle(NamedTuple):
    """One reading. A source that has none, or only a stale one, gives `UNKNOWN`, which counts as moving."""

    speed_kmh: float | None = None
    reverse: bool = False
    position: Position | None = None


UNKNOWN = Vehicle()
