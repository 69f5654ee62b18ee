"""What the rules report."""

from typing import Literal, NamedTuple

Level = Literal["awake", "drowsy", "asleep", "unknown"]
ALARM_STEPS = ("microsleep", "sleep", "unresponsive")
ALARM_ENDS = ("eyes_opened", "alarm_acknowledged")
ROUTINE = frozenset({"blink", "yawn", "nod", "face_found", "face_lost", "eyes_hidden", "eyes_visible"})


class Event(NamedTuple):
    """Something that happened, decided at second `t` of the source's clock."""

    event_type: str
    t: float
    start: float | None = None
    duration_s: float | None = None
    reason: str | None = None
    reasons: tuple[str, ...] | None = None

    @property
    def is_alert(self) -> bool:
        """Whether someone must act on it."""
        return self.event_type not in ROUTINE

    def payload(self) -> dict[str, object]:
        """The fields that are set, with times to the millisecond."""
        fields = self._asdict().items()
        return {k: round(v, 3) if isinstance(v, float) else v for k, v in fields if v is not None}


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
