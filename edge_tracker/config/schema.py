"""The whole config."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.camera import Camera
from edge_tracker.config.history import History
from edge_tracker.config.outputs import Buzzer, Mqtt
from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.config.section import Conflict, Section
from edge_tracker.config.tracking import Face, Tracker
from edge_tracker.config.vehicle import Vehicle

LONGEST_DEVICE_ID = 64


class Config(Section, frozen=True):
    """edge-tracker's settings."""

    preset: Annotated[
        Literal["driver", "desk"] | None,
        Meta(description="A set of values to start from. Any key that you set overrides it."),
    ] = None
    device_id: Annotated[
        str | None,
        Meta(
            description="Names the device in topics and the client id: letters, digits, `-`, `_` and `.`. "
            "Unset: the host name and the end of the board's serial number."
        ),
    ] = None
    state_dir: Annotated[
        str | None,
        Meta(
            description="Holds the outbox and the history. "
            "Unset: systemd's state folder, else `~/.local/state/edge-tracker`.",
            extra={"path": True, "made": True},
        ),
    ] = None
    camera: Camera = Camera()
    face: Face = Face()
    tracker: Tracker = Tracker()
    eyes: Eyes = Eyes()
    alerts: Alerts = Alerts()
    vehicle: Vehicle = Vehicle()
    history: History = History()
    mqtt: Mqtt = Mqtt()
    buzzer: Buzzer = Buzzer()

    def conflicts(self) -> list[Conflict]:
        faults = [Conflict("device_id", fault)] if (fault := device_id_fault(self.device_id or "")) else []
        if self.vehicle.source == "mqtt" and not self.mqtt.host:
            faults.append(Conflict("vehicle.source", "mqtt needs mqtt.host", ("mqtt.host",)))
        for name in ("pin", "button_pin"):
            if self.vehicle.pin is not None and self.vehicle.pin == getattr(self.buzzer, name):
                faults.append(Conflict("vehicle.pin", f"must differ from buzzer.{name}", (f"buzzer.{name}",)))
        return faults


def device_id_fault(device_id: str) -> str | None:
    """Why it cannot stand in a topic or a path, if it cannot."""
    if barred := sorted(set(re.findall(r"[^A-Za-z0-9._-]", device_id))):
        return f"must not hold {', '.join(map(repr, barred))}: it goes in topics, so use letters, digits, -, _ and ."
    if len(device_id) > LONGEST_DEVICE_ID:
        return f"must be at most {LONGEST_DEVICE_ID} characters"
    return None
