"""A camera's timestamps, moved onto the monotonic clock."""

import math

DRIFT = 1e-3  # seconds a second by which a camera's clock may run slow
LAGGING_S, SLEW = 0.5, 0.05  # a lag that lasts is taken up at this rate, which no duration notices
BUNCHED, STALLED = 0.5, 4.0  # of the usual interval between arrivals
PACE_RATE = 0.1


class CameraClock:
    """Keeps the spacing of the camera's stamps, however late and bunched the frames arrive."""

    def __init__(self, interval_s: float) -> None:
        self._interval_s = interval_s
        self._stamp = self._arrival = self._taken = -math.inf
        self._stalled = False
        self.stamped = False  # the last frame's time did not depend on when it was read

    def taken_at(self, stamp: float, arrival: float) -> float:
        """When a frame was taken, never after it arrived."""
        step, waited, lag = stamp - self._stamp, arrival - self._arrival, self._arrival - self._taken
        self.stamped = 0 < step < math.inf
        if math.isinf(waited):
            taken = arrival
        elif step > 0:
            taken = self._taken + step + (SLEW if lag > LAGGING_S else DRIFT) * min(step, waited)
        else:
            taken = self._by_pace(waited, arrival)
        self._stamp, self._arrival, self._taken = stamp, arrival, min(taken, arrival)
        return self._taken

    def _by_pace(self, waited: float, arrival: float) -> float:
        """For a stamp that does not rise, as in MJPEG over HTTP: the arrival, unless a stall has held it back."""
        self._stalled = waited > STALLED * self._interval_s and not self._stalled  # twice running is a slow camera
        if self._stalled or waited < BUNCHED * self._interval_s:
            return self._taken + self._interval_s
        self._interval_s += PACE_RATE * (min(waited, STALLED * self._interval_s) - self._interval_s)
        return arrival
