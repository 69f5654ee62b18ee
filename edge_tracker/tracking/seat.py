"""Which of several faces is the watched person's."""

import math

from edge_tracker.tracking.sighting import Sighting

NEAR_SIZES = 2.5  # a face this near the seat is in it
LEAST_SIZE_NEAR, LEAST_SIZE_AWAY = 0.6, 0.9  # shares of the person's size; anyone smaller sits further back
AWAY_WAIT_S = 5.0  # before a face elsewhere is taken up
KEPT_S = 120.0  # an empty seat is then given up, or a camera that was moved would stay blind for good
RETURN_S = 10.0  # after a longer absence, whoever takes the seat is a first choice again
RIVAL_SIZE = 1.15
CONTESTED_S = 6.0  # a first choice can be overturned for this long
MEMORY_S = 10.0


class Seat:
    """Where the watched person usually is. The first choice is the largest face: the one nearest the camera."""

    def __init__(self) -> None:
        self.held = False  # while an alarm runs, nobody elsewhere is taken up: their open eyes would end it
        self._place: Sighting | None = None
        self._seen_at = -math.inf
        self._contested_until = -math.inf

    def forget(self) -> None:
        """Choose afresh at the next search."""
        self._place = None

    def contested(self, t: float) -> bool:
        """Whether a larger face may yet replace the watched one."""
        return t < self._contested_until and not self.held

    def note(self, face: Sighting, t: float) -> None:
        """The watched person is here."""
        if self._place is not None:
            rate = min((t - self._seen_at) / MEMORY_S, 1)
            face = Sighting(*(old + rate * (new - old) for old, new in zip(self._place, face, strict=True)))
        self._place, self._seen_at = face, t

    def holds(self, face: Sighting) -> bool:
        """Whether the face is in the seat."""
        place = self._place
        return place is not None and face.sizes_from(place) < NEAR_SIZES and face.size > LEAST_SIZE_NEAR * place.size

    def admits(self, face: Sighting, t: float) -> bool:
        """Whether the face may be taken up, now that the watched one is lost."""
        if self._place is None or self.holds(face):
            return True
        wait_s = AWAY_WAIT_S if face.size > LEAST_SIZE_AWAY * self._place.size else KEPT_S
        return not self.held and t - self._seen_at > wait_s

    def take(self, face: Sighting, t: float) -> bool:
        """Watch this face from now on. Gives whether it sits elsewhere, and so is somebody new."""
        elsewhere = not self.holds(face)
        if elsewhere or t - self._seen_at > RETURN_S:
            # Somebody smaller than the person before may be a passenger, and is watched only until that one is back.
            stand_in = self._place is not None and face.size * RIVAL_SIZE < self._place.size and elsewhere
            self._contested_until = math.inf if stand_in else t + CONTESTED_S
            self._place = None
        self.note(face, t)
        return elsewhere
