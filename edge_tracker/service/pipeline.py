"""The one way from frames to events, shared by `run`, `demo` and `replay`."""

from edge_tracker.cameras.faults import PictureCheck
from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.rules.events import Event
from edge_tracker.rules.monitor import Monitor
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.tracker import FaceTracker


class Pipeline:
    """Frames in, events out."""

    def __init__(self, config: Config) -> None:
        self.tracker = FaceTracker(config.face, config.tracker)
        self.monitor = Monitor(config.eyes, config.alerts)
        self.face: FaceState | None = None
        self._picture = PictureCheck(config.camera)

    def process(self, frame: Frame) -> list[Event]:
        """Follow the face through one more frame."""
        self.tracker.seat.held = self.monitor.alarm is not None
        self.face = self.tracker.track(frame)
        fault = self._picture.fault(frame, face_seen=self.face is not None)
        if fault:
            return self.blind(frame.t, fault)
        return self.monitor.update(frame.t, self.face)

    def blind(self, t: float, reason: str) -> list[Event]:
        """Let time pass while the camera is at fault, so that a running alarm goes on escalating."""
        self.face = None
        return self.monitor.camera_fault(t, reason)

    def reconfigure(self, config: Config) -> None:
        """Apply new settings, keeping the track and any alarm. If this raises, nothing has changed."""
        self.tracker.reconfigure(config.face, config.tracker)
        self.monitor.reconfigure(config.eyes, config.alerts)
        self._picture.reconfigure(config.camera)
