"""Which eyes are alive. A dressing, a glass eye or a lid that is always down must not outvote the good eye."""

from edge_tracker.tracking.face_state import FaceState

# Readings are on the eye model's scale.
SHUTS, OPENS = 0.3, 0.5
MOVED, LEVEL_SMOOTHING_S = 0.25, 0.3  # five times the noise of a reading
SURE_ERROR = 0.15  # an eye that is read less surely may only seem to shut, and says nothing against the other
MISSED_CLOSURES = 3  # so two winks in a row are still winks
MISSED_AT_FIRST = 2  # by an eye that has never moved
LONGEST_WINK_S = 5.0  # beside an eye that has never moved, each such time shut counts as another closure


class Eye:
    """An eye is dead once it has kept still through several closures of the other. Any movement revives it."""

    def __init__(self) -> None:
        self.dead = self.open = self.has_moved = False
        self.missed = 0
        self.level: float | None = None
        self._shut_s: float | None = None  # since it was last open

    def note_movement(self, reading: float, dt: float) -> None:
        change = 0.0 if self.level is None else reading - self.level
        self.level = reading - change * LEVEL_SMOOTHING_S / (LEVEL_SMOOTHING_S + dt)
        if abs(change) > MOVED:
            self.dead, self.missed, self.has_moved = False, 0, True

    def closes(self, reading: float, dt: float, long_counts: bool) -> bool:
        """Whether this frame counts as a closure."""
        if reading > OPENS:
            self.open, self._shut_s = True, None
        elif self.open and reading < SHUTS:
            self.open, self._shut_s = False, 0.0
            return True
        elif self._shut_s is not None and long_counts:
            self._shut_s += dt
            if self._shut_s > LONGEST_WINK_S:
                self._shut_s = 0.0
                return True
        return False


class Votes:
    """The picture's left and right. At most one is dead."""

    def __init__(self) -> None:
        self.left, self.right = Eye(), Eye()
        self._both_were_open = False

    def watch(self, face: FaceState, dt: float) -> None:
        """Take a frame in which both can be seen."""
        left, right = face.left_open, face.right_open
        both_open = left > OPENS and right > OPENS
        if both_open and self._both_were_open:
            self.left.level, self.right.level = left, right
            return
        self._both_were_open = both_open
        sides = (self.left, self.right, left, face.left_error), (self.right, self.left, right, face.right_error)
        for eye, other, reading, error in sides:
            if eye.closes(reading, dt, long_counts=not other.has_moved) and error < SURE_ERROR:
                other.missed += 1
                limit = MISSED_CLOSURES if other.has_moved else MISSED_AT_FIRST
                other.dead = other.missed >= limit and not eye.dead
        self.left.note_movement(left, dt)
        self.right.note_movement(right, dt)
