"""Drowsy, and recovered."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event

CLEAR = 0.7  # share of its limit under which a sign no longer counts


class Verdict:
    """Any one sign at its limit makes the person drowsy. Recovery has to be seen: time out of view does not count."""

    def __init__(self) -> None:
        self.reasons: tuple[str, ...] = ()  # empty unless drowsy
        self._clear_s = 0.0

    def update(self, t: float, awake_s: float, signs: dict[str, float], alerts: Alerts) -> Event | None:
        """`awake_s` is the time watched with no alarm since the last call; `signs` are shares of their limits."""
        before = self.reasons
        present = tuple(name for name, share in signs.items() if share >= (CLEAR if name in before else 1))
        if present:
            self.reasons, self._clear_s = present, 0.0
            return None if before else Event("drowsy", t, reasons=present)
        self._clear_s += awake_s
        if not before or self._clear_s < alerts.recovered_s:
            return None
        self.reasons = ()
        return Event("recovered", t, reasons=before)
