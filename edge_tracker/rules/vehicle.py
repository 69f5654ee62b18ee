"""What is known of the vehicle."""

from typing import NamedTuple, TypedDict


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
