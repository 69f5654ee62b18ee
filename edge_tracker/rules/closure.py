"""Shut eyes, and the alarm that they raise."""

from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.rules.events import Event
from edge_tracker.rules.kinds import ALARM_STEPS

CLEAR_MARGIN = 0.05  # openness this far from the threshold is full evidence
STRAY_S = 0.15  # of open readings that a closure survives: one frame at 10 fps
PEEK_S, PEEK_SHARE = 0.33, 0.6  # a longer closure survives a peek of up to this share of its length
REOPENING_S = 0.35  # of open eyes that end an alarm
WELL_OPEN = 0.3  # over the threshold; lids that part less than this take longer to end an alarm
GLIMPSED = 0.3  # and so, by this factor, do eyes that are not in plain view
SHORT_GAP_S = 0.4
ROUNDING_S = 1e-6


class Closure:
    """A closure lasts while the evidence for shut eyes outweighs that for open ones (a capped cumulative sum).

    A stray frame does not end it, and noise on lowered lids does not sustain it. Once it has raised an alarm, nothing
    but open eyes or an acknowledgement ends it.
    """

    def __init__(self) -> None:
        self.start: float | None = None
        self.alarm: str | None = None
        self.shut_s = 0.0  # for which the eyes were seen shut in this closure
        self.excused = False  # it is part of a yawn or a laugh
        self.delay_s = 0.0  # of the first step, set from outside
        self._steps = 0
        self._evidence_s = 0.0
        self._last_shut = 0.0
        self._peeked_s = 0.0  # which puts off the first step: lids that hover about the threshold are a glance down
        self._slumped = False

    def seen(
        self, t: float, dt: float, openness: float, plain: bool, hold_s: float, eyes: Eyes, alerts: Alerts
    ) -> list[Event]:
        threshold = eyes.closed_threshold + (eyes.reopen_margin if self.alarm else 0.0)
        weight = max(-1.0, min((threshold - openness) / CLEAR_MARGIN, 1.0))
        if not self.alarm:
            most_s = STRAY_S if self.excused else max(STRAY_S, min(PEEK_SHARE * self.shut_s, PEEK_S))
        else:
            most_s = REOPENING_S
            if weight < 0:
                weight = -min((openness - threshold) / WELL_OPEN, 1.0) * (1.0 if plain else GLIMPSED)
        self._evidence_s = min(self._evidence_s + weight * dt, most_s)
        self._slumped = False
        if weight > 0:
            if self.start is None:
                self.start = t
            self._last_shut = t
            self.shut_s += dt
            return self._escalate(t, t - self.start, hold_s, alerts)
        if self._evidence_s > ROUNDING_S or self.start is None:
            self._evidence_s = max(self._evidence_s, 0.0)
            self._peeked_s -= weight * dt if self.start is not None else 0.0
            return []
        events = [Event("eyes_opened", t, self.start, self._last_shut - self.start)] if self.alarm else []
        self.end()
        return events

    def unseen(self, t: float, hold_s: float, alerts: Alerts) -> list[Event]:
        """Carry on through a gap: for ever after an alarm or a slump, else for as long as the eyes were seen shut."""
        if self.start is None:
            return []
        if self.alarm or self._slumped:
            self._last_shut = t
            return self._escalate(t, t - self.start, hold_s, alerts)
        until = self._last_shut + max(self.shut_s, SHORT_GAP_S)
        events = self._escalate(t, min(t, until) - self.start, hold_s, alerts)
        if t > until and not self.alarm:
            self.end()
        return events

    def slump(self, t: float) -> None:
        """Take the eyes as shut until they are seen again."""
        if self.start is None:
            self.start = t
        self._slumped, self._evidence_s = True, max(self._evidence_s, STRAY_S)

    def resume(self, t: float, step: str, shut_for_s: float) -> None:
        self.start, self._last_shut = t - shut_for_s, t
        self.alarm, self._steps = step, ALARM_STEPS.index(step) + 1
        self._evidence_s = REOPENING_S

    def end(self) -> None:
        self.start = self.alarm = None
        self.shut_s = self._evidence_s = self._peeked_s = 0.0
        self._steps = 0
        self.excused = self._slumped = False

    def _escalate(self, t: float, lasted_s: float, hold_s: float, alerts: Alerts) -> list[Event]:
        if not self.alarm:
            self.excused = lasted_s < hold_s
            early = lasted_s + ROUNDING_S < alerts.microsleep_s + max(self._peeked_s, self.delay_s)
            if early or self.excused or not alerts.closure_enabled:
                return []
        limits = (alerts.microsleep_s, alerts.sleep_s, alerts.unresponsive_s)
        events = []
        while self._steps < len(limits) and lasted_s + ROUNDING_S >= limits[self._steps]:
            self.alarm = step = ALARM_STEPS[self._steps]
            self._steps += 1
            self._evidence_s = REOPENING_S
            events.append(Event(step, t))
        return events
