"""Where a face is."""

import math
from typing import NamedTuple

SAME_FACE_SIZES = 0.8


class Sighting(NamedTuple):
    """In FaceState's terms: the point between the eyes and their distance in pixels, and roll in degrees."""

    x: float
    y: float
    size: float
    roll: float
    score: float  # 0 to 1

    def sizes_from(self, other: "Sighting") -> float:
        """How far apart two faces are, in the other's size."""
        return math.hypot(self.x - other.x, self.y - other.y) / other.size

    def scaled(self, factor: float) -> "Sighting":
        return self._replace(x=self.x * factor, y=self.y * factor, size=self.size * factor)
