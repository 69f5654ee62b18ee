"""Choosing the live source that `camera.source` names."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from edge_tracker.cameras.device import Device
from edge_tracker.cameras.pi_camera import NoPiCamera, PiCamera
from edge_tracker.cameras.pictures import turned
from edge_tracker.cameras.playback import Playback
from edge_tracker.cameras.rtsp import RtspCamera
from edge_tracker.cameras.source import LiveSource
from edge_tracker.cameras.supervised import SupervisedCamera
from edge_tracker.cameras.v4l2 import V4l2Camera, usb_cameras
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.addresses import scheme_of, shown_source
from edge_tracker.config.camera import SOURCE_KEYWORDS, Camera
from edge_tracker.errors import CameraError
from edge_tracker.frame import Frame

__all__ = ["LiveSource", "open_live"]


def open_live(camera: Camera) -> LiveSource:
    """A bad video file raises CameraError. A camera does not: it may yet be plugged in."""
    source = camera.source
    if source == "simulated":
        return Playback(source, _simulate(camera.rotate))
    is_node = source.startswith("/dev/") and not Path(source).is_file()
    if is_node or source in SOURCE_KEYWORDS or scheme_of(source):
        return SupervisedCamera(shown_source(source), camera, partial(_open_device, camera))
    return Playback(source, _play(VideoFile(source, camera.rotate, camera.fps)))


def _open_device(camera: Camera) -> Device:
    if scheme_of(camera.source):
        return RtspCamera(camera)
    if camera.source == "picamera2":
        return PiCamera(camera)
    if camera.source != "auto":
        return V4l2Camera(camera.source, camera)
    try:
        return PiCamera(camera)
    except NoPiCamera as absent:
        if paths := usb_cameras():
            return V4l2Camera(paths[0], camera)
        raise CameraError(f"no camera found: none on USB, and {absent}") from None


def _play(video: VideoFile) -> Iterator[Frame]:
    with video:
        yield from video


def _simulate(rotate: int) -> Iterator[Frame]:
    from edge_tracker.simulator import demo_frames

    return (Frame(turned(frame.image, rotate), frame.t) for frame in demo_frames(loop=True))
