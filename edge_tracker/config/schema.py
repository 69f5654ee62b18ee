"""The whole config."""

import re
from typing import Annotated

from msgspec import Meta

from edge_tracker.config.camera import Camera
from edge_tracker.config.outputs import Buzzer, Mqtt
from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.config.section import Section
from edge_tracker.config.tracking import Face, Tracker

LONGEST_DEVICE_ID = 64


class Config(Section, frozen=True):
    """edge-tracker's settings."""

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
            description="Holds the outbox. Unset: systemd's state folder, else `~/.local/state/edge-tracker`.",
            extra={"path": True, "made": True},
        ),
    ] = None
    camera: Camera = Camera()
    face: Face = Face()
    tracker: Tracker = Tracker()
    eyes: Eyes = Eyes()
    alerts: Alerts = Alerts()
    mqtt: Mqtt = Mqtt()
    buzzer: Buzzer = Buzzer()

    def conflicts(self) -> list[tuple[str, str]]:
        device_id = self.device_id or ""
        if barred := sorted(set(re.findall(r"[^A-Za-z0-9._-]", device_id))):
            found = ", ".join(map(repr, barred))
            return [("device_id", f"must not hold {found}: it goes in topics, so use letters, digits, -, _ and .")]
        if len(device_id) > LONGEST_DEVICE_ID:
            return [("device_id", f"must be at most {LONGEST_DEVICE_ID} characters")]
        return []
