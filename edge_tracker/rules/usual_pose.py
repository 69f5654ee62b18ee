"""Where this person's head usually points, as the camera sees it."""

from edge_tracker.rules.lid_scale import clamp

YAW_BOUNDS, PITCH_BOUNDS = (-45.0, 45.0), (-30.0, 30.0)  # as far off as a camera can usefully be mounted
NEAR_DEG = 18.0
SETTLED_S = 10.0
MOST_SUPPORT_S = 75.0
DISSENT = 0.25  # once settled, a second spent elsewhere takes away this much support


class UsualPose:
    """A running majority vote: time near the pose supports and refines it, and time elsewhere wears it down.

    Looks away do not drag it, as they would a mean, yet a camera that was knocked is relearned within five minutes.
    """

    def __init__(self) -> None:
        self.yaw = self.pitch = 0.0
        self.settled = False
        self._support_s = 0.0

    @property
    def progress(self) -> float:
        return 1.0 if self.settled else self._support_s / SETTLED_S

    def learn(self, yaw: float, pitch: float, dt: float) -> None:
        yaw, pitch = clamp(yaw, YAW_BOUNDS), clamp(pitch, PITCH_BOUNDS)
        if abs(yaw - self.yaw) < NEAR_DEG and abs(pitch - self.pitch) < NEAR_DEG:
            rate = dt / (self._support_s + dt)
            self.yaw += rate * (yaw - self.yaw)
            self.pitch += rate * (pitch - self.pitch)
            if self._support_s < MOST_SUPPORT_S:
                self._support_s += dt
            self.settled = self.settled or self._support_s >= SETTLED_S
            return
        self._support_s -= dt * DISSENT if self.settled else dt
        if self._support_s <= 0:
            self.yaw, self.pitch, self.settled, self._support_s = yaw, pitch, False, 0.0
