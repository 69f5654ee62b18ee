"""Laughter, which screws the eyes shut."""

from edge_tracker.rules.yawns import MOUTH_VISIBLE
from edge_tracker.tracking.face_state import FaceState

PARTED, STRETCHED = 0.07, 0.5  # the gap between the lips, and the lip stretcher
ABOVE_USUAL, USUAL_S = 0.3, 20.0  # the stretcher can drift, so a value that stays does not count
LEAST_S, AFTERMATH_S = 0.35, 0.3
MOVED, MOVING_S = 0.055, 0.7  # a smile that moves no more than the reading's noise is a sleeper's


class Laughter:
    """Lips that are parted, and stretched well beyond their usual width."""

    def __init__(self) -> None:
        self.under_way_s = 0.0
        self._usual = self._lasted_s = self._gap = self._moved_t = 0.0
        self._until = float("-inf")

    def update(self, t: float, dt: float, face: FaceState | None) -> None:
        laughing = False
        if face is not None and face.mouth_visible > MOUTH_VISIBLE:
            self._usual += (face.lip_stretch - self._usual) * dt / (USUAL_S + dt)
            if abs(face.mouth_open - self._gap) > MOVED:
                self._gap, self._moved_t = face.mouth_open, t
            laughing = face.mouth_open > PARTED and face.lip_stretch > max(STRETCHED, self._usual + ABOVE_USUAL)
        self._lasted_s = self._lasted_s + dt if laughing else 0.0
        if self._lasted_s >= LEAST_S:
            self._until = t + AFTERMATH_S
        under_way = t < self._until and t - self._moved_t < MOVING_S
        self.under_way_s = self.under_way_s + dt if under_way else 0.0
