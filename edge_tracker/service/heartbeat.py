"""What the daemon says unasked: state, health, telemetry, and to systemd that it is alive."""

from collections.abc import Callable

from edge_tracker import __version__
from edge_tracker.config.fleet import config_hash
from edge_tracker.outputs.mqtt import topics
from edge_tracker.records import payloads
from edge_tracker.records.payloads import Payload
from edge_tracker.rules.result import Result
from edge_tracker.service.feed import Feed
from edge_tracker.service.health import Load, temperature_c, undervoltage
from edge_tracker.service.reporter import Reporter
from edge_tracker.service.systemd import Notifier
from edge_tracker.service.timer import Timer
from edge_tracker.watcher import Watcher

PULSE_S = 1.0


class Heartbeat:
    """Driven by the frame loop and by nothing else, so that a loop that hangs falls silent."""

    def __init__(
        self,
        feed: Feed,
        watcher: Watcher,
        reporter: Reporter,
        notifier: Notifier,
        faults: Callable[[], dict[str, str]],
        now: float,
    ) -> None:
        self._faults = faults
        self._feed, self._watcher, self._reporter, self._notifier = feed, watcher, reporter, notifier
        self._load = Load(now)
        self._pulse, self._state, self._health, self._telemetry = Timer(now + PULSE_S), Timer(), Timer(), Timer()

    def beat(self, now: float, result: Result) -> float:
        """Say what has changed or fallen due, and return when something next will."""
        reporter, status, mqtt = self._reporter, result.status, self._watcher.config.mqtt
        if self._state.fires(now, mqtt.state_interval_s, (status.level, status.reasons, reporter.alarm_id)):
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
            reporter.send(topics.TELEMETRY, payloads.telemetry_fields(result))
        return min(due, self._telemetry.due)

    def health(self) -> Payload:
        source, reporter = self._feed.source, self._reporter
        return {
            **self._load.figures(),
            "dropped_frames": source.dropped,
            "temperature_c": temperature_c(),
            "undervoltage": undervoltage(),
            "camera": source.name,
            "detector": self._watcher.tracker.detector_name,
            "connected": reporter.publisher.connected,
            "outbox_depth": len(reporter.outbox),
            "outbox_dropped": reporter.outbox.alerts.dropped,
            "outbox_unheard": reporter.outbox.alerts.unheard,
            "faults": self._faults(),
            "config_hash": config_hash(self._watcher.config),
            "version": __version__,
        }
