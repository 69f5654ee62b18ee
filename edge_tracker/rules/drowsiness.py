"""Drowsy, and recovered."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.findings import Condition, Findings, Shut
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.signs import Signs

PERIOD_S = 0.95
CLEAR = 0.7  # share of its limit under which a sign no longer counts


class Drowsiness:
    """Any one sign at its limit makes the person drowsy. Recovery has to be seen: time out of view does not count."""

    def __init__(self) -> None:
        self.signs = Signs()
        self.reasons: tuple[str, ...] = ()  # empty unless drowsy
        self._shut: Shut | None = None  # in the last frame
        self._waited_s = self._seen_s = self._clear_s = 0.0

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        before, shut = self._shut, found.shut
        self._shut = shut
        alarm = shut is not None and shut.alarm
        # A nap in a lay-by is no sign, and with few frames a blink cannot be told from a long one.
        if seen.flow != "few" and not policy.parked:
            if seen.openness is not None:
                self._seen_s += seen.dt
            for event in found.moments:
                self.signs.note(event)
            if shut:
                self.signs.note_closure(seen.t, before, shut, policy.alerts)
            if seen.look_s and not (alarm or (shut and shut.excused)):
                self.signs.note_lids(seen, policy.alerts)

        self._waited_s += seen.look_s
        if self._waited_s >= PERIOD_S:
            signs = self.signs.measure(seen.t, self._seen_s, policy.alerts)
            self._weigh(signs, 0.0 if alarm else self._seen_s, policy.alerts)
            self._waited_s = self._seen_s = 0.0
        if self.reasons:
            found.hold(Condition("drowsy", {"reasons": self.reasons}, {"reasons": self.reasons}))

    def _weigh(self, signs: dict[str, float], awake_s: float, alerts: Alerts) -> None:
        present = tuple(name for name, share in signs.items() if share >= (CLEAR if name in self.reasons else 1))
        if present:
            self.reasons, self._clear_s = present, 0.0
            return
        self._clear_s += awake_s
        if self._clear_s >= alerts.recovered_s:
            self.reasons = ()
