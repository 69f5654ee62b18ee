"""A video file in any format that FFmpeg reads."""

from collections.abc import Iterator
from pathlib import Path

import av

from edge_tracker.cameras.decoder import OWN_STAMPS, Decoder, Packets
from edge_tracker.cameras.recording import Recording
from edge_tracker.frame import Image

TEXT_FORMAT = "tty"  # FFmpeg will play a text file as a scrolling terminal
UNTIMED_FORMATS = ("h264", "hevc", "mjpeg", "jpeg_pipe", "image2")
FORMATS_THAT_STATE_A_LENGTH = {"mov", "matroska", "avi"}
SHORTFALL_FRAMES = 2.5


class Encoded(Recording):
    """FFmpeg ends a file that was cut short as quietly as a whole one, so its packets are held against its header."""

    def __init__(self, container: av.container.InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        rate, self._stated_s = stream.average_rate or stream.guessed_rate, (container.duration or 0) / av.time_base
        self.fps = float(rate) if rate and container.format.name not in UNTIMED_FORMATS else None
        self.frame_count = stream.frames or round(self._stated_s * (self.fps or 0)) or None

    def pictures(self) -> Iterator[tuple[Image, float | None]]:
        return Decoder(self._stream).pictures(self._packets())

    def close(self) -> None:
        self._container.close()

    def _packets(self) -> Packets:
        ends: dict[int, int] = {}  # of each stream, in its own ticks: the sound may last longer than the pictures
        count, torn = 0, False
        try:
            for packet in self._container.demux():
                index = packet.stream_index
                if packet.size:
                    end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                    ends[index], torn = max(end, ends.get(index, 0)), packet.is_corrupt
                    if index == self._stream.index:
                        count += 1
                        yield packet
        except av.FFmpegError:
            self.cut_short = True
        yield None
        self.cut_short |= self._states_a_length() and (torn or self._ends_early(ends, count))

    def _states_a_length(self) -> bool:
        return self._container.format.name.split(",")[0] in FORMATS_THAT_STATE_A_LENGTH

    def _ends_early(self, ends: dict[int, int], count: int) -> bool:
        stream = self._stream
        if count >= stream.frames > 0 or not self.fps:
            return False
        streams = self._container.streams
        end_s = max((float(end * streams[index].time_base) for index, end in ends.items()), default=0)
        return end_s < self._stated_s - SHORTFALL_FRAMES / self.fps


def open_encoded(path: Path) -> Encoded | None:
    """None if it holds no video that FFmpeg knows."""
    try:
        container = av.open(path, container_options=OWN_STAMPS | {"protocol_whitelist": "file"})
    except (av.FFmpegError, ValueError):
        return None
    stream = container.streams.best("video")
    if isinstance(stream, av.VideoStream) and stream.cctx and container.format.name != TEXT_FORMAT:
        return Encoded(container, stream)
    container.close()
    return None
