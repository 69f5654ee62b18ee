"""A head turned from its usual pose: one long look away, or many short ones."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event
from edge_tracker.rules.timing import Latch, Window
from edge_tracker.rules.usual_pose import UsualPose
from edge_tracker.tracking.face_state import FaceState

TURNED_BACK = 0.85  # share of the limits within which a look away is over
ATTENTIVE_S = 2.0
FORGIVENESS = 5.0  # a real look back restarts the count of a long look; one stray reading does not


class Distraction:
    """A face that is lost while turned away is taken to be still turned away."""

    def __init__(self) -> None:
        self._away = False
        self._latch = Latch(FORGIVENESS)
        self._away_s = Window()

    @property
    def distracted(self) -> bool:
        return self._latch.on

    def update(self, t: float, dt: float, face: FaceState | None, usual: UsualPose, alerts: Alerts) -> Event | None:
        if not (usual.settled and alerts.distracted_enabled):
            self._away = False
        elif face is not None:
            share = TURNED_BACK if self._away else 1.0
            self._away = (
                abs(face.yaw - usual.yaw) > share * alerts.distracted_yaw_deg
                or abs(face.pitch - usual.pitch) > share * alerts.distracted_pitch_deg
            )
        elif self._latch.on:
            return None

        too_often = False
        if self._away:
            self._away_s.add(t, dt)
            too_often = self._away_s.since(t - alerts.distracted_window_s) >= alerts.distracted_total_s
        if not self._latch.flips(self._away, dt, 0.0 if too_often else alerts.distracted_s, ATTENTIVE_S):
            return None
        if self._latch.on:
            return Event("distracted", t, reason="repeated_looks" if too_often else "long_look")
        if self._away_s.total >= alerts.distracted_total_s:
            self._away_s = Window()  # these looks have been reported, and must not make the next glance an alert
        return Event("attentive", t)
