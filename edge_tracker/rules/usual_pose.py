"""Where this person's head usually points, as the camera sees it."""

from edge_tracker.rules.lid_scale import clamp

YAW_BOUNDS, PITCH_BOUNDS = (-45.0, 45.0), (-30.0, 30.0)  # as far off as a camera can usefully be mounted
NEAR_DEG = 18.0
GLIMPSED_S, SETTLED_S, RESTLESS_S = 1.0, 10.0, 20.0
MOST_SUPPORT_S = 75.0
DISSENT = 0.25  # a second spent elsewhere takes away this much support, once settled or if it is spent looking down


class UsualPose:
    """A running majority vote: time near the pose supports and refines it, and time elsewhere wears it down.

    Looks away do not drag it, as they would a mean, yet a camera that was knocked is relearned within five minutes.
    """

    def __init__(self, pitch_bounds: tuple[float, float] = PITCH_BOUNDS) -> None:
        self._pitch_bounds = pitch_bounds
        self.yaw = self.pitch = 0.0
        self.glimpsed = self.settled = False
        self._support_s = self._seen_s = self._mean_yaw = self._mean_pitch = 0.0

    @property
    def progress(self) -> float:
        return 1.0 if self.settled else self._support_s / SETTLED_S

    def offset(self, yaw: float, pitch: float) -> tuple[float, float]:
        """From the usual pose, or from the mean of a head too restless to have one.

        In the first seconds only a look down counts, and only below the camera, because the road is never there.
        """
        if self.settled:
            return yaw - self.yaw, pitch - self.pitch
        if self._seen_s >= RESTLESS_S:
            return yaw - self._mean_yaw, pitch - self._mean_pitch
        return 0.0, max(pitch - max(self.pitch, 0.0), 0.0) if self.glimpsed else 0.0

    def learn(self, yaw: float, pitch: float, dt: float, looking_down: bool) -> None:
        """A head dips less than the gaze, so in a look down it can be near its usual pose, and must not drag that."""
        near = abs(yaw - self.yaw) < NEAR_DEG and abs(pitch - self.pitch) < NEAR_DEG
        lower = pitch - self.pitch >= NEAR_DEG
        yaw, pitch = clamp(yaw, YAW_BOUNDS), clamp(pitch, self._pitch_bounds)
        self._seen_s = min(self._seen_s + dt, MOST_SUPPORT_S)
        self._mean_yaw += (yaw - self._mean_yaw) * dt / self._seen_s
        self._mean_pitch += (pitch - self._mean_pitch) * dt / self._seen_s
        if near:
            dt *= DISSENT if looking_down else 1.0
            rate = dt / (self._support_s + dt)
            self.yaw += rate * (yaw - self.yaw)
            self.pitch += rate * (pitch - self.pitch)
            if self._support_s < MOST_SUPPORT_S:
                self._support_s += dt
            self.glimpsed = self.glimpsed or self._support_s >= GLIMPSED_S
            self.settled = self.settled or self._support_s >= SETTLED_S
            return
        self._support_s -= dt * DISSENT if self.settled or lower else dt
        if self._support_s <= 0:
            self.yaw, self.pitch, self._support_s = yaw, pitch, 0.0
            self.glimpsed = self.settled = False
