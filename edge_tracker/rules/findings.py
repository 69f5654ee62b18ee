"""What the rules find in one frame. They say what holds now; the ledger turns that into starts and ends."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from edge_tracker.rules.events import Event

Fields = Mapping[str, Any]  # some of an Event's


class Condition(Struct, frozen=True):
    """Something that lasts. `name` is the kind of event that starts it."""

    name: str
    starting: Fields = field(default_factory=dict)  # for that event, should it start now
    ending: Fields = field(default_factory=dict)  # for its end, should this be its last frame


class Shut(Struct, frozen=True):
    """The closure that is under way."""

    seen_s: float  # for which the eyes have been seen shut
    excused: bool  # it is part of a yawn or a laugh
    alarm: bool
    in_speech: bool = False  # so it is a look down, or a way of talking


class Findings(Struct):
    """Each frame's start empty, and a rule may read what the rules before it found."""

    conditions: dict[str, Condition] = field(default_factory=dict)
    moments: list[Event] = field(default_factory=list)  # events that have no end, such as a blink
    doubts: list[str] = field(default_factory=list)  # reasons for `unknown`; the first is given
    shut: Shut | None = None

    def hold(self, condition: Condition) -> None:
        """Of two rules that hold one condition, the first speaks for it."""
        self.conditions.setdefault(condition.name, condition)
