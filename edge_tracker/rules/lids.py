"""One reading from two eyes."""

from edge_tracker.config.rules import Eyes
from edge_tracker.rules.votes import Votes
from edge_tracker.tracking.face_state import FaceState

VISIBILITY_SMOOTHING_S = 0.2
VISIBILITY_MARGIN = 0.08  # on either side of the threshold, so that an eye does not come and go
FAR_EYE_SHARE = 0.65  # an eye less visible than this share of the other is the far one, and reads poorly
LEAST_ERROR = 0.04
WINK_ERRORS = 2.5  # an eye is surely open by what is left after taking off this many times its error
PLAIN_VIEW, PLAIN_ERROR = 0.75, 0.22


class Lids:
    """Weighs the eyes that can be read by how sure the eye model is of each. A wink is no closure."""

    def __init__(self) -> None:
        self.plain = False  # the last reading was of an eye in plain view
        self._left = self._right = 0.0  # smoothed visibility
        self._use_left = self._use_right = False
        self._fresh = True
        self._votes = Votes()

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

        if left > eyes.visible_threshold and right > eyes.visible_threshold:
            self._votes.watch(face, dt)
        # The person's own left eye is on the picture's right.
        if eyes.use == "left" or (eyes.use == "auto" and self._votes.left.dead):
            left = 0.0
        elif eyes.use == "right" or self._votes.right.dead:
            right = 0.0

        least = FAR_EYE_SHARE * (left if left > right else right)
        if least < eyes.visible_threshold:
            least = eyes.visible_threshold
        self._use_left = left > (least - VISIBILITY_MARGIN if self._use_left else least + VISIBILITY_MARGIN)
        self._use_right = right > (least - VISIBILITY_MARGIN if self._use_right else least + VISIBILITY_MARGIN)

        left_error, right_error = face.left_error, face.right_error
        self.plain = (left > PLAIN_VIEW and left_error < PLAIN_ERROR) or (
            right > PLAIN_VIEW and right_error < PLAIN_ERROR
        )
        if not self._use_left:
            return face.right_open if self._use_right else None
        if not self._use_right:
            return face.left_open
        left_weight, right_weight = (left / (left_error + LEAST_ERROR)) ** 2, (right / (right_error + LEAST_ERROR)) ** 2
        return max(
            (left_weight * face.left_open + right_weight * face.right_open) / (left_weight + right_weight),
            left * face.left_open - WINK_ERRORS * left_error,
            right * face.right_open - WINK_ERRORS * right_error,
        )
