"""The time of day, and whether it can be trusted."""

import ctypes
from datetime import UTC, datetime
from pathlib import Path

# The kernel's bound on the clock's error stands here until a time daemon lowers it. `timedatectl` asks the same way.
UNSET_ERROR_US = 16_000_000
# That bound grows back within nine hours without a network. systemd-timesyncd's file lasts until the next boot.
TIMESYNCD_MARK = Path("/run/systemd/timesync/synchronized")


class _Timex(ctypes.Structure):
    """`struct timex` of adjtimex(2). With `modes` at 0 the call only reads."""

    _fields_ = (
        ("modes", ctypes.c_int),
        ("offset", ctypes.c_long),
        ("freq", ctypes.c_long),
        ("maxerror", ctypes.c_long),
        ("rest", ctypes.c_byte * 256),
    )


_adjtimex = ctypes.CDLL(None).adjtimex
_seen_synced = False


def clock_synced() -> bool:
    """Whether a time daemon has set the wall clock since boot."""
    global _seen_synced
    _seen_synced = _seen_synced or kernel_error_us() < UNSET_ERROR_US or TIMESYNCD_MARK.exists()
    return _seen_synced


def utc_text(unix_time: float) -> str:
    return datetime.fromtimestamp(unix_time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def kernel_error_us() -> int:
    timex = _Timex()
    return UNSET_ERROR_US if _adjtimex(ctypes.byref(timex)) < 0 else int(timex.maxerror)
