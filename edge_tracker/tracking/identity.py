"""Whether the face that came back is the one that left.

It is a rough guess. A wrong "somebody else" erases a tired driver's history, so a face is the same until it has
failed, for some time, to match the person in any pose.
"""

import numpy as np
from numpy.typing import NDArray

from edge_tracker.tracking.face_state import FaceState

SWAP_S = 0.9  # nobody changes seats faster
ALIKE = 0.65  # the correlation of two patches that proves the same person
TRIAL_S = 3.0  # of poses in which the person is known
POSE_DEG = 15.0  # a portrait is kept for each step of yaw and of pitch
MEMORY_S = 20.0

Patch = NDArray[np.float32]


def likeness(a: Patch, b: Patch) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + np.finfo(np.float32).eps))


class Identity:
    """Keeps running means of the person's patch. After an absence the face is on trial against them."""

    def __init__(self) -> None:
        self.person = 0
        self._portraits: dict[tuple[int, int], Patch] = {}
        self._latest: Patch = np.zeros(0, np.float32)
        self._trial_s: float | None = None

    def returns(self, absent_s: float) -> None:
        """A face has been taken up."""
        if self._portraits and absent_s > SWAP_S:
            self._trial_s = 0.0

    def replace(self) -> None:
        """It is somebody else."""
        self.person, self._portraits, self._trial_s = self.person + 1, {}, None

    def note(self, patch: Patch, face: FaceState, seconds: float) -> bool:
        """Take the face's patch. Gives whether the person has just been found to be somebody else."""
        pose = round(face.yaw / POSE_DEG), round(face.pitch / POSE_DEG)
        if any(portrait.shape != patch.shape for portrait in self._portraits.values()):
            self._portraits, self._trial_s = {}, None
        if self._trial_s is None:
            portrait = self._portraits.setdefault(pose, patch.copy())
            self._latest = patch.copy()  # in the light that it will most likely come back to
            portrait += seconds / (seconds + MEMORY_S) * (patch - portrait)
        elif any(likeness(patch, portrait) > ALIKE for portrait in (self._latest, *self._portraits.values())):
            self._trial_s = None
        else:
            comparable = any(abs(pose[0] - yaw) + abs(pose[1] - pitch) <= 1 for yaw, pitch in self._portraits)
            self._trial_s += seconds if comparable else seconds / 10
            if self._trial_s > TRIAL_S:
                self.replace()
                return True
        return False
