"""The level and its reasons."""

from edge_tracker.rules.ledger import Ledger
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.result import Level

UNCLEAR = "eyes_unclear"  # the heavy lids of a drowsy person are, so it gives way to `drowsy`


def level_of(ledger: Ledger, doubts: list[str], policy: Policy) -> tuple[Level, tuple[str, ...]]:
    """The first that applies. `awake` and `drowsy` are said only when no rule has a doubt."""
    if ledger.alarm:
        return "asleep", (ledger.alarm, *doubts[:1])
    if policy.paused:
        return "unknown", ("paused",)
    if policy.parked:
        return "unknown", ("parked",)
    drowsy = ledger.open.get("drowsy")
    if doubts and not (drowsy and doubts[0] == UNCLEAR):
        return "unknown", (doubts[0],)
    if drowsy:
        return "drowsy", drowsy.ending["reasons"]
    return "awake", ("distracted",) if "distracted" in ledger.open else ()
