"""A driver's buffer as an array that is safe to keep.

While a buffer is mapped its camera stays open, so one that is plugged in again would get another number. And mmap
cannot close a mapping that an array still refers to. So the addresses belong to an ordinary mapping, and the driver's
buffer is laid over them only while the camera is in use.
"""

import ctypes
import mmap
import os

import numpy as np

MAP_FIXED = 0x10
MAP_FAILED = ctypes.c_void_p(-1).value

_mmap = ctypes.CDLL(None, use_errno=True).mmap
_mmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long)
_mmap.restype = ctypes.c_void_p


class MappedBuffer:
    """After `close`, `data` and every view of it read as zeros."""

    def __init__(self, descriptor: int, offset: int, length: int) -> None:
        self.data = np.frombuffer(mmap.mmap(-1, length, mmap.MAP_PRIVATE, mmap.PROT_READ), np.uint8)
        self._lay_over(mmap.MAP_SHARED, descriptor, offset)

    def close(self) -> None:
        self._lay_over(mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)

    def _lay_over(self, flags: int, descriptor: int, offset: int) -> None:
        address = _mmap(self.data.ctypes.data, self.data.size, mmap.PROT_READ, flags | MAP_FIXED, descriptor, offset)
        if address == MAP_FAILED:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
