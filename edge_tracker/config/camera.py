"""Settings for the source of frames."""

from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.section import Section


class Camera(Section, frozen=True):
    """Where frames come from."""

    source: Annotated[
        str, Meta(description="`auto`, `picamera2`, `/dev/videoN`, an `rtsp://` address, `simulated` or a video file.")
    ] = "auto"
    rotate: Annotated[Literal[0, 90, 180, 270], Meta(description="Degrees to turn each frame, clockwise.")] = 0
