"""Spans, added up."""

from typing import Literal

import msgspec

from edge_tracker.records.clock import utc_text
from edge_tracker.records.entries import STATES, Average, Span
from edge_tracker.records.payloads import Payload, new_id

S_PER_HOUR = 3600
Ending = Literal["interval", "person", "stop", "crash"]


class Summary(msgspec.Struct):
    id: str = msgspec.field(default_factory=new_id)
    start: float = 0.0  # Unix time
    end: float = 0.0
    clock_synced: bool = False
    duration_s: float = 0.0
    seconds: dict[str, float] = {}  # by state
    unknown_reasons: dict[str, float] = {}
    events: dict[str, int] = {}
    perclos: Average = msgspec.field(default_factory=Average)
    blinks_per_minute: Average = msgspec.field(default_factory=Average)
    blink_s: Average = msgspec.field(default_factory=Average)
    speed_kmh: Average = msgspec.field(default_factory=Average)

    @property
    def distance_km(self) -> float | None:
        return self.speed_kmh.total / S_PER_HOUR if self.speed_kmh.weight else None

    def add(self, span: Span) -> None:
        if not self.duration_s:
            self.start = span.time
        self.end, self.clock_synced = span.time + span.duration_s, span.clock_synced
        self.duration_s += span.duration_s
        for stretch in span.stretches:
            self.seconds[stretch.state] = self.seconds.get(stretch.state, 0.0) + stretch.seconds
            if stretch.reason:
                self.unknown_reasons[stretch.reason] = self.unknown_reasons.get(stretch.reason, 0.0) + stretch.seconds
        for event_type, count in span.counts.items():
            self.events[event_type] = self.events.get(event_type, 0) + count
        self.perclos.merge(span.perclos)
        self.blinks_per_minute.merge(span.blinks_per_minute)
        self.blink_s.merge(span.blink_s)
        self.speed_kmh.merge(span.speed_kmh)

    def fields(self, ended_by: Ending, previous_end: float) -> Payload:
        """What the `summary` topic says. The start is counted back from the end, since the clock may have been set."""
        start = min(max(self.end - self.duration_s, previous_end), self.end)
        return {
            "id": self.id,
            "start": utc_text(start),
            "end": utc_text(self.end),
            "duration_s": self.duration_s,
            "ended_by": ended_by,
            **{f"{state}_s": self.seconds.get(state, 0.0) for state in STATES},
            "unknown_reasons": {reason: round(seconds, 3) for reason, seconds in self.unknown_reasons.items()},
            "events": self.events,
            "perclos_mean": self.perclos.mean,
            "perclos_max": self.perclos.highest if self.perclos.weight else None,
            "blinks_per_minute": self.blinks_per_minute.mean,
            "blink_duration_s": self.blink_s.mean,
            "distance_km": self.distance_km,
        }
