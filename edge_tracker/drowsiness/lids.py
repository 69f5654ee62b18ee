"""One reading from two eyes."""

from edge_tracker.config.drowsiness import Eyes
from edge_tracker.tracking.face_state import FaceState

VISIBILITY_SMOOTHING_S = 0.2
VISIBILITY_MARGIN = 0.08  # on either side of the threshold, so that an eye does not come and go
FAR_EYE_SHARE = 0.65  # an eye less visible than this share of the other is the far one, and reads poorly
SAME_READING = 0.2  # eyes that differ by less than this differ by noise


class Lids:
    """Chooses the eyes that can be read and follows the more open, so that a wink is no closure."""

    def __init__(self) -> None:
        self._left = self._right = 0.0  # smoothed visibility
        self._use_left = self._use_right = False
        self._fresh = True

    def forget(self) -> None:
        """Take the next face's visibility as it comes."""
        self._fresh = True

    def read(self, face: FaceState, dt: float, eyes: Eyes) -> float | None:
        """The eye model's reading, on its own scale, or None if neither eye is in view."""
        rate = dt / (VISIBILITY_SMOOTHING_S + dt)
        if self._fresh:
            rate, self._fresh = 1.0, False
        self._left = left = self._left + rate * (face.left_visible - self._left)
        self._right = right = self._right + rate * (face.right_visible - self._right)

        least = FAR_EYE_SHARE * (left if left > right else right)
        if least < eyes.visible_threshold:
            least = eyes.visible_threshold
        self._use_left = left > (least - VISIBILITY_MARGIN if self._use_left else least + VISIBILITY_MARGIN)
        self._use_right = right > (least - VISIBILITY_MARGIN if self._use_right else least + VISIBILITY_MARGIN)

        if not self._use_left:
            return face.right_open if self._use_right else None
        if not self._use_right:
            return face.left_open
        wider, narrower = face.left_open, face.right_open
        if wider < narrower:
            wider, narrower = narrower, wider
        gap = wider - narrower
        return wider - (gap if gap < SAME_READING else SAME_READING) / 2
