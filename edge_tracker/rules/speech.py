"""Speech. Lids that leave no gap look the same in sleep and in a look down, but a sleeper does not talk."""

from collections import deque

from edge_tracker.rules.yawns import MOUTH_VISIBLE
from edge_tracker.tracking.face_state import FaceState

LEAST_MOVE, MOVE_SHARE = 0.045, 0.25  # of the lips, in eye distances; and as a share of their gap
QUICKEST_S = 0.05  # for one move; noise is quicker
DRIFT_S = 1.5  # a change as slow as this is the reading settling, and adds up to no move
LAG_S = 0.1  # the most by which a turn of the lips is dated back from when it is noticed
MOVES, WITHIN_S = 3, 1.6  # breathing is slower
SETTLING_S = 0.3  # after the face model has had to lead, which makes the lips' gap jitter


class Speech:
    """Counts the lips' quick moves to and fro."""

    def __init__(self) -> None:
        self.spoke_t = float("-inf")  # when the lips last turned back in speech
        self._moves: deque[float] = deque([float("-inf")] * MOVES, maxlen=MOVES)  # when each was noticed
        self._way = 1.0  # opening, or -1 for closing
        self._furthest = self._furthest_t = self._turned_t = 0.0
        self._trusted_t = float("-inf")

    def follow(self, t: float, dt: float, face: FaceState) -> None:
        gap = face.mouth_open
        if not face.steady or face.mouth_visible < MOUTH_VISIBLE:
            self._trusted_t = t + SETTLING_S
        self._furthest += (gap - self._furthest) * dt / (dt + DRIFT_S)
        back = (self._furthest - gap) * self._way
        if back <= 0 or t < self._trusted_t:
            self._furthest, self._furthest_t = gap, t
        elif back > LEAST_MOVE and back > MOVE_SHARE * gap:
            if self._furthest_t - self._turned_t >= QUICKEST_S:
                self._moves.append(t)
                if t - self._moves[0] < WITHIN_S:
                    self.spoke_t = max(self._furthest_t, t - LAG_S)
            self._way, self._turned_t, self._furthest, self._furthest_t = -self._way, self._furthest_t, gap, t
