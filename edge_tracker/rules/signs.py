"""The signs of drowsiness over the last minutes: PERCLOS, long blinks, heavy lids, yawns, nods and microsleeps."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event
from edge_tracker.rules.findings import Shut
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.timing import Window

MINUTE_S = 60.0
ENOUGH_SEEN_S = 30.0
ORDINARY_BLINK_S = 0.4
NARROW_OPEN = 0.8  # the reading that stands in for open where nothing better was seen
LOOKING_DOWN_DEG = 10.0  # under the usual gaze, where lids are lowered to see


class Signs:
    """Rates are weighted by time, and count only time in which the eyes were seen."""

    def __init__(self) -> None:
        self.perclos: float | None = None
        self.blinks_per_minute: float | None = None
        self.seen_share = 0.0
        self._seen_s, self._shut_s, self._heavy_s = Window(), Window(), Window()
        self._counts = {name: Window() for name in ("blink", "long_blink", "yawn", "nod", "microsleep")}

    def note(self, event: Event) -> None:
        if event.event_type in self._counts:
            self._counts[event.event_type].add(event.t)

    def note_closure(self, t: float, before: Shut | None, now: Shut, alerts: Alerts) -> None:
        """Take what a closure has added since the last frame."""
        if now.excused or (now.in_speech and not now.alarm):
            return
        if before is None or before.seen_s > now.seen_s:
            before = Shut(0.0, excused=False, alarm=False)
        if now.alarm and not before.alarm:
            self._counts["microsleep"].add(t)
        if now.seen_s >= alerts.long_blink_s and (before.seen_s < alerts.long_blink_s or before.excused):
            self._counts["long_blink"].add(t)
        if now.seen_s >= ORDINARY_BLINK_S:
            self._shut_s.add(t, now.seen_s - (before.seen_s if before.seen_s >= ORDINARY_BLINK_S else 0.0))

    def note_lids(self, seen: Observation, alerts: Alerts) -> None:
        """Take one look at lids that are not in an alarm, a yawn or a laugh."""
        if seen.openness is None or seen.reading is None or seen.gaze is None:
            return
        # Lids that were heavy from the start have been learned as this person's open, so the reading counts too.
        if (
            min(seen.openness, seen.reading / NARROW_OPEN) < alerts.heavy_lids_openness
            and seen.gaze.pitch < LOOKING_DOWN_DEG
        ):
            self._heavy_s.add(seen.t, seen.look_s)

    def measure(self, t: float, seen_s: float, alerts: Alerts) -> dict[str, float]:
        """Add `seen_s` of watching, and give each sign that is switched on, as a share of its limit."""
        self._seen_s.add(t, seen_s)
        minute, history, counts = t - MINUTE_S, t - alerts.history_s, self._counts
        watched_s, shut_s, blinks = (
            self._seen_s.since(minute),
            self._shut_s.since(minute),
            counts["blink"].since(minute),
        )
        self.seen_share = min(watched_s / MINUTE_S, 1.0)
        if watched_s < ENOUGH_SEEN_S:
            self.perclos = self.blinks_per_minute = None
        elif seen_s:  # with nobody in view the figures stand, rather than drift as the window empties
            self.perclos, self.blinks_per_minute = min(shut_s / watched_s, 1.0), blinks / watched_s * MINUTE_S
        signs = (
            ("perclos", alerts.perclos_enabled, (self.perclos or 0.0) / alerts.perclos),
            ("long_blinks", alerts.long_blinks_enabled, counts["long_blink"].since(minute) / alerts.long_blinks),
            ("heavy_lids", alerts.heavy_lids_enabled, self._heavy_s.since(minute) / alerts.heavy_lids_s),
            ("yawns", alerts.yawns_enabled, counts["yawn"].since(history) / alerts.yawns),
            ("nods", alerts.nods_enabled, counts["nod"].since(history) / alerts.nods),
            ("microsleeps", alerts.microsleeps_enabled, counts["microsleep"].since(history) / alerts.microsleeps),
        )
        return {name: share for name, enabled, share in signs if enabled}
