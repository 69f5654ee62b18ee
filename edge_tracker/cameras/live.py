"""Choosing the live source that `camera.source` names."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from edge_tracker.cameras import pi_camera
from edge_tracker.cameras.device import PromptDevice
from edge_tracker.cameras.pictures import turned
from edge_tracker.cameras.playback import Playback
from edge_tracker.cameras.read_ahead import ReadAhead
from edge_tracker.cameras.source import LiveSource
from edge_tracker.cameras.supervised import SupervisedCamera
from edge_tracker.cameras.v4l2 import OtherFormat, V4l2Camera, usb_cameras
from edge_tracker.cameras.v4l2_converted import ConvertedCamera
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.addresses import scheme_of, shown_source
from edge_tracker.config.camera import SOURCE_KEYWORDS, Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame

__all__ = ["LiveSource", "open_live"]


def open_live(camera: Camera) -> LiveSource:
    """A bad video file raises CameraError. A camera does not: it may yet be plugged in."""
    source, name = camera.source, shown_source(camera.source)
    if source == "simulated":
        return Playback(name, _simulate(camera.rotate))
    if source in SOURCE_KEYWORDS:
        # picamera2 looks at the board once, and takes a Pi 5 whose drivers are not up yet for an older one.
        return SupervisedCamera(name, camera, partial(_open_attached, camera), restart_helps=pi_camera.is_loaded)
    if scheme_of(source):
        return SupervisedCamera(name, camera, partial(_open_network, camera))
    if source.startswith("/dev/") and not Path(source).is_file():
        return SupervisedCamera(name, camera, partial(_open_v4l2, source, camera))
    return Playback(name, _play(VideoFile(source, camera.rotate, camera.fps)))


def _open_attached(camera: Camera) -> PromptDevice:
    try:
        return ReadAhead(pi_camera.PiCamera(camera), camera)
    except pi_camera.NoPiCamera as absent:
        if camera.source != "auto":
            raise
        if paths := usb_cameras():
            return _open_v4l2(paths[0], camera)
        raise CameraError(f"no camera found: none on USB, and {absent}") from None


def _open_v4l2(path: str, camera: Camera) -> PromptDevice:
    try:
        return V4l2Camera(path, camera)
    except OtherFormat:
        return ReadAhead(ConvertedCamera(path, camera), camera)


def _open_network(camera: Camera) -> PromptDevice:
    from edge_tracker.cameras.network import NetworkCamera  # FFmpeg takes 15 MB

    return ReadAhead(NetworkCamera(camera), camera)


def _play(video: VideoFile) -> Iterator[Frame]:
    with video:
        yield from video


def _simulate(rotate: int) -> Iterator[Frame]:
    from edge_tracker.simulator import demo_frames

    return (Frame(turned(frame.image, rotate), frame.t) for frame in demo_frames(loop=True))
