"""The signs of drowsiness over the last minutes: PERCLOS, long blinks, yawns, nods and microsleeps."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.closure import Closure
from edge_tracker.rules.events import Event
from edge_tracker.rules.timing import Window

MINUTE_S = 60.0
ENOUGH_SEEN_S = 30.0
ORDINARY_BLINK_S = 0.4


class Signs:
    """Rates are weighted by time, and count only time in which the eyes were seen."""

    def __init__(self) -> None:
        self._seen_s, self._shut_s, self._long_blinks = Window(), Window(), Window()
        self._counts = {kind: Window() for kind in ("blink", "yawn", "nod", "microsleep")}
        self._counted_s = 0.0  # of the present closure
        self._long = False

    @property
    def seen_share(self) -> float:
        return min(self._seen_s.total / MINUTE_S, 1.0)

    @property
    def perclos(self) -> float | None:
        share = self._per_second(self._shut_s)
        return None if share is None else min(share, 1.0)

    @property
    def blinks_per_minute(self) -> float | None:
        rate = self._per_second(self._counts["blink"])
        return None if rate is None else rate * MINUTE_S

    def note(self, event: Event) -> None:
        if event.event_type in self._counts:
            self._counts[event.event_type].add(event.t)

    def note_closure(self, t: float, closure: Closure, alerts: Alerts) -> None:
        """Call on each frame of a closure, and on the one that ends it."""
        if closure.shut_s < self._counted_s:
            self._counted_s = 0.0
        if closure.shut_s < alerts.long_blink_s:
            self._long = False
        elif not self._long and not closure.excused:
            self._long = True
            self._long_blinks.add(t)
        if closure.shut_s >= ORDINARY_BLINK_S:
            if not closure.excused:
                self._shut_s.add(t, closure.shut_s - self._counted_s)
            self._counted_s = closure.shut_s

    def measure(self, t: float, seen_s: float, alerts: Alerts) -> dict[str, float]:
        """Add `seen_s` of watching, and give each sign that is present and switched on, as a share of its limit."""
        self._seen_s.add(t, seen_s)
        for window in (self._seen_s, self._shut_s, self._long_blinks, self._counts["blink"]):
            window.since(t - MINUTE_S)
        oldest, enough = t - alerts.history_s, self._seen_s.total >= ENOUGH_SEEN_S
        signs = (
            ("perclos", alerts.perclos_enabled, (self.perclos or 0.0) / alerts.perclos),
            ("long_blinks", alerts.long_blinks_enabled and enough, self._long_blinks.total / alerts.long_blinks),
            ("yawns", alerts.yawns_enabled, self._counts["yawn"].since(oldest) / alerts.yawns),
            ("nods", alerts.nods_enabled, self._counts["nod"].since(oldest) / alerts.nods),
            ("microsleeps", alerts.microsleeps_enabled, self._counts["microsleep"].since(oldest) / alerts.microsleeps),
        )
        return {name: share for name, enabled, share in signs if enabled and share}

    def _per_second(self, window: Window) -> float | None:
        return max(window.total, 0.0) / self._seen_s.total if self._seen_s.total >= ENOUGH_SEEN_S else None
