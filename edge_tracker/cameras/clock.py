"""A camera's timestamps, moved onto the monotonic clock."""

import math

LONGEST_LAG_S = 1.0  # a stamp that is older than this on arrival comes from a clock that has jumped
DRIFT = 1e-3  # seconds a second by which a camera's clock may run slow


class CameraClock:
    """Keeps the spacing of the camera's stamps, which is steadier than the frames' arrival."""

    def __init__(self) -> None:
        self._offset = math.inf
        self._stamp = math.inf

    def taken_at(self, stamp: float, arrival: float) -> float:
        """When a frame was taken, never after it arrived. A stamp that does not rise counts as the arrival."""
        step, self._stamp = stamp - self._stamp, stamp
        offset = arrival - stamp
        if step <= 0 or offset - self._offset > LONGEST_LAG_S:
            self._offset = offset
        else:
            self._offset = min(offset, self._offset + DRIFT * step)
        return stamp + self._offset
