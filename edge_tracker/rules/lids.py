"""One reading from two eyes."""

from edge_tracker.config.rules import Eyes
from edge_tracker.rules.votes import Votes
from edge_tracker.tracking.face_state import FaceState

VISIBILITY_SMOOTHING_S = 0.2
VISIBILITY_MARGIN = 0.08  # on either side of the threshold, so that an eye does not come and go
BLOCKED = 0.25  # under this, one frame's reading is of something else
FAR_EYE_SHARE = 0.65  # an eye less visible than this share of the other is the far one, and reads poorly
LEAST_ERROR = 0.2  # a shut eye's error is tiny, and must not give it all the weight
WINK_ERRORS = 2.5  # an eye is surely open by what is left after taking off this many times its error
SURELY_OPEN = 0.25  # if that much is left: no person's shut eyes read higher
UNSURE = 0.5  # an error of this share of the reading is one chance in five that the eye is shut
PLAIN_VIEW, PLAIN_ERROR = 0.75, 0.22


class Lids:
    """Weighs the eyes that can be read by how sure the eye model is of each. A wink is no closure."""

    def __init__(self) -> None:
        self.plain = False  # the last reading was of an eye in plain view
        self.sure = False  # it was surely of open eyes
        self.unsure = False  # it may as well have been of shut ones
        self._left = self._right = 0.0  # smoothed visibility
        self._use_left = self._use_right = False
        self._left_reading = self._right_reading = 0.0, 0.0  # openness and its error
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

        # An eye that something has just crossed keeps its last reading, unless there is nothing else to go by.
        fresh_left, fresh_right = face.left_visible > BLOCKED, face.right_visible > BLOCKED
        if fresh_left:
            self._left_reading = face.left_open, face.left_error
        if fresh_right:
            self._right_reading = face.right_open, face.right_error
        if (self._use_left and fresh_left) or (self._use_right and fresh_right):
            return self._combine(left * self._use_left, right * self._use_right)
        return None

    def _combine(self, left: float, right: float) -> float:
        """Given how well each eye is seen."""
        (left_open, left_error), (right_open, right_error) = self._left_reading, self._right_reading
        self.plain = (left > PLAIN_VIEW and left_error < PLAIN_ERROR) or (
            right > PLAIN_VIEW and right_error < PLAIN_ERROR
        )
        left_weight = (left / (left_error + LEAST_ERROR)) ** 2
        right_weight = (right / (right_error + LEAST_ERROR)) ** 2
        share = left_weight / (left_weight + right_weight)
        reading = right_open + share * (left_open - right_open)
        surely = max(left * left_open - WINK_ERRORS * left_error, right * right_open - WINK_ERRORS * right_error)
        error = right_error + share * (left_error - right_error)
        self.sure = reading - WINK_ERRORS * error > SURELY_OPEN
        self.unsure = surely < reading and error > UNSURE * reading
        return max(reading, surely)
