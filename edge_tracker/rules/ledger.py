"""The one place where conditions become events, so that no start can lack its end."""

from edge_tracker.rules.events import Event
from edge_tracker.rules.findings import Condition
from edge_tracker.rules.kinds import KINDS


class Ledger:
    """The conditions that have started and not ended. The level is read from here, so it agrees with the events."""

    def __init__(self) -> None:
        self.open: dict[str, Condition] = {}
        self.alarm: str | None = None  # the highest step among them

    def changes(self, t: float, holding: dict[str, Condition], by: str | None = None) -> list[Event]:
        """Compare what holds now with what did. `by` names who or what ends a condition in place of the person."""
        before, self.open = self.open, holding
        if holding.keys() == before.keys():
            return []
        lasting = {KINDS[name].end for name in holding}
        # An alarm's steps share one end, so they stay until the last of them goes, and they only ever rise.
        self.open = {name: old for name, old in before.items() if KINDS[name].end in lasting and name not in holding}
        self.open |= holding
        ended = {KINDS[name].end: old for name, old in before.items() if name not in self.open}
        reached = KINDS[self.alarm].step if self.alarm else 0
        started = [new for name, new in holding.items() if name not in before and not 0 < KINDS[name].step <= reached]
        self.alarm = max((name for name in self.open if KINDS[name].step), key=lambda n: KINDS[n].step, default=None)
        return [_end(t, old, by) for old in ended.values()] + [Event(new.name, t, **new.starting) for new in started]


def _end(t: float, condition: Condition, by: str | None) -> Event:
    kind = KINDS[condition.name]
    if by and kind.step:
        return Event("alarm_acknowledged", t, by=by)
    assert kind.end, f"{condition.name} has no end in the table of kinds"
    return Event(kind.end, t, by=by, **condition.ending)
