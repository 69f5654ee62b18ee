"""The whole config."""

from typing import Annotated

from msgspec import Meta

from edge_tracker.config.camera import Camera
from edge_tracker.config.drowsiness import Alerts, Eyes
from edge_tracker.config.outputs import Buzzer, Mqtt
from edge_tracker.config.section import Section
from edge_tracker.config.tracking import Face, Tracker


class Config(Section, frozen=True):
    """edge-tracker's settings."""

    device_id: Annotated[str | None, Meta(description="Names the device in topics and the client id.")] = None
    state_dir: Annotated[str | None, Meta(description="Holds the outbox.")] = None
    camera: Camera = Camera()
    face: Face = Face()
    tracker: Tracker = Tracker()
    eyes: Eyes = Eyes()
    alerts: Alerts = Alerts()
    mqtt: Mqtt = Mqtt()
    buzzer: Buzzer = Buzzer()
