"""Choosing the source that `vehicle.source` names."""

from collections.abc import Callable

from edge_tracker.config import vehicle
from edge_tracker.vehicle.gpsd import Gpsd
from edge_tracker.vehicle.pin import ParkingPin
from edge_tracker.vehicle.source import VehicleSource
from edge_tracker.vehicle.topic import TopicSpeed

SOURCES: dict[str, Callable[[vehicle.Vehicle], VehicleSource]] = {"gpsd": Gpsd, "mqtt": TopicSpeed, "gpio": ParkingPin}


def open_source(settings: vehicle.Vehicle) -> VehicleSource:
    """One that cannot be opened has a `fault`, and goes on trying."""
    return SOURCES[settings.source](settings) if settings.source in SOURCES else VehicleSource()
