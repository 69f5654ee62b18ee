"""What the rules make of one frame. Every output reads this and nothing else."""

from typing import Literal, NamedTuple

from edge_tracker.rules.events import Event
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.tracking.face_state import FaceState

Level = Literal["awake", "drowsy", "asleep", "unknown"]


class Status(NamedTuple):
    """How the person is now."""

    level: Level
    reasons: tuple[str, ...]
    alarm: str | None  # the step that a running alarm has reached
    openness: float | None  # 0 shut, 1 this person's open; None while no eye is seen
    perclos: float | None  # None until enough has been seen
    perclos_seen: float  # share of PERCLOS's window in which the eyes were seen
    blinks_per_minute: float | None
    calibration: float  # 0 to 1
    present: bool = False  # between `face_found` and `face_lost`, which a pause or a standstill does not hide


class Result(NamedTuple):
    """There is one for each frame. A command, or time passing with no frame, gives one too, and may repeat `t`."""

    t: float
    face: FaceState | None
    status: Status
    events: list[Event]
    vehicle: Vehicle  # with an absurd speed taken out, and the position too unless `vehicle.position` is set


NOTHING_YET = Result(0.0, None, Status("unknown", ("no_face",), None, None, None, 0.0, None, 0.0), [], UNKNOWN)
