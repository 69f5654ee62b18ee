"""What live messages say."""

import time
import uuid

from edge_tracker.records.clock import clock_synced, utc_text
from edge_tracker.rules.events import Event
from edge_tracker.rules.kinds import ALARM_ENDS
from edge_tracker.rules.result import Result, Status

SCHEMA = 1
DECIMALS = 3
POSE_AND_ACTIONS = (
    *("pitch", "yaw", "roll", "x", "y", "size", "confidence", "gaze_yaw", "gaze_pitch"),
    *("jaw_drop", "lip_stretch", "lip_corner_depress", "upper_lip_raise", "brow_lower", "outer_brow_raise", "eyelid"),
)

Payload = dict[str, object]


def new_id() -> str:
    return str(uuid.uuid4())


def stamped(fields: Payload, device: str | None) -> Payload:
    """`fields`, rounded, with what every message carries."""
    rounded = {key: round(value, DECIMALS) if isinstance(value, float) else value for key, value in fields.items()}
    return {
        **rounded,
        "schema": SCHEMA,
        "device": device,
        "time": utc_text(time.time()),
        "clock_synced": clock_synced(),
    }


def alarm_of(event: Event, running: str | None) -> tuple[str | None, str | None]:
    """The id of the alarm that the event belongs to, if any, and that of the alarm running after it."""
    if event.kind.step:
        running = running or new_id()
        return running, running
    return (running, None) if event.event_type in ALARM_ENDS else (None, running)


def event_fields(event: Event, seq: int, alarm_id: str | None) -> Payload:
    alarm = {"alarm_id": alarm_id} if alarm_id else {}
    # A store that cannot be written has one alarm ended at every start. Subscribers see that as a repeated delivery.
    event_id = str(uuid.uuid5(uuid.NAMESPACE_OID, alarm_id)) if alarm_id and event.by == "restart" else new_id()
    return {**event.payload(), "id": event_id, "seq": seq, **alarm, "late": False}


def state_fields(status: Status, alarm_id: str | None) -> Payload:
    fields: Payload = {**status._asdict(), "alarm_id": alarm_id}
    del fields["openness"]  # it changes with every frame: that is telemetry
    return fields


def unknown_state_fields(reason: str) -> Payload:
    """A state that is true however long it lies on the broker."""
    return state_fields(Status("unknown", (reason,), None, None, None, 0.0, None, 0.0), None)


def telemetry_fields(result: Result) -> Payload:
    t, face, openness = result.t, result.face, result.status.openness
    return {"t": t, "openness": openness, **{name: getattr(face, name) if face else None for name in POSE_AND_ACTIONS}}
