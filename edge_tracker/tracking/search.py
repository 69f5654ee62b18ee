"""Where to look while nobody is followed. A parked truck shows an empty seat all night, so only change is searched."""

import math
from collections import deque
from itertools import product

import numpy as np

from edge_tracker.frame import Frame, Image
from edge_tracker.tracking.change import cells_about, changed, thumbnail
from edge_tracker.tracking.finder import Finder, Window, whole
from edge_tracker.tracking.sighting import Sighting

LOOK_EVERY_S = 0.19
SMALLEST_FACE = 1 / 32  # between the eyes, as a share of the frame's longer side: 20 pixels in 640x480
OVERLAP = 3.0  # of the closer windows, in sizes of that face
SWEEPS_S = (1.0, 4.0, 16.0, 60.0)  # between sweeps of a picture that does not change; the last repeats
LAST_SWEEP = len(SWEEPS_S) - 1
BUSY_AFTER_S, BUSY_LOOK_EVERY_S = 3.0, 0.39  # a picture that never stops changing is a moving vehicle's


def closer_windows(image: Image, finder: Finder) -> list[Window]:
    """Overlapping parts of the frame, in which the smallest face is large enough for the detector."""
    everything, size = whole(image, finder.detector.search_shape), SMALLEST_FACE * max(image.shape)
    step = max(size, 2 * finder.detector.least_size) / finder.detector.least_size
    if step >= everything.step:
        return []
    centres = []
    for side, seen in zip(image.shape, everything.shape, strict=True):
        span = min(seen * step, side)
        count = 1 + math.ceil((side - span) / (span - OVERLAP * size))
        centres.append(np.linspace(span / 2, side - span / 2, count).tolist())
    return [Window(x, y, step, everything.shape) for y, x in product(*centres)]


class Search:
    """Each look takes one window: the whole frame after a change, then the closer ones that the change touched."""

    def __init__(self) -> None:
        self._before: Image | None = None
        self._closer: deque[Window] = deque()
        self.looked_wide = False  # last time
        self._look_at = self._sweep_at = self._calm_at = -math.inf
        self._sweeps = 0  # since the picture last changed

    def look(self, frame: Frame, finder: Finder) -> list[Sighting]:
        """The faces that this frame's look found, if it is time for one."""
        image, t = frame.image, frame.t
        if t < self._look_at:
            return []
        if self._before is None:
            self._calm_at = t
        busy = t - self._calm_at > BUSY_AFTER_S
        self._look_at = t + (BUSY_LOOK_EVERY_S if busy else LOOK_EVERY_S)
        now = thumbnail(image)
        sweep = self._before is None or t >= self._sweep_at
        thorough = sweep and self._sweeps in (0, LAST_SWEEP)  # those between take the whole frame only
        cells = np.ones(now.shape, bool) if self._before is None or thorough else changed(self._before, now)
        calm = not (sweep or cells.any())
        if calm:
            self._calm_at = t
        if calm or (self.looked_wide and self._closer):
            self.looked_wide = False
            return finder.find_in(image, self._closer.popleft()) if self._closer else []
        self._sweeps = min(self._sweeps + 1, LAST_SWEEP) if sweep and self._before is not None else 0
        self._before, self._sweep_at, self.looked_wide = now, t + SWEEPS_S[self._sweeps], True
        for window in closer_windows(image, finder):
            reach_y, reach_x = (side * window.step / 2 for side in window.shape)
            if window not in self._closer and cells[cells_about(image, window.x, window.y, reach_x, reach_y)].any():
                self._closer.append(window)
        return finder.find(image)
