"""The table of kinds: everything that the policy and the outputs need to know about each `event_type`."""

from enum import IntEnum
from typing import Literal, NamedTuple


class Activity(IntEnum):
    """How much the person's state matters now. Each kind of event needs some least activity to be raised."""

    RESTING = 0  # paused, or parked
    CREEPING = 1  # under `vehicle.min_speed_kmh`, or in reverse
    DRIVING = 2  # or the speed is unknown


class Kind(NamedTuple):
    """A kind with an `end` starts a condition. Kinds that share an end are the steps of one condition."""

    tone: Literal["alarm", "warning", "all_clear", "routine"]  # gives the colour; all but `routine` go to `alert`
    end: str | None = None
    switch: str | None = None  # the key under `alerts` that turns it off
    needs: Activity = Activity.RESTING
    urgency: int = 1  # a full outbox drops the least urgent first; the numbers are stored
    step: int = 0  # of an alarm, from 1
    rhythm: tuple[float, float] | None = None  # the buzzer's seconds on and off, until the end

    @property
    def is_alert(self) -> bool:
        """Whether someone must act on it."""
        return self.tone != "routine"


def _alarm(step: int, rhythm: tuple[float, float]) -> Kind:
    return Kind("alarm", "eyes_opened", "closure_enabled", Activity.CREEPING, urgency=2, step=step, rhythm=rhythm)


KINDS = {
    "microsleep": _alarm(1, (0.25, 0.25)),
    "sleep": _alarm(2, (0.15, 0.1)),
    "unresponsive": _alarm(3, (0.45, 0.05)),
    "eyes_opened": Kind("all_clear", urgency=2),
    "alarm_acknowledged": Kind("all_clear", urgency=2),
    "drowsy": Kind("warning", "recovered", needs=Activity.DRIVING),
    "recovered": Kind("all_clear"),
    "distracted": Kind("warning", "attentive", "distracted_enabled", Activity.DRIVING),
    "attentive": Kind("all_clear"),
    "unwatched": Kind("warning", "watched", "unwatched_enabled", Activity.DRIVING),
    "watched": Kind("all_clear"),
    "camera_lost": Kind("warning", "camera_restored"),
    "camera_restored": Kind("all_clear"),
    "test": Kind("warning", urgency=0),
    "blink": Kind("routine", switch="blink_enabled"),
    "yawn": Kind("routine", switch="yawns_enabled"),
    "nod": Kind("routine", switch="nods_enabled"),
    "face_found": Kind("routine", "face_lost"),
    "face_lost": Kind("routine"),
    "eyes_hidden": Kind("routine", "eyes_visible"),
    "eyes_visible": Kind("routine"),
}
ALARM_STEPS = tuple(name for name, kind in KINDS.items() if kind.step)
ALARM_ENDS = ("eyes_opened", "alarm_acknowledged")
