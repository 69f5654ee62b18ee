"""The level and its reasons."""

from edge_tracker.rules.ledger import Ledger
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.result import Level


def level_of(ledger: Ledger, doubts: list[str], policy: Policy) -> tuple[Level, tuple[str, ...]]:
    """The first that applies. `awake` and `drowsy` are said only when no rule has a doubt."""
    if ledger.alarm:
        return "asleep", (ledger.alarm, *doubts[:1])
    if policy.paused:
        return "unknown", ("paused",)
    if policy.parked:
        return "unknown", ("parked",)
    if doubts:
        return "unknown", (doubts[0],)
    if drowsy := ledger.open.get("drowsy"):
        return "drowsy", drowsy.ending["reasons"]
    return "awake", ("distracted",) if "distracted" in ledger.open else ()
