"""The page's words for the daemon's names, and its times."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta

from edge_tracker.records.entries import EventFields

MINUTE, HOUR, DAY = 60, 3600, 86_400
TICKS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, *(hours * HOUR for hours in (1, 2, 3, 6, 12)))
MOST_TICKS = 6  # that fit across a phone

STATES = {
    "awake": "Awake",
    "drowsy": "Drowsy",
    "asleep": "Alarm",
    "unknown": "Not watched",
    "paused": "Paused",
    "parked": "Parked",
}
STEPS = {"microsleep": "Microsleep", "sleep": "Sleep", "unresponsive": "Unresponsive"}
WARNINGS = {
    "drowsy": "Signs of drowsiness",
    "distracted": "Looked away too long",
    "unwatched": "Out of view too long",
    "camera_lost": "Camera not working",
}
CAUSES = {
    "eyes_shut": "The eyes were shut",
    "slump": "The head dropped out of view as the eyes closed",
    "looking_away": "The eyes stayed off the road after a warning",
}
ACKNOWLEDGED = {
    "button": "Silenced with the button",
    "cli": "Silenced on the device",
    "mqtt": "Silenced remotely",
    "pause": "Ended by a pause",
    "restart": "Cut short when the device was switched off or restarted",
}
REASONS = {
    "camera_lost": "Camera not working, or covered",
    "no_face": "No face in view",
    "eyes_hidden": "Eyes hidden, as by sunglasses",
    "eyes_not_seen_open": "Eyes not yet seen open",
    "eyes_unclear": "Unclear whether the eyes were open",
    "several_faces": "Unclear whom to watch",
    "no_sign_of_life": "Face never moved or blinked",
    "too_few_frames": "Camera too slow",
}


def reason(name: str) -> str:
    return REASONS.get(name) or name.replace("_", " ").capitalize()


def duration(seconds: float) -> str:
    """Such as `4.2 s`, `3 min 20 s` or `9 h 05 min`."""
    if 0 < seconds < MINUTE / 6:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), MINUTE)
    if minutes < MINUTE / 6:
        return " ".join(part for part in (minutes and f"{minutes} min", rest and f"{rest} s") if part) or "none"
    hours, minutes = divmod(round(seconds / MINUTE), MINUTE)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def ending(end: EventFields | None) -> str:
    if end is None:
        return "Its end was not recorded"
    if end["event_type"] == "alarm_acknowledged":
        return ACKNOWLEDGED.get(end.get("by", ""), "Silenced")
    return f"Ended by itself after {duration(end['duration_s'])}" if "duration_s" in end else "Ended by itself"


class LocalTime:
    """Unix times, as the device's own clock would show them."""

    def moment(self, time: float) -> str:
        return f"{datetime.fromtimestamp(time):%a %-d %b, %H:%M:%S}"

    def period(self, start: float, end: float) -> str:
        first, last = (datetime.fromtimestamp(time).astimezone() for time in (start, end))
        day = "" if first.date() == last.date() else f"{last:%a %-d %b %Y}, "
        return f"{first:%a %-d %b %Y, %H:%M} to {day}{last:%H:%M %Z}"

    def ticks(self, start: float, end: float) -> Iterator[tuple[float, str]]:
        step = _tick_step(end - start)
        form = "%-d %b" if step >= DAY else "%a %Hh" if end - start > DAY else "%H:%M" if step >= MINUTE else "%H:%M:%S"
        midnight = datetime.fromtimestamp(start).replace(hour=0, minute=0, second=0, microsecond=0)
        number = math.floor((datetime.fromtimestamp(start) - midnight).total_seconds() / step)
        while (tick := midnight + timedelta(seconds=number * step)).timestamp() <= end:
            if tick.timestamp() >= start:
                yield tick.timestamp(), format(tick, form)
            number += 1


class VideoTime:
    """Seconds into a recording, as a player would show them."""

    def moment(self, time: float) -> str:
        minutes, seconds = divmod(int(time), MINUTE)
        return f"{minutes // MINUTE}:{minutes % MINUTE:02}:{seconds:02}" if time >= HOUR else f"{minutes}:{seconds:02}"

    def period(self, start: float, end: float) -> str:
        return f"A recording of {duration(end - start)}"

    def ticks(self, start: float, end: float) -> Iterator[tuple[float, str]]:
        step = _tick_step(end - start)
        return ((tick, self.moment(tick)) for tick in range(math.ceil(start / step) * step, int(end) + 1, step))


def _tick_step(seconds: float) -> int:
    least = seconds / MOST_TICKS
    return next((step for step in TICKS_S if step >= least), math.ceil(least / DAY) * DAY)
