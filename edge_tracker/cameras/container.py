"""Whether a video file is as long as it says. FFmpeg ends a file that was cut short as quietly as a whole one."""

import struct
from pathlib import Path
from typing import BinaryIO

HEAD_BYTES = 128
MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
MATROSKA, MATROSKA_SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
BOX = struct.Struct(">I4sQ")  # size, name, and the size again if the first is 1


def is_cut_short(path: Path) -> bool:
    """True for an MP4, MOV, AVI, MKV or WebM file that ends before the length that it states."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if head[4:8] in MP4_FIRST_BOXES:
            stated = _mp4_length(file)
        elif head.startswith(b"RIFF"):
            stated = 8 + int.from_bytes(head[4:8], "little", signed=True)  # -1 if it was written to a pipe
        else:
            stated = _matroska_length(head) if head.startswith(MATROSKA) else 0
    return stated > path.stat().st_size


def _mp4_length(file: BinaryIO) -> int:
    """Where the chain of top-level boxes ends. Phones append trailers that are not boxes."""
    end: int = 0
    while True:
        file.seek(end)
        size, name, large_size = BOX.unpack(file.read(BOX.size).ljust(BOX.size, b"\0"))
        size = int(large_size if size == 1 else size)
        if not size or not name.isalpha():
            return end
        end += size
        if end >= file.seek(0, 2):
            return end


def _matroska_length(head: bytes) -> int:
    """Where the segment ends. Its size takes as many bytes as the first has leading zeros, plus one."""
    before, found, rest = head.partition(MATROSKA_SEGMENT)
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1  # all ones: a live recording
    size = int.from_bytes(rest[:width]) & unknown
    return 0 if size == unknown else len(before + found) + width + size
