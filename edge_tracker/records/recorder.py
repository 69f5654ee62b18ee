"""Results in; spans and alarms out. It touches no disk, and most frames cost it one comparison."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Literal, Protocol, TypeVar

from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.records.clock import clock_synced
from edge_tracker.records.entries import Alarm, Entry, Span, State, Stretch, state_of
from edge_tracker.records.witness import SAMPLE_S, Witness
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Result

SPAN_S = 50.0  # with the time to write it, a crash loses under a minute
FIGURES_S = 1.0
BREAK_S = 1.5  # results further apart than this say nothing of what lay between
IN_A_BREAK: tuple[State, str] = ("unknown", "too_few_frames")
TICK_S = 0.95 * SAMPLE_S  # so that at 10, 20 or 30 frames a second a frame's jitter does not skip a sample

E = TypeVar("E", bound=Entry)


class Keeper(Protocol):
    def keep(self, entry: Span | Alarm) -> None: ...

    def keep_draft(self, alarm: Alarm) -> None:
        """What there is of an alarm so far, in case the rest never comes."""


class Recorder:
    """`unix_time` is given the source's present second. `known_alarm` has had its evidence from an earlier run."""

    def __init__(
        self,
        config: Config,
        keeper: Keeper,
        known_alarm: str | None = None,
        unix_time: Callable[[float], float] = lambda _: time.time(),
        span_s: float = SPAN_S,
    ) -> None:
        self._keeper, self._unix_time, self._span_s = keeper, unix_time, span_s
        self._witness = Witness(config)
        self._alarm_id = known_alarm
        self._person: int | None = None
        self._span: Span | None = None
        self._state = IN_A_BREAK
        self._due = -math.inf
        self._t = self._ticked_at = self._since = self._figures_at = self._cut_at = 0.0

    def reconfigure(self, config: Config) -> None:
        self._witness.reconfigure(config)

    def add(self, result: Result, alarm_ids: Sequence[str | None] = (), frame: Frame | None = None) -> None:
        """`alarm_ids` has, for each of the result's events, the id of the alarm that it is a step or the end of."""
        self._t = t = result.t
        if t < self._due and not result.events:
            return
        span = self._follow(result)
        if t > self._ticked_at or self._due == -math.inf:
            self._witness.sample(result, frame)
        self._ticked_at, self._due = t, t + TICK_S
        for event, alarm_id in zip(result.events, alarm_ids, strict=True):
            _count(span, event, alarm_id)
            if alarm_id:
                self._follow_alarm(event, alarm_id, result, frame)
        if self._witness.case and t >= self._witness.case.closes_at:
            self._close_case()
        if span.alerts:  # the card is being written for them anyway
            self.flush()

    def flush(self) -> None:
        """Hand over the span so far."""
        self._cut(None)

    def close(self) -> None:
        self._close_case()
        self._cut("stop")

    def _follow(self, result: Result) -> Span:
        """Bring the span up to this result, and return the one that the result belongs to."""
        t, face, status = result.t, result.face, result.status
        if self._span is None:
            self._span = Span(t=round(t, 3))
            self._ticked_at = self._since = self._figures_at = t
            self._cut_at = t + self._span_s
        if t - self._ticked_at > BREAK_S:
            self._enter(self._span, IN_A_BREAK, self._ticked_at)
            self._figures_at = t
        if (state := state_of(status)) != self._state:
            self._enter(self._span, state, t)
        if (seconds := t - self._figures_at) >= FIGURES_S:
            self._figures_at = t
            self._span.speed_kmh.add(result.vehicle.speed_kmh, seconds)
            if status.level != "unknown":
                self._span.perclos.add(status.perclos, seconds)
                self._span.blinks_per_minute.add(status.blinks_per_minute, seconds)
        if face and face.person != self._person:
            if self._person is not None:
                self._cut("person")
                self._cut_at = t + self._span_s
            self._person = face.person
        if t >= self._cut_at:
            self._cut_at += self._span_s * (1 + (t - self._cut_at) // self._span_s)
            self._cut(None)
        return self._span

    def _enter(self, span: Span, state: tuple[State, str], t: float) -> None:
        if seconds := round(round(t, 3) - round(self._since, 3), 3):
            span.stretches.append(Stretch(seconds, *self._state))
        self._state, self._since = state, t

    def _cut(self, ended_by: Literal["person", "stop"] | None) -> None:
        if span := self._span:
            self._enter(span, self._state, self._t)
            self._span = Span(t=round(self._t, 3))
            span.duration_s, span.ended_by = round(self._span.t - span.t, 3), ended_by
            for figure in (span.perclos, span.blinks_per_minute, span.blink_s, span.speed_kmh):
                figure.shorten()
            self._keeper.keep(self._dated(span))

    def _follow_alarm(self, event: Event, alarm_id: str, result: Result, frame: Frame | None) -> None:
        if event.kind.step and alarm_id != self._alarm_id:
            self._close_case()
            self._alarm_id = alarm_id
            self._witness.open(alarm_id, event)
        case = self._witness.case
        if case and case.alarm_id == alarm_id:
            self._witness.note(case, event, result, frame)
            self._keeper.keep_draft(self._dated(self._witness.testify(case)))

    def _close_case(self) -> None:
        case, self._witness.case = self._witness.case, None
        if case:
            self._keeper.keep(self._dated(self._witness.testify(case)))

    def _dated(self, entry: E) -> E:
        entry.time = round(self._unix_time(self._t) - (self._t - entry.t), 3)
        entry.clock_synced = clock_synced()
        return entry


def _count(span: Span, event: Event, alarm_id: str | None) -> None:
    span.counts[event.event_type] = span.counts.get(event.event_type, 0) + 1
    if event.kind.is_alert:
        span.alerts.append(event.payload() | ({"alarm_id": alarm_id} if alarm_id else {}))
    elif event.event_type == "blink":
        span.blink_s.add(event.duration_s)
