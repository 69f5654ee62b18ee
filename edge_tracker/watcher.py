"""The one way from frames to results, for programs and for `run`, `replay` and `demo` alike."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import cv2
import numpy as np

from edge_tracker.cameras.faults import PictureCheck
from edge_tracker.config.loading import Files, build_config
from edge_tracker.config.schema import Config
from edge_tracker.errors import ImageError
from edge_tracker.frame import SMALLEST_SIDE, Frame, Image
from edge_tracker.rules.monitor import Monitor
from edge_tracker.rules.result import Level, Result, Status
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.tracker import FaceTracker

SHAPES = "a uint8 numpy array of shape (height, width) for grey or (height, width, 3) for BGR"
BGR_CHANNELS = 3


class FaceRow(FaceState):
    """A face, with the other columns of `replay --frames`."""

    frame: int
    t: float
    level: Level
    openness: float | None
    perclos: float | None


class Reading(NamedTuple):
    """A `Result` as `Watcher.process` gives it, in the forms that `state` and `replay` use."""

    level: Level
    reasons: tuple[str, ...]
    face: FaceRow | None
    events: list[dict[str, Any]]
    status: Status


class Watcher:
    """Watches one person, in frames that come in order of time. Use it from one thread at a time.

    `config` names a YAML file, or several, and `settings` overrides them, as in `{"alerts.microsleep_s": 1.5}`.
    """

    def __init__(self, config: Files | Config = None, settings: Mapping[str, object] | None = None) -> None:
        if isinstance(config, Config) and settings:
            raise TypeError("settings go with a file, not with a finished Config")
        self.config = config if isinstance(config, Config) else build_config(config, settings)
        self.tracker = FaceTracker(self.config.face, self.config.tracker)
        self.monitor = Monitor(self.config)
        self._picture = PictureCheck(self.config.camera)
        self._frames = 0

    def process(self, image: Image, t: float, speed_kmh: float | None = None, reverse: bool = False) -> Reading:
        """Take an upright picture, taken at second `t` of any steady clock. With no speed, the vehicle is moving."""
        frame = Frame(_grey(image), self._checked(float(t)))
        result = self.see(frame, Vehicle(None if speed_kmh is None else float(speed_kmh), reverse))
        status, face = result.status, None
        if result.face:
            face = FaceRow(*result.face)
            face.frame, face.t = self._frames, result.t
            face.level, face.openness, face.perclos = status.level, status.openness, status.perclos
        self._frames += 1
        return Reading(status.level, status.reasons, face, [event.payload() for event in result.events], status)

    def see(self, frame: Frame, vehicle: Vehicle = UNKNOWN) -> Result:
        """`process`, for a frame from one of the package's own sources, which needs no checking."""
        self.tracker.seat.held = self.monitor.result.status.alarm is not None
        self.tracker.seat.learning = self.monitor.policy.driving
        face = self.tracker.track(frame)
        fault = self._picture.fault(frame, face)
        if face and self._picture.still:
            face = face._replace(doubt="no_sign_of_life")
        return self.monitor.update(frame.t, face, vehicle, fault)

    def acknowledge(self) -> list[dict[str, Any]]:
        """End a running alarm, as the button does, and give the events. Eyes that are still shut raise a new one."""
        return [event.payload() for event in self.monitor.acknowledge("button").events]

    def reconfigure(self, config: Config) -> None:
        """Apply new settings, keeping the track and any alarm. If this raises, nothing has changed."""
        self.tracker.reconfigure(config.face, config.tracker)
        self.monitor.policy.reconfigure(config)
        self._picture.reconfigure(config.camera)
        self.config = config

    def _checked(self, t: float) -> float:
        if not math.isfinite(t):
            raise ValueError(f"t must be a number of seconds, not {t}")
        if self._frames and t < self.monitor.result.t:
            raise ValueError(f"t went back from {self.monitor.result.t} to {t}; use a new Watcher for each recording")
        return t


def _grey(image: object) -> Image:
    if not isinstance(image, np.ndarray):
        raise ImageError(f"an image must be {SHAPES}, not {type(image).__name__}")
    if image.dtype != np.uint8 or image.shape[2:] not in ((), (1,), (BGR_CHANNELS,)) or not image.shape[1:]:
        raise ImageError(f"an image must be {SHAPES}, not {image.dtype} of shape {image.shape}")
    if min(image.shape[:2]) < SMALLEST_SIDE:
        raise ImageError(f"an image must be {SHAPES}, at least {SMALLEST_SIDE} pixels a side, not {image.shape}")
    if image.shape[2:] == (BGR_CHANNELS,):
        return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
    return image.reshape(image.shape[:2]).copy()  # the caller may fill its array again, and frames are remembered
