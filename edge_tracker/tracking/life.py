"""Whether a face lives. A picture on a shirt or a wall moves too, but only as a whole."""

from edge_tracker.tracking.face_state import FaceState

LIFELESS_S, RESTING_S = 60.0, 10.0  # after one sign, the next is not looked for at once
SMOOTHING_S, USUAL_S = 0.04, 2.0
BLINK, MOUTH, GLANCE_DEG = 0.3, 0.12, 10.0  # departures from the usual: of the lids as a share, of the lips in sizes
SETTLING_S = 0.5  # the first readings of a face jump
IN_VIEW, SHUT = 0.5, 0.3


class Life:
    """Watches for a blink, a mouth that opens or shuts, or eyes that move in the head."""

    def __init__(self) -> None:
        self.shown = False
        self.still_s = 0.0  # of watching, since the last sign
        self._lids = self._usual_lids = self._usual_mouth = self._glance = self._usual_glance = 0.0
        self._settled_s = 0.0

    @property
    def lifeless(self) -> bool:
        return self.still_s >= LIFELESS_S

    def unsettle(self) -> None:
        """The face has been taken up again."""
        self._settled_s = 0.0

    def note(self, face: FaceState, dt: float) -> None:
        if self.shown and self.still_s < RESTING_S:
            self.still_s, self._settled_s = self.still_s + dt, 0.0
            return
        left, right = face.left_visible, face.right_visible
        if left < IN_VIEW and right < IN_VIEW:
            self._settled_s = 0.0
            return
        quick = slow = 1.0
        self._settled_s += dt
        if self._settled_s > SETTLING_S:
            quick, slow = dt / (dt + SMOOTHING_S), dt / (dt + USUAL_S)
        self._lids += quick * ((left * face.left_open + right * face.right_open) / (left + right) - self._lids)
        if face.gaze_yaw is not None:
            self._glance += quick * (face.gaze_yaw - face.yaw - self._glance)
        self._usual_lids += slow * (self._lids - self._usual_lids)
        self._usual_mouth += slow * (face.mouth_open - self._usual_mouth)
        self._usual_glance += slow * (self._glance - self._usual_glance)
        if (
            abs(self._lids - self._usual_lids) > BLINK * max(self._usual_lids, IN_VIEW)
            or abs(face.mouth_open - self._usual_mouth) > MOUTH
            or abs(self._glance - self._usual_glance) > GLANCE_DEG
        ):
            self.shown, self.still_s = True, 0.0
        elif self._lids > SHUT:  # a sleeper is as still as any picture
            self.still_s += dt
