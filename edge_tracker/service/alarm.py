"""The running alarm's identity, kept so that the alarm outlives a restart."""

import time
from pathlib import Path
from typing import Literal

import msgspec

from edge_tracker.config.rules import Alerts
from edge_tracker.records.outbox import Outbox
from edge_tracker.records.payloads import new_id
from edge_tracker.rules.kinds import ALARM_ENDS, ALARM_STEPS

NOTE = "alarm"
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Running(msgspec.Struct, frozen=True):
    """An alarm at its latest step."""

    alarm_id: str
    step: Literal["microsleep", "sleep", "unresponsive"]
    shut_for_s: float
    boot_id: str
    monotonic_s: float

    def shut_until_now_s(self) -> float:
        """Across a reboot no clock can be trusted, so the time between is not counted."""
        since = time.monotonic() - self.monotonic_s if self.boot_id == _boot_id() else 0.0
        return self.shut_for_s + max(since, 0.0)


class Alarm:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self.running = outbox.note(NOTE, Running)

    @property
    def id(self) -> str | None:
        return self.running.alarm_id if self.running else None

    def follow(self, event_type: str, alerts: Alerts) -> str | None:
        """Note an event, and return the id of the alarm that it belongs to, if any."""
        alarm_id = self.id
        if event_type in ALARM_STEPS:
            alarm_id = alarm_id or new_id()
            shut_for_s = getattr(alerts, f"{event_type}_s")
            self._set(Running(alarm_id, event_type, shut_for_s, _boot_id(), time.monotonic()))  # type: ignore[arg-type]
        elif event_type in ALARM_ENDS:
            self.forget()
        else:
            return None
        return alarm_id

    def forget(self) -> None:
        self._set(None)

    def _set(self, running: Running | None) -> None:
        self.running = running
        self._outbox.set_note(NOTE, running)


def _boot_id() -> str:
    return BOOT_ID.read_text().strip() if BOOT_ID.exists() else ""
