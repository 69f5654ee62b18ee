"""Settings for the source of frames."""

from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.addresses import STREAM_SCHEMES, scheme_of
from edge_tracker.config.section import Conflict, Section

SOURCE_KEYWORDS = ("auto", "picamera2", "simulated")
NOT_AN_ADDRESS = "an address must start with rtsp://, rtsps:// or http://"
USUAL_FPS = 30.0


class Camera(Section, frozen=True):
    """Where frames come from."""

    source: Annotated[
        str,
        Meta(
            description="`auto` (the Pi camera, else a USB one), `picamera2`, `/dev/videoN` or just its number, "
            "an `rtsp://` or `http://` address, `simulated`, or a video file.",
            min_length=1,
            extra={"path": True, "camera": True, "keywords": SOURCE_KEYWORDS},
        ),
    ] = "auto"
    rotate: Annotated[Literal[0, 90, 180, 270], Meta(description="Degrees to turn each frame, clockwise.")] = 0
    width: Annotated[int, Meta(description="Frame width to ask of a Pi or USB camera.", ge=160, le=4096)] = 640
    height: Annotated[
        int,
        Meta(description="Frame height to ask of a USB camera. A Pi camera keeps its sensor's shape.", ge=120, le=4096),
    ] = 480
    fps: Annotated[
        float,
        Meta(description="Frame rate to ask of a camera. It also times a video that has no timing.", ge=5, le=120),
    ] = USUAL_FPS
    noir: Annotated[bool, Meta(description="Use the tuning for a Pi camera with no infrared filter.")] = False
    face_exposure: Annotated[
        bool, Meta(description="Steer a Pi camera's exposure to the face, against a bright window or a dark cab.")
    ] = True
    timeout_s: Annotated[
        float, Meta(description="Seconds without a frame before the camera counts as lost.", ge=0.5, le=10)
    ] = 2.0
    frozen_s: Annotated[
        float, Meta(description="Seconds of one unchanging picture before the camera counts as frozen.", ge=2, le=60)
    ] = 4.0
    covered_enabled: Annotated[
        bool, Meta(description="Raise `camera_lost` for a blank picture: a covered lens, or total darkness.")
    ] = True
    covered_s: Annotated[
        float, Meta(description="Seconds of a blank picture before the lens counts as covered.", ge=1, le=60)
    ] = 3.0

    def conflicts(self) -> list[Conflict]:
        if scheme_of(self.source) not in (None, *STREAM_SCHEMES):
            return [Conflict("source", NOT_AN_ADDRESS)]
        return []
