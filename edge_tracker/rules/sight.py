"""Whether the person can be watched: camera, frames, face and eyes."""

from edge_tracker.config.rules import Eyes
from edge_tracker.rules.findings import Condition, Findings
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.timing import Latch
from edge_tracker.tracking.face_state import Doubt, FaceState

FACE_LOST_S = 0.4
BRIEF_S, STEADY_S = 2.0, 0.7  # after a face that stayed only briefly, the next must last before it is announced
WARY_S = 5.0  # for this long
EYES_BACK_S = 0.5
WATCHED_S = 1.0
WATCHED_FORGIVENESS = 4.0
TURNED_YAW_DEG, TURNED_PITCH_DEG = 45.0, 30.0
FACE = Condition("face_found", {"reason": "detected"}, {"reason": "no_face"})
FACE_BEFORE_A_FAULT = Condition("face_found", {"reason": "detected"}, {"reason": "camera_lost"})


class Sight:
    """Steadies the tracker's frame-by-frame answers into conditions that do not flap."""

    def __init__(self) -> None:
        self.found = False
        self._doubt: Doubt | None = None  # the tracker's, of the last face
        self.hidden = Latch()
        self.unwatched = Latch(WATCHED_FORGIVENESS)
        self._why_hidden = ""
        self._face_t = self._found_t = self._no_face_t = self._wary_until = float("-inf")

    def follow(self, t: float, dt: float, face: FaceState | None, readable: bool, eyes: Eyes) -> None:
        """Take one frame's face, or its lack of one, and whether an eye could be read in it."""
        was_found = self.found
        if face is None:
            self._miss(t)
        else:
            self._face_t = t
            if not was_found:
                self._find(t)
        if readable and self.hidden.at_rest:
            return
        # A track that holds for one frame in several is never lost, but its eyes are hidden.
        if was_found and self.found and self.hidden.update(not readable, dt, eyes.hidden_s, EYES_BACK_S):
            self._why_hidden = _why_hidden(face)

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        if seen.face:
            self._doubt = seen.face.doubt
        if seen.fault:
            found.hold(Condition("camera_lost", {"reason": seen.fault}, {"reason": seen.fault}))
        if self.found:
            found.hold(FACE_BEFORE_A_FAULT if seen.fault else FACE)
        if self.hidden.on:
            found.hold(Condition("eyes_hidden", {"reason": self._why_hidden}, {"reason": "in_view"}))

        obstacle = self._obstacle(seen)
        if obstacle:
            found.doubts.append(obstacle)
        if self._doubt == "several_faces":
            found.doubts.append(self._doubt)
        if seen.flow != "steady":
            found.doubts.append("too_few_frames")
        if seen.look_s:
            blind = obstacle is not None or seen.reading is None
            self.unwatched.update(blind, seen.look_s, policy.alerts.unwatched_s, WATCHED_S)
        if self.unwatched.on:
            found.hold(Condition("unwatched", {"reason": obstacle or "eyes_hidden"}))

    def _obstacle(self, seen: Observation) -> str | None:
        """Why nobody's eyes are being watched, if they are not. It is the reason of `unknown` and of `unwatched`."""
        if seen.fault:
            return "camera_lost"
        if not self.found:
            return "no_face"
        if self.hidden.on:
            return "eyes_hidden"
        return "no_sign_of_life" if self._doubt == "no_sign_of_life" else None

    def _find(self, t: float) -> None:
        if t < self._wary_until and t - self._no_face_t < STEADY_S:
            return
        self.found = True
        if self._no_face_t > self._found_t:  # a face that is there from the first frame did not come and go
            self._found_t = t

    def _miss(self, t: float) -> None:
        self._no_face_t = t
        if self.found and t - self._face_t >= FACE_LOST_S:
            self.found = False
            if t - self._found_t < BRIEF_S:
                self._wary_until = t + WARY_S


def _why_hidden(face: FaceState | None) -> str:
    if face is None:
        return "unsteady_track"
    return "head_turned" if abs(face.yaw) > TURNED_YAW_DEG or abs(face.pitch) > TURNED_PITCH_DEG else "covered"
