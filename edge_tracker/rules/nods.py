"""A head that drops with shut eyes, and comes back up."""

from edge_tracker.rules.events import Event
from edge_tracker.rules.findings import Findings
from edge_tracker.rules.head import LEAVES_REST, LONGEST_DROP_S
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.policy import Policy

LEAST_SHUT_S = 0.35  # with open eyes it is agreement, or a glance down
SILENT_S = 1.0  # nobody drops off in mid-sentence


class Nods:
    def __init__(self) -> None:
        self._start: float | None = None
        self._deepest = self._shut_s = 0.0

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        if seen.head is None:
            return
        nod_deg = policy.alerts.nod_deg
        if seen.head.drop > LEAVES_REST * nod_deg:
            if self._start is None:
                self._start, self._deepest, self._shut_s = seen.t - seen.look_s, 0.0, 0.0
            self._deepest = max(self._deepest, seen.head.drop)
            if found.shut and not found.shut.excused:
                self._shut_s = max(self._shut_s, found.shut.seen_s)
        elif self._start is not None:
            start, self._start = self._start, None
            dozed = self._shut_s >= LEAST_SHUT_S and seen.spoke_t < start - SILENT_S
            if dozed and seen.t - start <= LONGEST_DROP_S and self._deepest >= nod_deg:
                found.moments.append(Event("nod", seen.t, start, seen.t - start))
