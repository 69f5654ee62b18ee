"""The alerts that have started and not ended, in the form in which they outlive a restart."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from edge_tracker.rules.events import Cause
from edge_tracker.rules.findings import Condition
from edge_tracker.rules.kinds import ALARM_STEPS, KINDS
from edge_tracker.rules.ledger import Ledger

Why = str | tuple[str, ...]  # the `reason` or `reasons` that a warning's end repeats; empty if it has none
WARNINGS = tuple(name for name, kind in KINDS.items() if kind.tone == "warning" and kind.end)


class SavedAlarm(NamedTuple):
    step: str
    lasted_s: float
    cause: Cause = "eyes_shut"
    seen_shut_s: float = 0.0


class Saved(NamedTuple):
    alarm: SavedAlarm | None = None
    warnings: Mapping[str, Why] = MappingProxyType({})

    def conditions(self) -> dict[str, Condition]:
        """As the ledger had them."""
        steps = ALARM_STEPS[: KINDS[self.alarm.step].step] if self.alarm else ()
        conditions = {step: Condition(step) for step in steps}
        for name, why in self.warnings.items():
            conditions[name] = Condition(name, ending={"reason" if isinstance(why, str) else "reasons": why or None})
        return conditions


def save(t: float, ledger: Ledger) -> Saved:
    alarm = None
    if ledger.alarm:
        starting, ending = ledger.open[ledger.alarm].starting, ledger.open[ledger.alarm].ending
        alarm = SavedAlarm(ledger.alarm, t - ending["start"], starting["cause"], ending["seen_shut_s"])
    endings = {name: ledger.open[name].ending for name in WARNINGS if name in ledger.open}
    return Saved(alarm, {name: end.get("reason") or end.get("reasons") or "" for name, end in endings.items()})
