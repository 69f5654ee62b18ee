"""How the head is moving."""

import math
from collections import deque

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.observation import Exit, Head
from edge_tracker.tracking.face_state import FaceState

REST_SMOOTHING_S = 1.5
LEAVES_REST = 0.4  # share of `alerts.nod_deg`
LONGEST_DROP_S = 5.0  # a head that stays down for longer rests there
SLUMP_PITCH = 0.7  # share of `alerts.nod_deg`
SLUMP_SINKING = 0.5  # eye distances
LOLL_DEG, BOWED_DEG = 15.0, 30.0
TURN_DEG = 15.0  # a head that only turns does so by at least this, and by as much for each eye distance that it moves
SWING_LOOKS = 5  # about a second
SURE, DOUBT_S = 0.9, 0.3  # the face model has to be this confident, for this long
STALE_S = 1.0


class HeadMotion:
    """Measures the head against where it has lately rested, so that it needs no calibration."""

    def __init__(self) -> None:
        self._pitch = self._roll = self._x = self._y = 0.0
        self._down_since: float | None = float("-inf")
        self._yaws: deque[float] = deque(maxlen=SWING_LOOKS)
        self._sure: FaceState | None = None  # the last face before the face model began to doubt
        self._sure_t = self._doubted_t = float("-inf")

    def follow(self, t: float, face: FaceState) -> None:
        """Past a profile, the face model may take an ear for a face that looks straight ahead, but it is not sure."""
        if face.confidence < SURE:
            self._doubted_t = t
        if t - self._doubted_t > DOUBT_S:
            self._sure, self._sure_t = face, t
        elif t - self._sure_t > STALE_S:
            self._sure = None

    def look(self, t: float, dt: float, face: FaceState, alerts: Alerts) -> Head:
        swing = self._swing(face)
        self._yaws.append(face.yaw)
        if self._down_since is not None and t - self._down_since > LONGEST_DROP_S:
            self._pitch, self._roll, self._x, self._y = face.pitch, face.roll, face.x, face.y
        drop = face.pitch - self._pitch
        if drop > LEAVES_REST * alerts.nod_deg:
            self._down_since = t - dt if self._down_since is None else self._down_since
        else:
            rate, self._down_since = dt / (REST_SMOOTHING_S + dt), None
            self._pitch += rate * drop
            self._roll += rate * (face.roll - self._roll)
            self._x += rate * (face.x - self._x)
            self._y += rate * (face.y - self._y)
        return Head(drop, swing)

    def exit(self, face: FaceState, lost: bool, alerts: Alerts) -> Exit | None:
        """What the head was doing when its eyes went out of view, from the last face that was seen."""
        if not self._yaws:
            return None
        if self._turns(face) or (self._sure and self._turns(self._sure)):
            return "turned_away"
        drop, moved, rolled = self._change(face)
        # Something that covers the eyes of a face in view also tips its pose a little.
        tipped = drop > SLUMP_PITCH * alerts.nod_deg and (lost or face.pitch > BOWED_DEG)
        if tipped or face.y - self._y > SLUMP_SINKING * face.size:
            return "dropped"
        return "fell_aside" if moved > SLUMP_SINKING or max(rolled, -drop) > LOLL_DEG else None

    def _change(self, face: FaceState) -> tuple[float, float, float]:
        """By how much the head has dropped, moved and rolled from its rest."""
        moved = math.hypot(face.x - self._x, face.y - self._y) / face.size
        return face.pitch - self._pitch, moved, abs(face.roll - self._roll)

    def _turns(self, face: FaceState) -> bool:
        """A neck that turns takes the eyes the same way, and a falling head's yaw is unsteady."""
        drop, moved, rolled = self._change(face)
        sliding = moved > 1 and (face.yaw - self._yaws[0]) * (face.x - self._x) < 0
        return not sliding and self._swing(face) > max(TURN_DEG, drop, rolled, moved * TURN_DEG)

    def _swing(self, face: FaceState) -> float:
        yaws = (face.yaw, *self._yaws)
        return max(yaws) - min(yaws)
