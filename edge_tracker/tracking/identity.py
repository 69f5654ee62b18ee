"""Whether the face that came back is the one that left. It is a rough guess, and all it decides is when to relearn."""

import math

import numpy as np
from numpy.typing import NDArray

SWAP_S, LONG_ABSENCE_S = 0.9, 10.0  # nobody changes seats faster than the first
ALIKE, VERY_ALIKE = 0.7, 0.85  # correlations of the patch that prove the same person after a short and a long absence
TRIAL_S = 2.5
MEMORY_S = 20.0


class Identity:
    """Keeps a running mean of the person's patch. After an absence the face has a few seconds in which to match it."""

    def __init__(self) -> None:
        self.person = 0
        self._portrait: NDArray[np.float32] | None = None
        self._seen_at = -math.inf
        self._trial_ends: float | None = None
        self._bar = ALIKE

    def returns(self, t: float, absent_s: float) -> None:
        """A face has been taken up."""
        if self._portrait is not None and absent_s > SWAP_S:
            self._trial_ends, self._bar = t + TRIAL_S, VERY_ALIKE if absent_s > LONG_ABSENCE_S else ALIKE

    def replace(self) -> None:
        """It is somebody else."""
        self.person, self._portrait, self._trial_ends = self.person + 1, None, None

    def note(self, patch: NDArray[np.float32], t: float) -> bool:
        """Take the appearance model's mean. Gives whether the person has just been found to be somebody else."""
        seconds, self._seen_at = t - self._seen_at, t
        if self._portrait is None or self._portrait.shape != patch.shape:
            self._portrait = patch.copy()
        elif self._trial_ends is None:
            self._portrait += seconds / (seconds + MEMORY_S) * (patch - self._portrait)
        elif patch @ self._portrait > self._bar * np.linalg.norm(patch) * np.linalg.norm(self._portrait):
            self._trial_ends = None
        elif t > self._trial_ends:
            self.replace()
            return True
        return False
