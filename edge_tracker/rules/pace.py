"""How much time each frame vouches for."""

from edge_tracker.rules.observation import Flow
from edge_tracker.rules.timing import Latch

LONGEST_FRAME_S = 0.25  # one frame vouches for no more time than this, unless frames are few
BREAK_S = 1.5  # frames further apart than this say nothing of what lay between, unless frames are few
SLOW_FRAME_S = 0.45  # a blink can hide between frames this far apart, and so can much of a microsleep
SLOWEST_FRAME_S = 10.0
ONE_GAP_S, FEW_S, ENOUGH_S = 1.0, 1.5, 2.0  # a single gap counts for too little to make frames few


class Pace:
    """When frames are always far apart, each has to stand for the whole gap, or no closure would ever be long."""

    def __init__(self) -> None:
        self.flow: Flow = "steady"
        self._t = float("inf")
        self._few = Latch()

    def tick(self, t: float, blind: bool) -> float:
        """Move on to `t`, and give the seconds vouched for. While `blind`, time passes with no frames."""
        elapsed, self._t = t - self._t, t
        if elapsed <= 0:
            return 0.0
        if blind or (elapsed < LONGEST_FRAME_S and self._few.at_rest):
            self.flow = "steady"
            return elapsed
        self._few.update(elapsed > SLOW_FRAME_S, elapsed if elapsed < ONE_GAP_S else ONE_GAP_S, FEW_S, ENOUGH_S)
        if self._few.on and elapsed < SLOWEST_FRAME_S:
            self.flow = "few"
            return elapsed
        self.flow = "after_a_break" if elapsed > BREAK_S else "steady"
        return elapsed if elapsed < LONGEST_FRAME_S else LONGEST_FRAME_S
