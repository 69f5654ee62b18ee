"""Who else is in view, while a face is followed."""

import math

from edge_tracker.frame import Frame, Image
from edge_tracker.tracking.change import cells_about, changed, thumbnail
from edge_tracker.tracking.finder import Finder
from edge_tracker.tracking.sighting import Sighting

SOONEST_S, BACKOFF, RAREST_S = 0.3, 4.0, 20.0  # between surveys. A view that keeps changing is a window's
HEAD_SIZES = 2.0  # what changes this near the followed face is its own doing
ARRIVAL_CELLS = 4  # of the thumbnail: fewer are no head


class Survey:
    """Looks when something has changed away from the face, and now and then in any case."""

    def __init__(self, known: list[Sighting] | None) -> None:
        """`known` is what a search of the whole frame has just found, and saves the first look."""
        self._known = known
        self._before: Image | None = None
        self._at, self._wait_s = -math.inf, SOONEST_S

    def look(
        self, frame: Frame, here: Sighting, least_size: float, finder: Finder, waits_s: tuple[float, float]
    ) -> list[Sighting] | None:
        """The faces from about that size up, or None if there is no news. The wait after one is kept in `waits_s`."""
        image, waited_s = frame.image, frame.t - self._at
        if waited_s < min(self._wait_s, waits_s[1]):
            return None
        now = thumbnail(image)
        if self._before is not None and waited_s < RAREST_S:
            cells, reach = changed(self._before, now), HEAD_SIZES * here.size
            cells[cells_about(image, here.x, here.y, reach, reach)] = False
            if cells.sum() < ARRIVAL_CELLS:
                self._wait_s = SOONEST_S
                return None
        self._before, self._at, self._wait_s = now, frame.t, min(max(self._wait_s * BACKOFF, waits_s[0]), RAREST_S)
        faces, self._known = self._known or finder.find_large(image, least_size), None
        return faces
