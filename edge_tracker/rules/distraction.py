"""Looking away from the usual direction: one long look, or many short ones; and not looking back when warned."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.findings import Condition, Findings
from edge_tracker.rules.observation import Gaze, Observation
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.timing import Latch, Window

TURNED_BACK = 0.85  # share of the limits within which a look away is over
ATTENTIVE_S = 2.0
FORGIVENESS = 5.0  # a real look back restarts the count of a long look; one stray reading does not
LOWERED, BLINK_S, TALKING_S = 0.4, 0.3, 2.0  # the lids of somebody who is talking stay so low only in a look down
IGNORED_S, BACK_S = 3.0, 0.35  # of looking away after `distracted` that raise the alarm, and back that end it


class Distraction:
    """A face that is lost while turned away is taken to be still turned away."""

    def __init__(self) -> None:
        self._direction: str | None = None  # None while looking ahead
        self._away_s, self._lowered_s = Window(), 0.0
        self._distracted, self._ignored = Latch(FORGIVENESS), Latch(FORGIVENESS)
        self._warning = Condition("distracted")
        self._warned_t, self._answered = 0.0, False

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        # A sleeper's head is not looking away, and a dead camera cannot tell.
        if seen.look_s and not (seen.fault or (found.shut and found.shut.alarm)):
            self._look(seen, policy)
        if self._distracted.on:
            found.hold(self._warning)
        if self._ignored.on:
            span = {"start": self._warned_t, "duration_s": seen.t - self._warned_t, "seen_shut_s": 0.0}
            found.hold(Condition("unresponsive", {"cause": "looking_away"}, span))

    def acknowledge(self) -> None:
        """That is a response, so this look raises no second alarm: the camera may only have been knocked."""
        self._ignored, self._answered = Latch(FORGIVENESS), True

    def _look(self, seen: Observation, policy: Policy) -> None:
        lowered = seen.openness is not None and seen.openness < LOWERED
        self._lowered_s = self._lowered_s + seen.look_s if lowered else 0.0
        if not (policy.driving or self._distracted.on):
            self._direction = None  # looking about is part of parking, and must not add up
        elif self._lowered_s > BLINK_S and seen.t - seen.spoke_t < TALKING_S:
            self._direction = "down"
        elif seen.gaze:
            self._direction = _direction(seen.gaze, TURNED_BACK if self._direction else 1.0, policy.alerts)
        if self._distracted.on and not self._answered:
            self._await_response(seen, policy)
        if seen.gaze or not self._distracted.on:
            self._add_up(seen, policy.alerts)

    def _add_up(self, seen: Observation, alerts: Alerts) -> None:
        away, too_often = self._direction is not None, False
        if away:
            self._away_s.add(seen.t, seen.look_s)
            too_often = self._away_s.since(seen.t - alerts.distracted_window_s) >= alerts.distracted_total_s
        if not self._distracted.update(away, seen.look_s, 0.0 if too_often else alerts.distracted_s, ATTENTIVE_S):
            return
        if self._distracted.on:
            reason = "repeated_looks" if too_often else "long_look"
            self._warning = Condition("distracted", {"reason": reason, "direction": self._direction})
            self._warned_t, self._answered = seen.t, False
            return
        self.acknowledge()
        if self._away_s.total >= alerts.distracted_total_s:
            self._away_s = Window()  # these looks have been reported, and must not make the next glance an alert

    def _await_response(self, seen: Observation, policy: Policy) -> None:
        """Only a known speed makes this an alarm: with none, the vehicle may be standing at a junction."""
        armed = policy.vehicle.speed_kmh is not None and policy.allows("distracted") and policy.allows("unresponsive")
        ignoring = self._direction is not None and (armed or self._ignored.on)
        self._ignored.update(ignoring, seen.look_s, IGNORED_S, BACK_S)


def _direction(gaze: Gaze, share: float, alerts: Alerts) -> str | None:
    """As the person would say it, if the gaze is past that share of a limit."""
    across, down = gaze.yaw / alerts.distracted_yaw_deg, gaze.pitch / alerts.distracted_pitch_deg
    if abs(across) <= share and abs(down) <= share:
        return None
    if abs(across) > abs(down):
        return "left" if across > 0 else "right"  # a nose to the picture's right points to the person's left
    return "down" if down > 0 else "up"
