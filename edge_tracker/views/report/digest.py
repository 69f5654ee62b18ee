"""History, sorted into what the page tells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from edge_tracker.records.entries import Alarm, EventFields, Span
from edge_tracker.records.summary import Summary
from edge_tracker.rules.kinds import KINDS

MOST_PLOTS = 1000  # past this, the least severe alarms are listed without theirs
NEW_STINT_S = 1800.0  # switched off for this long
CONTINUOUS_S = 2.0


class Moment(NamedTuple):
    time: float
    event: EventFields


@dataclass
class Incident:
    """An alarm, from whichever entries mention it."""

    moments: dict[str, Moment] = field(default_factory=dict)  # its steps and its end, by type
    record: Alarm | None = None

    @property
    def first(self) -> Moment:
        return min(self.moments.values(), key=lambda moment: (moment.time, -_step(moment.event)))

    @property
    def worst(self) -> EventFields:
        return max((moment.event for moment in self.moments.values()), key=_step)

    @property
    def end(self) -> Moment | None:
        return next((moment for moment in self.moments.values() if not _step(moment.event)), None)


@dataclass
class Stint:
    """One person's time in the seat, as far as the device can tell."""

    summary: Summary = field(default_factory=Summary)
    alarms: int = 0


@dataclass
class Blindness:
    """An unbroken time in which the person was not watched, and should have been."""

    time: float
    seconds: float = 0.0
    reasons: dict[str, float] = field(default_factory=dict)


class Digest:
    def __init__(self, entries: Iterable[Span | Alarm]) -> None:
        self.spans: list[Span] = []
        self.total = Summary()
        self.stints: list[Stint] = []
        self.blindnesses: list[Blindness] = []
        self.warnings: list[Moment] = []
        self._incidents: dict[str, Incident] = {}
        self._plotted: list[Incident] = []
        for entry in entries:
            if isinstance(entry, Span):
                self._add_span(entry)
            else:
                self._add_alarm(entry)
        self._limit_plots()
        # An end whose alarm began before the period is no alarm of this period.
        begun = (incident for incident in self._incidents.values() if incident.moments and _step(incident.worst))
        self.incidents = sorted(begun, key=lambda incident: incident.first.time)
        times = [incident.first.time for incident in self.incidents]
        self.start = min([span.time for span in self.spans] + times, default=0.0)
        self.end = max([span.time + span.duration_s for span in self.spans] + times, default=0.0)

    def _add_span(self, span: Span) -> None:
        last = self.spans[-1] if self.spans else None
        if last is None or last.ended_by == "person" or abs(span.time - last.time - last.duration_s) > NEW_STINT_S:
            self.stints.append(Stint())
        self.spans.append(span)
        self.total.add(span)
        self.stints[-1].summary.add(span)
        time = span.time
        for stretch in span.stretches:
            if stretch.state == "unknown":
                self._add_blindness(time, stretch.seconds, stretch.reason)
            time += stretch.seconds
        for event in span.alerts:
            self._add_event(Moment(span.time + event["t"] - span.t, event), event.get("alarm_id"))

    def _add_blindness(self, time: float, seconds: float, reason: str) -> None:
        last = self.blindnesses[-1] if self.blindnesses else None
        if last is None or abs(time - last.time - last.seconds) > CONTINUOUS_S:
            self.blindnesses.append(last := Blindness(time))
        last.seconds += seconds
        last.reasons[reason] = last.reasons.get(reason, 0.0) + seconds

    def _add_alarm(self, alarm: Alarm) -> None:
        alarm_id = alarm.evidence.alarm_id
        for event in alarm.evidence.events:
            self._add_event(Moment(alarm.time + event["t"] - alarm.t, event), alarm_id)
        incident = self._incidents.get(alarm_id)
        if incident and incident.record is None:  # a second one is the draft of the first, after a crash
            incident.record = alarm
            self._plotted.append(incident)
            if len(self._plotted) > 2 * MOST_PLOTS:
                self._limit_plots()

    def _add_event(self, moment: Moment, alarm_id: str | None) -> None:
        event_type = moment.event["event_type"]
        kind = KINDS.get(event_type)
        if alarm_id:
            if alarm_id not in self._incidents and self.stints and _step(moment.event):
                self.stints[-1].alarms += 1
            self._incidents.setdefault(alarm_id, Incident()).moments.setdefault(event_type, moment)
        elif kind and kind.tone == "warning" and kind.end:
            self.warnings.append(moment)

    def _limit_plots(self) -> None:
        self._plotted.sort(key=lambda incident: (_step(incident.worst), incident.first.time), reverse=True)
        for incident in self._plotted[MOST_PLOTS:]:
            incident.record = None
        del self._plotted[MOST_PLOTS:]


def _step(event: EventFields) -> int:
    kind = KINDS.get(event["event_type"])
    return kind.step if kind else 0
