"""A few seconds of what the camera sees: from the running service, which holds the camera, or from the camera."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from edge_tracker.cameras.live import LiveSource, open_live
from edge_tracker.config.schema import Config
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame, Image
from edge_tracker.service import local
from edge_tracker.service.view import read_view
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.watcher import Watcher

LOOKS, LOOK_EVERY_S = 5, 0.5
SETTLE_S = 0.9  # for the camera's exposure and the tracker
STEER_EVERY_S = 1.0
READ_TIMEOUT_S = 0.2


@dataclass
class Sample:
    """A look is a picture and the face that was tracked in it, if any."""

    camera: str
    fps: float | None = None
    looks: list[tuple[Image, FaceState | None]] = field(default_factory=list)


def from_service(config: Config, health: dict[str, Any]) -> Sample:
    """Raises CameraError if the service gets no frames."""
    sample = Sample(health["camera"], health["fps"])
    for look in range(LOOKS):
        time.sleep(LOOK_EVERY_S if look else 0)
        answer = local.ask(config, {"command": "snapshot"})
        health = answer["health"]
        if view := read_view(answer):
            sample.looks.append((view.image, view.face))
    if not sample.looks:
        raise CameraError(health["faults"].get("camera", f"{sample.camera} has given the service no frame yet"))
    sample.fps = health["fps"] or None
    return sample


def from_camera(config: Config) -> Sample:
    """Track as `run` does. Raises CameraError if there are no frames."""
    watcher, face = Watcher(config), None
    with closing(open_live(config.camera)) as source:
        frame = first = _next_frame(source)
        sample, frames, steered = Sample(source.name), 0, first.t
        with suppress(EOFError):
            while len(sample.looks) < LOOKS:
                face = watcher.see(frame).face
                if face and frame.t - steered >= STEER_EVERY_S:
                    source.steer_exposure(face.x, face.y, face.size)
                    steered = frame.t
                if frame.t - first.t >= SETTLE_S + len(sample.looks) * LOOK_EVERY_S:
                    sample.looks.append((frame.image.copy(), face))
                frame = _next_frame(source)
                frames += 1
    sample.looks = sample.looks or [(frame.image.copy(), face)]
    sample.fps = frames / (frame.t - first.t) if frames else None
    return sample


def _next_frame(source: LiveSource) -> Frame:
    while (frame := source.read(READ_TIMEOUT_S)) is None:
        if source.fault:
            raise CameraError(source.fault)
    return frame
