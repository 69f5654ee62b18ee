"""Settings for knowing whether the vehicle moves."""

from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.section import Conflict, Section


class Vehicle(Section, frozen=True):
    """The vehicle's speed. While it is unknown, the vehicle counts as moving."""

    source: Annotated[
        Literal["none", "gpsd", "mqtt", "gpio"],
        Meta(description="Where speed comes from: gpsd, the `vehicle` topic, or an ignition or handbrake pin."),
    ] = "none"
    min_speed_kmh: Annotated[
        float,
        Meta(ge=0, le=80, description="Under this, or in reverse, only shut eyes alarm. At a standstill nothing does."),
    ] = 10.0
    stale_s: Annotated[float, Meta(ge=0.5, le=60, description="Seconds after which a reading counts as unknown.")] = 5.0
    position: Annotated[bool, Meta(description="Put the vehicle's position in alerts.")] = False
    gpsd_host: Annotated[str, Meta(min_length=1, max_length=253, description="Where gpsd runs.")] = "127.0.0.1"
    gpsd_port: Annotated[int, Meta(ge=1, le=65535, description="gpsd's port.")] = 2947
    pin: Annotated[
        Annotated[int, Meta(ge=0, le=27)] | None,
        Meta(description="For `gpio`: the GPIO (BCM) number of a switch or optocoupler that is wired to ground."),
    ] = None
    parked_when: Annotated[
        Literal["closed", "open"],
        Meta(description="That switch's state while parked: `closed` for a handbrake, `open` for the ignition."),
    ] = "closed"

    def conflicts(self) -> list[Conflict]:
        if self.source == "gpio" and self.pin is None:
            return [Conflict("source", "gpio needs vehicle.pin", ("pin",))]
        return []
