"""Where the person is looking, against where they usually do."""

from edge_tracker.kernels.crops import GAZE_PITCH_GAIN
from edge_tracker.rules.observation import Gaze
from edge_tracker.rules.usual_pose import NEAR_DEG, UsualPose
from edge_tracker.tracking.face_state import FaceState

BLINK_S = 0.6  # for which the eyes are taken to stay where they were in the head, with no iris in view
LOWERED_DEG = 18.0  # eyes so far down in the head are not on the road, wherever the camera is
PITCH_BOUNDS = (-40.0, 45.0)  # of the usual gaze, which the head's do not allow for


def _lowered(gaze_pitch: float, head_pitch: float) -> float:
    """How far down the eyes are turned in the head."""
    return gaze_pitch - GAZE_PITCH_GAIN * head_pitch


class Gazing:
    """Head and eyes together while an iris shows, and otherwise the head alone."""

    def __init__(self) -> None:
        self.usual_head, self._usual = UsualPose(), UsualPose(PITCH_BOUNDS)
        self._eyes, self._seen_t = Gaze(0.0, 0.0), float("-inf")

    def look(self, t: float, face: FaceState) -> Gaze:
        head = Gaze(*self.usual_head.offset(face.yaw, face.pitch))
        if face.gaze_yaw is not None and face.gaze_pitch is not None:
            if self._usual.glimpsed:
                yaw, pitch = self._usual.offset(face.gaze_yaw, face.gaze_pitch)
                self._eyes = Gaze(yaw - head.yaw, pitch - head.pitch)
            else:
                understated = (GAZE_PITCH_GAIN - 1) * head.pitch
                self._eyes = Gaze(0.0, understated + max(_lowered(face.gaze_pitch, face.pitch), 0.0))
            self._seen_t = t
        return Gaze(head.yaw + self._eyes.yaw, head.pitch + self._eyes.pitch) if t - self._seen_t < BLINK_S else head

    def learn(self, face: FaceState, gaze: Gaze, dt: float) -> None:
        down = gaze.pitch >= NEAR_DEG
        self.usual_head.learn(face.yaw, face.pitch, dt, down)
        if face.gaze_yaw is None or face.gaze_pitch is None:
            return
        if _lowered(face.gaze_pitch, face.pitch) < LOWERED_DEG:
            self._usual.learn(face.gaze_yaw, face.gaze_pitch, dt, down)
