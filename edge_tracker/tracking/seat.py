"""Where the watched person sits: the place in which somebody has spent the most time alone."""

import math
from typing import NamedTuple

from edge_tracker.tracking.sighting import Sighting

NEAR_SIZES, LEAST_SIZE = 2.5, 0.6  # a face this near a place, and this share of its size, is in it
LEARNED_S, ESTABLISHED_S, MOST_S = 5.0, 60.0, 1800.0  # alone in it. The last bounds how long a moved camera misleads
USURPED_S = 120.0  # that another place needs at least, because a passenger waits alone while the driver pays for fuel
MOST_PLACES = 4
MEMORY_S = 60.0
COMPANY_S = 600.0  # for which a face that was seen beside the seat's is known not to be the person


class Place(NamedTuple):
    """Lengths are shares of the frame's width."""

    x: float
    y: float
    size: float
    alone_s: float

    def visited(self, face: Sighting, seconds: float) -> "Place":
        rate = seconds / (min(self.alone_s, MEMORY_S) + seconds)
        x, y, size = (old + rate * (new - old) for old, new in zip(self[:3], face[:3], strict=True))
        return Place(x, y, size, min(self.alone_s + seconds, MOST_S))

    def faded(self, seconds: float) -> "Place":
        """After somebody has spent that long alone elsewhere. What was learned stays learned."""
        return self._replace(alone_s=max(self.alone_s * (1 - seconds / MOST_S), min(self.alone_s, LEARNED_S)))


def is_at(face: Sighting, place: Sighting | Place) -> bool:
    near = math.hypot(face.x - place.x, face.y - place.y) < NEAR_SIZES * place.size
    return near and face.size > LEAST_SIZE * place.size


class Seat:
    """`places` is all that it has learned, the seat first. It may be stored, and put back after a restart."""

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.width = 1  # of the frames
        self.held = False  # while an alarm runs, nobody elsewhere is taken up: their open eyes would end it
        self.learning = True  # not while the vehicle is known to stand, when anybody may sit anywhere
        self._together: tuple[list[Sighting], float] = [], -math.inf

    @property
    def learned(self) -> bool:
        return bool(self.places) and self.places[0].alone_s >= LEARNED_S

    @property
    def established(self) -> bool:
        """Whether it holds even against a much larger face."""
        return bool(self.places) and self.places[0].alone_s >= ESTABLISHED_S

    def holds(self, face: Sighting) -> bool:
        return self.learned and is_at(face.scaled(1 / self.width), self.places[0])

    def credit(self, face: Sighting, t: float, seconds: float) -> None:
        """The face has been alone there for so much longer."""
        if not self.learning:
            return
        if not self.learned and self.seen_in_company(face, t):  # either may be the one who has stepped out
            seconds *= LEARNED_S / USURPED_S
        face = face.scaled(1 / self.width)
        old = next((place for place in self.places if is_at(face, place)), None)
        others = [place.faded(seconds) for place in self.places if place is not old]
        new = (old or Place(face.x, face.y, face.size, 0.0)).visited(face, seconds)
        behind = self.learned and old is not self.places[0] and new.alone_s < max(others[0].alone_s, USURPED_S)
        others.insert(behind, new)
        self.places = others[:MOST_PLACES]

    def discredit(self, face: Sighting) -> None:
        """It is a picture. It may have made a seat of its place, but cannot unmake an old one."""
        face = face.scaled(1 / self.width)
        self.places = [place for place in self.places if not is_at(face, place) or place.alone_s > 2 * ESTABLISHED_S]

    def note_together(self, faces: list[Sighting], t: float) -> None:
        self._together = faces, t

    def seen_in_company(self, face: Sighting, t: float) -> bool:
        faces, seen_t = self._together
        return t - seen_t < COMPANY_S and any(is_at(face, other) for other in faces)

    def forget(self) -> None:
        self.places = []
        self._together = [], -math.inf
