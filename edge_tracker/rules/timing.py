"""Two ways of remembering the recent past in bounded space."""

from collections import deque

BUCKET_S = 1.0


class Latch:
    """A flag that changes only when the evidence against it has outweighed the evidence for it for long enough."""

    def __init__(self, forgiveness: float = 1.0) -> None:
        self.on = False
        self.at_rest = True  # off, and with no evidence for on: more of the same changes nothing
        self._doubt_s = 0.0
        self._forgiveness = forgiveness  # seconds of doubt that one second of agreement takes away

    def update(self, evidence: bool, dt: float, on_s: float, off_s: float) -> bool:
        """Weigh `dt` more seconds, and say whether the flag has just changed."""
        if evidence == self.on:
            if self._doubt_s:
                self._doubt_s = max(self._doubt_s - dt * self._forgiveness, 0.0)
            self.at_rest = not (self.on or self._doubt_s)
            return False
        self.at_rest = False
        self._doubt_s += dt
        if self._doubt_s < (off_s if self.on else on_s):
            return False
        self.on, self._doubt_s = evidence, 0.0
        return True


class Window:
    """A sum over the last so many seconds, kept to the nearest second."""

    def __init__(self) -> None:
        self.total = 0.0
        self._buckets: deque[list[float]] = deque()  # [when it was opened, its sum]

    def add(self, t: float, amount: float = 1.0) -> None:
        self.total += amount
        if self._buckets and t - self._buckets[-1][0] < BUCKET_S:
            self._buckets[-1][1] += amount
        else:
            self._buckets.append([t, amount])

    def since(self, oldest: float) -> float:
        """Forget what is older, and give the sum of the rest."""
        buckets = self._buckets
        while buckets and buckets[0][0] < oldest:
            amount = buckets.popleft()[1]
            self.total = max(self.total - amount, 0.0) if buckets else 0.0
        return self.total
