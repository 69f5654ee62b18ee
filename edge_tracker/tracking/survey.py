"""Who else is in view, while a face is followed."""

import math

from edge_tracker.frame import Frame, Image
from edge_tracker.tracking.change import cells_about, changed, thumbnail
from edge_tracker.tracking.finder import Finder
from edge_tracker.tracking.sighting import SAME_FACE_SIZES, Sighting

SOONEST_S, BACKOFF, RAREST_S = 0.3, 2.5, 20.0  # between surveys. A view that keeps changing is a window's
SEAT_EMPTY_S = 1.0  # the longest wait while somebody stands in for the seat's face
SETTLED_S = 2.0  # in place of the first, once a living face is followed in the seat
HEAD_SIZES = 2.0  # what changes this near the followed face is its own doing
ARRIVAL_CELLS = 4  # of the thumbnail: fewer are no head


class Survey:
    """Looks when something has changed away from the face, and now and then in any case."""

    def __init__(self) -> None:
        self._before: Image | None = None
        self._at, self._wait_s = -math.inf, SOONEST_S

    def look(
        self, frame: Frame, here: Sighting, least_size: float, finder: Finder, seat_empty: bool, settled: bool
    ) -> list[Sighting] | None:
        """The other faces from that size up, or None if there is no news."""
        image, waited_s = frame.image, frame.t - self._at
        if waited_s < (min(self._wait_s, SEAT_EMPTY_S) if seat_empty else self._wait_s):
            return None
        now = thumbnail(image)
        if self._before is not None and waited_s < RAREST_S:
            cells, reach = changed(self._before, now), HEAD_SIZES * here.size
            cells[cells_about(image, here.x, here.y, reach, reach)] = False
            if cells.sum() < ARRIVAL_CELLS:
                self._wait_s = SOONEST_S
                return None
        self._before, self._at, self._wait_s = (
            now,
            frame.t,
            min(max(self._wait_s, SETTLED_S * settled) * BACKOFF, RAREST_S),
        )
        return [face for face in finder.find_large(image, least_size) if face.sizes_from(here) > 2 * SAME_FACE_SIZES]
