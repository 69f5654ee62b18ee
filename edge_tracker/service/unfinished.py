"""The alerts that have started and not ended, kept in the outbox's notes so that the next run can end them."""

import os
import time
from functools import cache
from pathlib import Path
from typing import Any, Literal, cast

import msgspec

from edge_tracker.records.outbox import Outbox
from edge_tracker.records.store import FILE_NAME
from edge_tracker.rules.events import Cause
from edge_tracker.rules.saved import WARNINGS, Saved, SavedAlarm, Why

ALARM_NOTE, ALIVE_NOTE = "alarm", "alive"
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
RECENT_S = 60.0  # after a longer gap, nothing is known of the person any more
REFRESH_S = 15.0  # between writes while an alarm or `drowsy` lasts, so that the gap can be measured


class Moment(msgspec.Struct, frozen=True):
    """A time that needs no wall clock, which a board may lack."""

    boot_id: str
    monotonic_s: float

    def age_s(self) -> float:
        return time.monotonic() - self.monotonic_s if self.boot_id == _boot_id() else float("inf")


class Running(Moment, frozen=True):
    """An alarm, as it was at that moment."""

    alarm_id: str
    step: Literal["microsleep", "sleep", "unresponsive"]
    shut_for_s: float
    cause: Cause = "eyes_shut"
    seen_shut_s: float = 0.0


class Unfinished:
    """Reads what the last run left, once, and then keeps the notes up to date."""

    def __init__(self, outbox: Outbox, folder: Path) -> None:
        self._outbox = outbox
        running = outbox.note(ALARM_NOTE, Running)
        moment = running or outbox.note(ALIVE_NOTE, Moment)
        age_s = moment.age_s() if moment else float("inf")
        # Where nothing can be written, an end could not have been noted either.
        self.recent = age_s < RECENT_S and os.access(folder, os.W_OK) and os.access(folder / FILE_NAME, os.W_OK)
        self.alarm_id = running.alarm_id if running else None
        alarm = running and SavedAlarm(running.step, running.shut_for_s + age_s, running.cause, running.seen_shut_s)
        whys = {name: outbox.note(name, cast(Any, Why)) for name in WARNINGS}
        self.inherited = Saved(alarm or None, {name: why for name, why in whys.items() if why is not None})

    def keep(self, saved: Saved, alarm_id: str | None) -> None:
        now, running = (_boot_id(), time.monotonic()), None
        if saved.alarm and alarm_id:
            step, lasted_s, cause, seen_shut_s = saved.alarm
            running = Running(*now, alarm_id, cast(Any, step), lasted_s, cause, seen_shut_s)
        self._outbox.set_note(ALARM_NOTE, running)
        self._outbox.set_note(ALIVE_NOTE, Moment(*now))
        for name in WARNINGS:
            self._outbox.set_note(name, saved.warnings.get(name))


@cache
def _boot_id() -> str:
    return BOOT_ID.read_text().strip() if BOOT_ID.exists() else ""
