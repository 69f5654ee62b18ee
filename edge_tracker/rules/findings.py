"""What the rules find in one frame. They say what holds now; the ledger turns that into starts and ends."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from edge_tracker.rules.events import Event

Fields = Mapping[str, Any]  # some of an Event's
NONE: Fields = {}


class Condition(NamedTuple):
    """Something that lasts. `name` is the kind of event that starts it."""

    name: str
    starting: Fields = NONE  # for that event, should it start now
    ending: Fields = NONE  # for its end, should this be its last frame


class Shut(NamedTuple):
    """The closure that is under way."""

    seen_s: float  # for which the eyes have been seen shut
    excused: bool  # it is part of a yawn or a laugh
    alarm: bool


class Findings:
    """Each frame's start empty, and a rule may read what the rules before it found."""

    __slots__ = ("conditions", "doubts", "moments", "shut")

    def __init__(self) -> None:
        self.conditions: dict[str, Condition] = {}
        self.moments: list[Event] = []  # events that have no end, such as a blink
        self.doubts: list[str] = []  # reasons for `unknown`; the first is given
        self.shut: Shut | None = None

    def hold(self, condition: Condition) -> None:
        """Of two rules that hold one condition, the first speaks for it."""
        self.conditions.setdefault(condition.name, condition)
