"""The part of <linux/videodev2.h> that capturing needs, on a 64-bit system. A test holds it to the header."""

from ctypes import Structure, c_int32, c_int64, c_uint32, c_uint64, sizeof

CAPTURE = 1  # V4L2_BUF_TYPE_VIDEO_CAPTURE
MMAP = 1  # V4L2_MEMORY_MMAP
FLAG_ERROR = 0x40
EXPOSURE_AUTO_PRIORITY = 0x009A0903
_WRITE, _READ_WRITE = 1, 3


def _words(names: str) -> list[tuple[str, type[c_uint32]]]:
    return [(name, c_uint32) for name in names.split()]


class Format(Structure):
    """v4l2_format, holding a v4l2_pix_format."""

    _fields_ = (*_words("type _pad width height pixelformat field bytesperline"), ("_rest", c_uint32 * 45))


class Parameters(Structure):
    """v4l2_streamparm, holding a v4l2_captureparm. The fraction is the time for each frame."""

    _fields_ = (*_words("type capability capturemode numerator denominator"), ("_rest", c_uint32 * 46))


class Control(Structure):
    _fields_ = (("id", c_uint32), ("value", c_int32))


class RequestBuffers(Structure):
    _fields_ = _words("count type memory capabilities _rest")


class Buffer(Structure):
    _fields_ = (
        *_words("index type bytesused flags field"),
        ("seconds", c_int64),
        ("microseconds", c_int64),
        ("_timecode", c_uint32 * 4),
        *_words("sequence memory"),
        ("offset", c_uint64),
        *_words("length _reserved _request"),
    )


def _request(direction: int, number: int, size: int) -> int:
    return direction << 30 | size << 16 | ord("V") << 8 | number


S_FMT = _request(_READ_WRITE, 5, sizeof(Format))
REQBUFS = _request(_READ_WRITE, 8, sizeof(RequestBuffers))
QUERYBUF = _request(_READ_WRITE, 9, sizeof(Buffer))
QBUF = _request(_READ_WRITE, 15, sizeof(Buffer))
DQBUF = _request(_READ_WRITE, 17, sizeof(Buffer))
STREAMON = _request(_WRITE, 18, sizeof(c_int32))
S_PARM = _request(_READ_WRITE, 22, sizeof(Parameters))
S_CTRL = _request(_READ_WRITE, 28, sizeof(Control))
