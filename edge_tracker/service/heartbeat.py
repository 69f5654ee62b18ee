"""What the daemon says unasked: state, health, telemetry, and to systemd that it is alive."""

from edge_tracker import __version__
from edge_tracker.config.outputs import Mqtt
from edge_tracker.outputs.mqtt import topics
from edge_tracker.records import payloads
from edge_tracker.records.payloads import Payload
from edge_tracker.rules.result import Status
from edge_tracker.service.feed import Feed
from edge_tracker.service.health import Load, temperature_c, undervoltage
from edge_tracker.service.pipeline import Pipeline
from edge_tracker.service.reporter import Reporter
from edge_tracker.service.systemd import Notifier
from edge_tracker.service.timer import Timer

PULSE_S = 1.0


class Heartbeat:
    """Driven by the frame loop and by nothing else, so that a loop that hangs falls silent."""

    def __init__(self, feed: Feed, pipeline: Pipeline, reporter: Reporter, notifier: Notifier, now: float) -> None:
        self.config_fault: str | None = None
        self._feed, self._pipeline, self._reporter, self._notifier = feed, pipeline, reporter, notifier
        self._load = Load(now)
        self._pulse, self._state, self._health, self._telemetry = Timer(now + PULSE_S), Timer(), Timer(), Timer()

    def beat(self, now: float, t: float, status: Status, mqtt: Mqtt) -> float:
        """Say what has changed or fallen due, and return when something next will."""
        reporter = self._reporter
        if self._state.fires(now, mqtt.state_interval_s, (status.level, status.reasons, reporter.alarm.id)):
            reporter.state(status)
        if self._pulse.fires(now, PULSE_S):
            self._load.sample(now, self._feed.frames)
            faults = self._faults()
            if self._health.fires(now, mqtt.health_interval_s, (faults, reporter.publisher.connection_number)):
                reporter.send(topics.HEALTH, self.health())
            reasons = f" ({', '.join(status.reasons)})" if status.reasons else ""
            self._notifier.progress("; ".join([status.level + reasons, *faults.values()]))
        due = min(self._pulse.due, self._state.due)
        if not mqtt.telemetry_hz:
            return due
        if self._telemetry.fires(now, 1 / mqtt.telemetry_hz):
            reporter.send(topics.TELEMETRY, payloads.telemetry_fields(t, self._pipeline.face, status.openness))
        return min(due, self._telemetry.due)

    def health(self) -> Payload:
        source, reporter = self._feed.source, self._reporter
        return {
            **self._load.figures(),
            "dropped_frames": source.dropped,
            "temperature_c": temperature_c(),
            "undervoltage": undervoltage(),
            "camera": source.name,
            "detector": self._pipeline.tracker.detector_name,
            "connected": reporter.publisher.connected,
            "outbox_depth": len(reporter.outbox),
            "outbox_dropped": reporter.outbox.dropped,
            "faults": self._faults(),
            "version": __version__,
        }

    def _faults(self) -> dict[str, str]:
        return self._reporter.faults() | ({"config": self.config_fault} if self.config_fault else {})
