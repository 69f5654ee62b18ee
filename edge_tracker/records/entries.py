"""What the recorder makes of the results: the lines of the history, as docs/storage.md describes them."""

from typing import Any, Literal, get_args

import msgspec

from edge_tracker.rules.result import Status

# The level, with the two kinds of rest taken out of `unknown`.
State = Literal["awake", "drowsy", "asleep", "unknown", "paused", "parked"]
STATES: tuple[State, ...] = get_args(State)
EventFields = dict[str, Any]
Series = list[float | None]


def state_of(status: Status) -> tuple[State, str]:
    """The state, and for `unknown` its reason."""
    if status.level != "unknown":
        return status.level, ""
    if "parked" in status.reasons:
        return "parked", ""
    if "paused" in status.reasons:
        return "paused", ""
    return "unknown", status.reasons[0] if status.reasons else ""


class Average(msgspec.Struct, array_like=True, gc=False):
    """Readings, kept so that two sets of them add up."""

    total: float = 0.0
    weight: float = 0.0
    highest: float = 0.0

    @property
    def mean(self) -> float | None:
        return self.total / self.weight if self.weight else None

    def add(self, value: float | None, weight: float = 1.0) -> None:
        if value is not None:
            self.merge(Average(value * weight, weight, value))

    def merge(self, other: "Average") -> None:
        self.total += other.total
        self.weight += other.weight
        if other.highest > self.highest:
            self.highest = other.highest

    def shorten(self) -> None:
        """Drop the digits that would only take room."""
        self.total, self.weight, self.highest = (round(float(number), 3) for number in msgspec.structs.astuple(self))


class Stretch(msgspec.Struct, array_like=True, gc=False):
    seconds: float
    state: State
    reason: str


class Entry(msgspec.Struct, kw_only=True, omit_defaults=True, tag=str.lower):
    t: float  # on the source's clock, as its events' `t` is
    time: float = 0.0  # the same moment in Unix time
    clock_synced: bool = False


class Span(Entry, kw_only=True):
    """Up to a minute or so of one person, from `t` on."""

    duration_s: float = 0.0
    stretches: list[Stretch] = []  # in order; they add up to the duration
    counts: dict[str, int] = {}  # of events, by type
    alerts: list[EventFields] = []
    perclos: Average = msgspec.field(default_factory=Average)
    blinks_per_minute: Average = msgspec.field(default_factory=Average)
    blink_s: Average = msgspec.field(default_factory=Average)
    speed_kmh: Average = msgspec.field(default_factory=Average)
    ended_by: Literal["person", "stop"] | None = None


class Evidence(msgspec.Struct):
    """What led to an alarm, as it is published. The lists are of one length."""

    alarm_id: str
    cause: str | None
    alarm_t: float
    limits: dict[str, float]
    events: list[EventFields]
    t: list[float]
    openness: Series
    pitch: Series
    yaw: Series
    gaze_pitch: Series
    gaze_yaw: Series


class Picture(msgspec.Struct):
    t: float
    jpeg: bytes


class Alarm(Entry, kw_only=True):
    """An alarm that began at `t`."""

    evidence: Evidence
    pictures: list[Picture] = []
