"""A network camera: RTSP, over TCP where the camera offers it, or MJPEG over HTTP."""

from contextlib import ExitStack
from itertools import chain, islice

import av

from edge_tracker.cameras.decoder import OWN_STAMPS, Decoder
from edge_tracker.cameras.device import BlockingDevice, Picture
from edge_tracker.config.addresses import scheme_of, shown_source
from edge_tracker.config.camera import Camera
from edge_tracker.errors import CameraError

OPEN_TIMEOUT_S = 10.0  # long enough to wait for a key frame
# Frames that wait while FFmpeg studies the stream would arrive in a bunch, with nothing to time them by.
OPTIONS = OWN_STAMPS | {"analyzeduration": "100000", "fpsprobesize": "0"}
RTSP_OPTIONS = {"rtsp_flags": "prefer_tcp", "allowed_media_types": "video"}
SCHEME_OPTIONS = {"rtsp": RTSP_OPTIONS, "rtsps": RTSP_OPTIONS | {"tls_verify": "0"}}  # cameras certify themselves
MADE_UP_STAMPS = ("mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc")  # FFmpeg's demuxers that count 25 frames a second


class NetworkCamera(BlockingDevice):
    """FFmpeg's messages may quote the address, and so a password: only their fixed words are passed on."""

    can_wait = True

    def __init__(self, camera: Camera) -> None:
        self.name, scheme = shown_source(camera.source), scheme_of(camera.source) or ""
        address = scheme + camera.source[len(scheme) :]
        try:
            with ExitStack() as undo:
                options, timeouts = OPTIONS | SCHEME_OPTIONS.get(scheme, {}), (OPEN_TIMEOUT_S, camera.timeout_s)
                self._container = undo.enter_context(av.open(address, container_options=options, timeout=timeouts))
                stream = next(iter(self._container.streams.video), None)
                if stream is None or (scheme == "http" and stream.frames > 1):
                    raise CameraError(f"{self.name} gives no live video; `replay` is for recordings")
                pictures = Decoder(stream).pictures(self._container.demux(stream))
                if len(first := list(islice(pictures, 2))) < 2:
                    raise CameraError(f"{self.name} gives one picture at most: use the address of its stream")
                undo.pop_all()
        except (av.FFmpegError, ValueError) as error:
            cause = error.strerror if isinstance(error, av.FFmpegError) else "not a usable stream"
            cause = "no answer" if isinstance(error, av.ExitError) else cause
            raise CameraError(
                f"cannot open {self.name}: check the address, the login and the network ({cause})"
            ) from None
        self._pictures = chain(first[1:], pictures)
        self._is_timed = self._container.format.name not in MADE_UP_STAMPS

    def read(self) -> Picture:
        try:
            image, stamp = next(self._pictures)
        except (av.FFmpegError, StopIteration):
            raise CameraError(f"{self.name} stopped sending frames") from None
        return image, stamp if self._is_timed and stamp else 0.0

    def close(self) -> None:
        self._container.close()
