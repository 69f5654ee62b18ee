"""What the rules report."""

from typing import Literal, NamedTuple

from edge_tracker.rules.kinds import KINDS, Kind
from edge_tracker.rules.vehicle import Position

Cause = Literal["eyes_shut", "slump", "looking_away"]
DECIMALS = 3


class Event(NamedTuple):
    """Something that happened, decided at second `t` of the source's clock. docs/events.md explains each field."""

    event_type: str
    t: float
    start: float | None = None
    duration_s: float | None = None
    reason: str | None = None
    reasons: tuple[str, ...] | None = None
    cause: Cause | None = None
    direction: str | None = None
    by: str | None = None
    seen_shut_s: float | None = None
    amplitude: float | None = None
    closing_s: float | None = None
    closed_s: float | None = None
    reopening_s: float | None = None
    peak_closing_speed: float | None = None
    peak_reopening_speed: float | None = None
    speed_kmh: float | None = None
    position: Position | None = None

    @property
    def kind(self) -> Kind:
        return KINDS[self.event_type]

    def payload(self) -> dict[str, object]:
        """The fields that are set, as JSON would give them back, with times to the millisecond."""
        return {name: _plain(value) for name, value in zip(self._fields, self, strict=True) if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, float):
        return round(value, DECIMALS)
    return list(value) if isinstance(value, tuple) else value
