"""Where the watched person sits: the place in which somebody has spent the most time alone."""

import math
from collections import deque
from typing import NamedTuple

from edge_tracker.tracking.sighting import Sighting

NEAR_SIZES, LEAST_SIZE = 2.5, 0.6  # a face this near a place, and this share of its size, is in it
LEARNED_S, ESTABLISHED_S, MOST_S = 5.0, 60.0, 1800.0  # alone in it. The last bounds how long a moved camera misleads
USURPED_S = 120.0  # that another place needs at least, because a passenger waits alone while the driver pays for fuel
MOST_PLACES = 4
MEMORY_S = 60.0
PASSENGER_S = 600.0  # for which a face that was seen beside the seat's is known not to be the person


class Place(NamedTuple):
    """Lengths are shares of the frame's width."""

    x: float
    y: float
    size: float
    alone_s: float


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
        self._passengers: deque[tuple[Sighting, float]] = deque(maxlen=MOST_PLACES)

    @property
    def learned(self) -> bool:
        return bool(self.places) and self.places[0].alone_s >= LEARNED_S

    @property
    def established(self) -> bool:
        """Whether it holds even against a much larger face."""
        return bool(self.places) and self.places[0].alone_s >= ESTABLISHED_S

    def holds(self, face: Sighting) -> bool:
        return self.learned and is_at(face.scaled(1 / self.width), self.places[0])

    def credit(self, face: Sighting, seconds: float) -> None:
        """The face has been alone there for so much longer."""
        if not self.learning:
            return
        face = face.scaled(1 / self.width)
        old = next((place for place in self.places if is_at(face, place)), None)
        x, y, size, alone_s = old or (face.x, face.y, face.size, 0.0)
        rate = seconds / (min(alone_s, MEMORY_S) + seconds)
        new = Place(
            x + rate * (face.x - x),
            y + rate * (face.y - y),
            size + rate * (face.size - size),
            min(alone_s + seconds, MOST_S),
        )
        kept = 1 - seconds / MOST_S
        others = [
            place._replace(alone_s=max(place.alone_s * kept, min(place.alone_s, LEARNED_S)))
            for place in self.places
            if place is not old
        ]
        rival = self.learned and old is not self.places[0]
        seat = others[:1] if rival and new.alone_s < max(others[0].alone_s, USURPED_S) else []
        self.places = [*seat, new, *others[len(seat) :]][:MOST_PLACES]

    def discredit(self, face: Sighting) -> None:
        """It is a picture. It may have made a seat of its place, but cannot unmake an old one."""
        face = face.scaled(1 / self.width)
        self.places = [place for place in self.places if not is_at(face, place) or place.alone_s > 2 * ESTABLISHED_S]

    def note_passenger(self, face: Sighting, t: float) -> None:
        self._passengers.append((face, t))

    def is_passenger(self, face: Sighting, t: float) -> bool:
        return not self.holds(face) and any(
            t - seen < PASSENGER_S and is_at(face, place) for place, seen in self._passengers
        )

    def forget(self) -> None:
        self.places = []
        self._passengers.clear()
