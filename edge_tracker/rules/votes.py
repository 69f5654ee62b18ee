"""Which eyes are alive. A dressing, a glass eye or a lid that is always down must not outvote the good eye."""

# Readings are on the eye model's scale.
SHUTS, OPENS = 0.3, 0.5
MOVED, LEVEL_SMOOTHING_S = 0.25, 0.3  # five times the noise of a reading
MISSED_CLOSURES = 3  # so two winks in a row are still winks
LONGEST_WINK_S = 4.0  # beside an eye that has never moved, each such time shut counts as another closure


class Eye:
    """An eye is dead once it has kept still through several closures of the other. Any movement revives it."""

    def __init__(self) -> None:
        self.dead = False
        self._level: float | None = None
        self._open = self._has_moved = False
        self._shut_s: float | None = None  # since it was last open
        self._missed = 0

    def watch(self, reading: float, dt: float, other: "Eye") -> None:
        change = reading - (reading if self._level is None else self._level)
        self._level = reading - change * LEVEL_SMOOTHING_S / (LEVEL_SMOOTHING_S + dt)
        if not -MOVED < change < MOVED:
            self.dead, self._missed, self._has_moved = False, 0, True

        if reading > OPENS:
            self._open, self._shut_s = True, None
        elif self._open and reading < SHUTS:
            self._open, self._shut_s = False, 0.0
            other._miss(self)
        elif self._shut_s is not None and not other._has_moved:
            self._shut_s += dt
            if self._shut_s > LONGEST_WINK_S:
                self._shut_s = 0.0
                other._miss(self)

    def _miss(self, other: "Eye") -> None:
        self._missed += 1
        self.dead = self._missed >= MISSED_CLOSURES and not other.dead


class Votes:
    """The picture's left and right."""

    def __init__(self) -> None:
        self.left, self.right = Eye(), Eye()

    def watch(self, left: float, right: float, dt: float) -> None:
        """Take a frame in which both can be seen."""
        self.left.watch(left, dt, self.right)
        self.right.watch(right, dt, self.left)
