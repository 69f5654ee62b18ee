"""How the board and the process are doing."""

import time
from collections import deque
from pathlib import Path

from edge_tracker.records.clock import clock_synced
from edge_tracker.records.payloads import Payload

__all__ = ["Load", "clock_synced", "temperature_c", "undervoltage"]

THERMAL_ZONE = Path("/sys/class/thermal/thermal_zone0/temp")
MONITORS = Path("/sys/class/hwmon")
MILLI = 1000
PERCENT = 100
SAMPLES = 10


def temperature_c() -> float | None:
    """The processor's temperature, if the kernel gives one."""
    reading = _read(THERMAL_ZONE)
    return round(int(reading) / MILLI, 1) if reading else None


def undervoltage() -> bool | None:
    """Whether a Pi's firmware has just seen its supply sag. None on any other machine."""
    for monitor in MONITORS.glob("hwmon*"):
        if _read(monitor / "name") == "rpi_volt":
            return _read(monitor / "in0_lcrit_alarm") == "1"
    return None


class Load:
    """Frame rate and CPU use over the last few samples."""

    def __init__(self, now: float) -> None:
        self._began = now
        self._samples = deque([(now, 0, time.process_time())], maxlen=SAMPLES)

    def sample(self, now: float, frames: int) -> None:
        self._samples.append((now, frames, time.process_time()))

    def figures(self) -> Payload:
        first, last = self._samples[0], self._samples[-1]
        seconds, frames, cpu_s = (after - before for before, after in zip(first, last, strict=True))
        return {
            "fps": round(frames / seconds, 1) if seconds else None,
            "cpu_percent": round(PERCENT * cpu_s / seconds, 1) if seconds else None,
            "uptime_s": round(last[0] - self._began),
        }


def _read(file: Path) -> str | None:
    try:
        return file.read_text().strip()
    except OSError:
        return None
