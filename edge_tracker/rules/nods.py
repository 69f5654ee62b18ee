"""A head that drops: a nod if it comes back up, a slump if it leaves the picture."""

from collections import deque

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event
from edge_tracker.tracking.face_state import FaceState

REST_SMOOTHING_S = 1.5
LEAVES_REST = 0.4  # share of `alerts.nod_deg` at which a nod begins and ends
LONGEST_S = 5.0
LEAST_SHUT_S = 0.35  # with open eyes it is agreement, or a glance down
SLUMP_PITCH = 0.7  # share of `alerts.nod_deg`
SLUMP_SINKING = 0.5  # eye distances
AWAY_DEG = 25.0
SWING_LOOKS = 5  # about a second


class Nods:
    """Measures the head against where it has lately rested, so that it needs no calibration."""

    def __init__(self) -> None:
        self._pitch: float | None = None
        self._y = 0.0
        self._yaws: deque[float] = deque(maxlen=SWING_LOOKS)
        self._start: float | None = None
        self._deepest = self._shut_s = 0.0

    def swing_deg(self, face: FaceState) -> float:
        """How far the head has just swung sideways, as it does to look at something, often with lowered lids."""
        yaws = (face.yaw, *self._yaws)
        return max(yaws) - min(yaws)

    def turning_away(self, face: FaceState) -> bool:
        """Whether it has swung far, and further than it has dropped: the yaw of a falling head is unsteady."""
        return self._pitch is not None and self.swing_deg(face) > max(AWAY_DEG, face.pitch - self._pitch)

    def dropping(self, face: FaceState, alerts: Alerts) -> bool:
        """Whether the head has just tipped forward or sunk."""
        if self._pitch is None:
            return False
        return face.pitch - self._pitch > SLUMP_PITCH * alerts.nod_deg or face.y - self._y > SLUMP_SINKING * face.size

    def update(self, t: float, dt: float, face: FaceState, shut_s: float, alerts: Alerts) -> Event | None:
        """`shut_s` is how long the eyes have now been shut."""
        self._yaws.append(face.yaw)
        if self._pitch is None or (self._start is not None and t - self._start > LONGEST_S):
            self._pitch, self._y, self._start = face.pitch, face.y, None
        drop = face.pitch - self._pitch
        if drop > LEAVES_REST * alerts.nod_deg:
            if self._start is None:
                self._start, self._deepest, self._shut_s = t - dt, 0.0, 0.0
            self._deepest, self._shut_s = max(self._deepest, drop), max(self._shut_s, shut_s)
            return None
        rate = dt / (REST_SMOOTHING_S + dt)
        self._pitch += rate * drop
        self._y += rate * (face.y - self._y)
        start, self._start = self._start, None
        if start is None or self._deepest < alerts.nod_deg or self._shut_s < LEAST_SHUT_S or not alerts.nods_enabled:
            return None
        return Event("nod", t, start, t - start)
