"""Every check, in order."""

from collections.abc import Iterator
from typing import Any

from edge_tracker.config.schema import Config
from edge_tracker.doctor.board import check_clock, check_power, check_temperature
from edge_tracker.doctor.broker import check_broker
from edge_tracker.doctor.face import check_face
from edge_tracker.doctor.finding import Finding
from edge_tracker.doctor.picture import check_camera, check_frame_rate, check_light
from edge_tracker.doctor.sample import from_camera, from_service
from edge_tracker.doctor.vehicle import check_vehicle
from edge_tracker.errors import CameraError, EdgeTrackerError
from edge_tracker.service import local
from edge_tracker.tracking.finder import open_finder

INSTALL_MODEL = "install the model: `edge-tracker models install`"
CONNECT_CAMERA = "check the camera's cable and camera.source, and that no other program is using it"


def examine(config: Config) -> Iterator[Finding]:
    """Yields each finding as it is made. One fault does not stop the checks that do not depend on it."""
    status = health = None
    try:
        status = local.ask(config, {"command": "status"})
        health = status["health"]
    except local.NotRunning:
        yield Finding("service", "skip", "not running, so the camera is opened directly")
    except EdgeTrackerError as error:
        yield Finding("service", "fail", str(error))
    else:
        yield Finding("service", "ok", "running, so the pictures are its own")
        for part, fault in health["faults"].items():
            if part not in ("camera", "vehicle", "subscribers"):  # these have checks of their own
                yield Finding("service", "fail", f"{part}: {fault}")
    yield from _vision(config, health)
    yield check_broker(config)
    yield check_vehicle(config, status)
    yield check_clock()
    yield check_power()
    yield check_temperature()


def _vision(config: Config, health: dict[str, Any] | None) -> Iterator[Finding]:
    try:
        finder = open_finder(config.face)
    except EdgeTrackerError as error:
        yield Finding("model", "fail", str(error), f"correct face.model, or {INSTALL_MODEL}")
        yield Finding("camera", "skip", "there is no detector to look with")
        return
    yield _model(finder.name, health["detector"] if health else finder.name)
    try:
        sample = from_service(config, health) if health else from_camera(config)
    except EdgeTrackerError as error:
        yield Finding("camera", "fail", str(error), CONNECT_CAMERA if isinstance(error, CameraError) else None)
        return
    yield check_camera(sample)
    yield check_frame_rate(sample)
    yield check_light(sample)
    yield from check_face(sample, finder, config)


def _model(configured: str, in_use: str) -> Finding:
    if in_use == "yunet":
        return Finding("model", "ok", "YuNet")
    remedy = "restart the service, to take up YuNet" if configured == "yunet" else INSTALL_MODEL
    return Finding("model", "warn", "OpenCV's cascades, which lose turned and dim faces more often than YuNet", remedy)
