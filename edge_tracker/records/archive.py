"""Where the daemon's spans and alarms go: into the history, and through the outbox as `summary` and `evidence`."""

from collections.abc import Callable

import msgspec

from edge_tracker.config.fleet import config_hash
from edge_tracker.config.schema import Config
from edge_tracker.records import payloads
from edge_tracker.records.clock import utc_text
from edge_tracker.records.entries import Alarm, Span
from edge_tracker.records.history import History
from edge_tracker.records.outbox import Outbox
from edge_tracker.records.queue import Queue
from edge_tracker.records.summary import Ending, Summary

SUMMARY_S = 899.0  # 15 minutes, less what a span may be short by
SUMMARY_NOTE, EVIDENCE_NOTE = "summary", "evidence"


class Archive:
    """What is unfinished is kept in the outbox's notes, and the next run finishes it. `on_waiting` tells the sender."""

    def __init__(self, config: Config, outbox: Outbox, on_waiting: Callable[[], None]) -> None:
        self._config, self._outbox, self._on_waiting = config, outbox, on_waiting
        self.history = History(str(config.state_dir), config.history)
        self._summary = Summary()
        self._previous_end = 0.0
        if alarm := outbox.note(EVIDENCE_NOTE, Alarm):
            self.history.add(alarm)
            self._send_evidence(alarm)
        if summary := outbox.note(SUMMARY_NOTE, Summary):
            self._send_summary(summary, "crash")

    def reconfigure(self, config: Config) -> None:
        self._config = config
        self.history.reconfigure(config.history)

    def keep(self, entry: Span | Alarm) -> None:
        self.history.add(entry)
        if isinstance(entry, Alarm):
            self._send_evidence(entry)
            return
        self._summary.add(entry)
        if entry.ended_by or self._summary.duration_s >= SUMMARY_S:
            summary, self._summary = self._summary, Summary()
            self._send_summary(summary, entry.ended_by or "interval")
        elif self._config.mqtt.host and self._config.mqtt.summaries:
            self._outbox.set_note(SUMMARY_NOTE, self._summary)

    def keep_draft(self, alarm: Alarm) -> None:
        if self._config.history.keep_days or (self._config.mqtt.host and self._config.mqtt.evidence):
            self._outbox.set_note(EVIDENCE_NOTE, msgspec.structs.replace(alarm, pictures=[]))

    def close(self, timeout: float) -> None:
        self.history.close(timeout)

    def _send_evidence(self, alarm: Alarm) -> None:
        fields: payloads.Payload = {"id": alarm.evidence.alarm_id, "alarm_time": utc_text(alarm.time)}
        fields |= msgspec.structs.asdict(alarm.evidence)
        self._send(self._outbox.evidence, EVIDENCE_NOTE, fields, alarm.clock_synced, self._config.mqtt.evidence)

    def _send_summary(self, summary: Summary, ended_by: Ending) -> None:
        fields = summary.fields(ended_by, self._previous_end)
        self._previous_end = summary.end
        wanted = self._config.mqtt.summaries and bool(summary.duration_s or summary.events)
        self._send(self._outbox.summaries, SUMMARY_NOTE, fields, summary.clock_synced, wanted)

    def _send(self, queue: Queue, note: str, fields: payloads.Payload, clock_synced: bool, wanted: bool) -> None:
        if wanted and self._config.mqtt.host:
            payload = payloads.stamped({**fields, "config_hash": config_hash(self._config)}, self._config.device_id)
            self._outbox.finish(note, queue, payload | {"clock_synced": clock_synced})
            self._on_waiting()
        else:
            self._outbox.set_note(note, None)
