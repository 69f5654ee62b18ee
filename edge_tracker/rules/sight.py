"""Whether the person can be seen: camera, face and eyes."""

from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.rules.events import Event
from edge_tracker.rules.timing import Latch
from edge_tracker.tracking.face_state import FaceState

FACE_LOST_S = 0.4
BRIEF_S, STEADY_S = 2.0, 0.7  # after a face that stayed only briefly, the next must last before it is announced
WARY_S = 5.0  # for this long
EYES_BACK_S = 0.5
WATCHED_S = 1.0
WATCHED_FORGIVENESS = 4.0
TURNED_YAW_DEG, TURNED_PITCH_DEG = 45.0, 30.0


class Sight:
    """Steadies the tracker's frame-by-frame answers into events that do not flap."""

    def __init__(self) -> None:
        self.fault: str | None = None
        self.found = False
        self.hidden = Latch()
        self._unwatched = Latch(WATCHED_FORGIVENESS)
        self._face_t = self._found_t = self._no_face_t = self._wary_until = float("-inf")

    @property
    def obstacle(self) -> str | None:
        """Why the eyes cannot be watched, if they cannot."""
        if self.fault:
            return "camera_lost"
        if not self.found:
            return "no_face"
        return "eyes_hidden" if self.hidden.on else None

    def camera(self, t: float, fault: str | None) -> list[Event]:
        before, self.fault = self.fault, fault
        if fault:
            return [] if before else [Event("camera_lost", t, reason=fault)]
        return [Event("camera_restored", t, reason=before)]

    def face(self, t: float, dt: float, face: FaceState, readable: bool, eyes: Eyes) -> Event | None:
        self._face_t = t
        if not self.found:
            if t < self._wary_until and t - self._no_face_t < STEADY_S:
                return None
            self.found = True
            if self._no_face_t > self._found_t:  # a face that is there from the first frame did not come and go
                self._found_t = t
            return Event("face_found", t, reason="detected")
        if not self.hidden.flips(not readable, dt, eyes.hidden_s, EYES_BACK_S):
            return None
        if not self.hidden.on:
            return Event("eyes_visible", t, reason="in_view")
        turned = abs(face.yaw) > TURNED_YAW_DEG or abs(face.pitch) > TURNED_PITCH_DEG
        return Event("eyes_hidden", t, reason="head_turned" if turned else "covered")

    def no_face(self, t: float, dt: float, eyes: Eyes) -> Event | None:
        self._no_face_t = t
        if not self.found:
            return None
        if t - self._face_t >= FACE_LOST_S:
            self.found = False
            if t - self._found_t < BRIEF_S:
                self._wary_until = t + WARY_S
            return Event("face_lost", t, reason=self.obstacle)
        # A track that holds for one frame in several is never lost, but it is not watching either.
        if self.hidden.flips(True, dt, eyes.hidden_s, EYES_BACK_S):
            return Event("eyes_hidden", t, reason="unsteady_track")
        return None

    def watch(self, t: float, dt: float, readable: bool, alerts: Alerts) -> Event | None:
        blind = alerts.unwatched_enabled and not (readable and self.found)
        if not self._unwatched.flips(blind, dt, alerts.unwatched_s, WATCHED_S):
            return None
        return Event("unwatched", t, reason=self.obstacle or "eyes_hidden") if blind else Event("watched", t)
