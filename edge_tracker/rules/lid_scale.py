"""This person's open and shut lids."""

OPEN_AT_FIRST, OPEN_BOUNDS = 0.85, (0.55, 1.2)
SHUT_AT_FIRST, SHUT_BOUNDS = 0.1, (0.0, 0.15)
LEAST_OPEN = 0.45  # a lower reading is a blink, a glance down or a droop, and teaches nothing about open
DROOPING, FIRST_LOOK_S = 0.5, 2.0  # nor does this openness, once the eyes have been seen open for this long
KNEE_OPENNESS, KNEE_BOUNDS = 0.2, (0.23, 0.26)
FIRST_GUESS_S = 0.5  # the weight of the starting values, as seconds of readings
LEARNING_S = 30.0
WIDENING_S, NARROWING_S = 120.0, 1200.0  # once learned; narrowing is what tiredness looks like
SHUT_LEARNING_S = 5.0


def clamp(value: float, bounds: tuple[float, float]) -> float:
    low, high = bounds
    return low if value < low else high if value > high else value


class LidScale:
    """Maps the eye model's reading to openness: 0 shut, 1 this person's open.

    The map is two lines that meet at a knee, near where eyes count as shut. A shut eye looks much the same on
    everybody, so the knee hardly moves, and nothing that is learned can make shut eyes read as open.
    """

    def __init__(self) -> None:
        self._open, self._shut = OPEN_AT_FIRST, SHUT_AT_FIRST
        self._open_seen_s = 0.0
        self._fit()

    @property
    def progress(self) -> float:
        return min(self._open_seen_s / LEARNING_S, 1.0)

    def openness(self, reading: float) -> float:
        above = reading - self._knee
        if above > 0:
            return KNEE_OPENNESS + above * self._upper_slope
        return KNEE_OPENNESS + above * self._lower_slope if reading > self._shut else 0.0

    def learn(self, reading: float, dt: float) -> None:
        drooping = self._open_seen_s > FIRST_LOOK_S and self.openness(reading) < DROOPING
        if reading > LEAST_OPEN and not drooping:
            self._open_seen_s += dt
            if self._open_seen_s < LEARNING_S:
                memory_s = self._open_seen_s + FIRST_GUESS_S
            else:
                memory_s = WIDENING_S if reading > self._open else NARROWING_S
            self._open = clamp(self._open + (reading - self._open) * dt / memory_s, OPEN_BOUNDS)
        elif reading < self._knee:
            self._shut = clamp(self._shut + (reading - self._shut) * dt / SHUT_LEARNING_S, SHUT_BOUNDS)
        self._fit()

    def _fit(self) -> None:
        self._knee = clamp(self._shut + KNEE_OPENNESS * (self._open - self._shut), KNEE_BOUNDS)
        self._lower_slope = KNEE_OPENNESS / (self._knee - self._shut)
        self._upper_slope = (1 - KNEE_OPENNESS) / (self._open - self._knee)
