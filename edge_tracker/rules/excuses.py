"""Reasons for shut eyes other than sleep. Each gives the seconds for which it lets them stay shut with no alarm."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.observation import Observation

GLANCE_DEG, GLANCE_S = 12.0, 0.35
STILL_YAWN_S = 0.75  # while the mouth keeps still, a yawn cannot be told from a jaw that has fallen in sleep
LAUGH_LAG_S = 0.7  # a laugh that is noticed later than this into a closure is not what shut the eyes
BUDGET = 1.7  # times the longest excuse: enough for a double yawn
REFILL = 0.25  # seconds of excuse that a second of open eyes earns back


def yawn(seen: Observation, alerts: Alerts) -> float:
    if seen.mouth.yawn == "at_its_widest":
        return min(alerts.yawn_hold_s, alerts.microsleep_s + STILL_YAWN_S)
    return alerts.yawn_hold_s if seen.mouth.yawn else 0.0


def laugh(seen: Observation, alerts: Alerts) -> float:
    """A jaw that hangs wide stretches the lips too."""
    laughing = seen.mouth.laughed_s and seen.mouth.yawn != "at_its_widest"
    return min(alerts.laugh_hold_s, seen.mouth.laughed_s + LAUGH_LAG_S) if laughing else 0.0


def glance(seen: Observation, alerts: Alerts) -> float:
    """A head that has just swung may be looking down and across."""
    return alerts.microsleep_s + GLANCE_S if seen.head and seen.head.swing > GLANCE_DEG else 0.0


INNOCENT = (yawn, laugh)  # such a closure is no sign of drowsiness either
DOUBTFUL = (glance,)  # these only put the alarm off


class Budget:
    """All excuses draw on this, and only open eyes refill it, so that a sleeper cannot chain them."""

    def __init__(self) -> None:
        self._spent_s = 0.0

    def spend(self, dt: float, alerts: Alerts) -> bool:
        """Whether there was anything left."""
        if self._spent_s >= BUDGET * max(alerts.yawn_hold_s, alerts.laugh_hold_s, GLANCE_S):
            return False
        self._spent_s += dt
        return True

    def refill(self, dt: float) -> None:
        if self._spent_s > 0:
            self._spent_s -= REFILL * dt
