"""Raw video in a YUV4MPEG2 file, read in place: only the pages that the tracker touches are brought in."""

import mmap
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from edge_tracker.cameras.recording import Recording
from edge_tracker.frame import Image

LONGEST_HEADER = 256
MARK = b"FRAME\n"
# Progressive frames of square 8-bit pixels, which need no work. Any other such file is left to FFmpeg.
PLAIN_HEADER = re.compile(
    rb"YUV4MPEG2 W(?P<width>[1-9]\d*) H(?P<height>[1-9]\d*) F(?P<frames>[1-9]\d*):(?P<seconds>[1-9]\d*)"
    rb"(?: I[p?])?(?: A(?:1:1|0:0))?(?: C(?P<chroma>420|422|444|mono)(?:jpeg|mpeg2|paldv)?)?(?: X\S*)*\n(?=FRAME\n)"
)
MOST_MAPPED_BYTES = 2**20  # pages that have been looked at count as the process's memory until they are let go


class Y4m(Recording):
    def __init__(self, data: mmap.mmap, header: re.Match[bytes]) -> None:
        width, height, self._frames, self._seconds = map(int, header.group("width", "height", "frames", "seconds"))
        half_width, half_height = (width + 1) // 2, (height + 1) // 2
        chroma = {b"420": half_width * half_height, b"422": half_width * height, b"444": width * height, b"mono": 0}
        self._stride = len(MARK) + width * height + 2 * chroma[header["chroma"] or b"420"]
        self._data, self._start, self._shape = data, header.end() + len(MARK), (height, width)
        self._count, left_over = divmod(len(data) - header.end(), self._stride)
        self.fps, self.frame_count, self.cut_short = self._frames / self._seconds, self._count, left_over > 0

    def pictures(self) -> Iterator[tuple[Image, float]]:
        if not self._count:
            return
        strides = (self._stride, self._shape[1], 1)
        images = np.ndarray((self._count, *self._shape), np.uint8, self._data, self._start, strides)
        let_go_every = max(1, MOST_MAPPED_BYTES // self._stride)
        for number, image in enumerate(images):
            if not number % let_go_every:
                self._data.madvise(mmap.MADV_DONTNEED)  # a picture that was kept is read again when it is needed
            yield image, number * self._seconds / self._frames


def open_y4m(path: Path) -> Y4m | None:
    """None if it is not such a file."""
    with path.open("rb") as file:
        header = PLAIN_HEADER.match(file.read(LONGEST_HEADER))
        return Y4m(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ), header) if header else None
