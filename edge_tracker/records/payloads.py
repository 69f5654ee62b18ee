"""What live messages say."""

import uuid
from datetime import UTC, datetime
from pathlib import Path

from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Status
from edge_tracker.tracking.face_state import FaceState

SCHEMA = 1
DECIMALS = 3
# systemd-timesyncd makes this file. Asking the kernel instead takes a system call that the unit forbids.
CLOCK_SYNCED = Path("/run/systemd/timesync/synchronized")
POSE_AND_ACTIONS = (
    *("pitch", "yaw", "roll", "x", "y", "size", "confidence"),
    *("jaw_drop", "lip_stretch", "lip_corner_depress", "upper_lip_raise", "brow_lower", "outer_brow_raise", "eyelid"),
)

Payload = dict[str, object]


def clock_synced() -> bool:
    """Whether the wall clock has been set from the network since boot."""
    return CLOCK_SYNCED.exists()


def new_id() -> str:
    return str(uuid.uuid4())


def stamped(fields: Payload, device: str | None) -> Payload:
    """`fields`, rounded, with what every message carries."""
    rounded = {key: round(value, DECIMALS) if isinstance(value, float) else value for key, value in fields.items()}
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {**rounded, "schema": SCHEMA, "device": device, "time": now, "clock_synced": clock_synced()}


def event_fields(event: Event, seq: int, alarm_id: str | None) -> Payload:
    alarm = {"alarm_id": alarm_id} if alarm_id else {}
    return {**event.payload(), "id": new_id(), "seq": seq, **alarm, "late": False}


def state_fields(status: Status, alarm_id: str | None) -> Payload:
    fields: Payload = {**status._asdict(), "alarm_id": alarm_id}
    del fields["openness"]  # it changes with every frame: that is telemetry
    return fields


def unknown_state_fields(reason: str) -> Payload:
    """A state that is true however long it lies on the broker."""
    return state_fields(Status("unknown", (reason,), None, None, None, 0.0, None, 0.0), None)


def telemetry_fields(t: float, face: FaceState | None, openness: float | None) -> Payload:
    return {"t": t, "openness": openness, **{name: getattr(face, name) if face else None for name in POSE_AND_ACTIONS}}
