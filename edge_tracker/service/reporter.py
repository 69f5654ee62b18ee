"""Everything that follows an event: the broker or standard output, the buzzer, the journal, the history."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from edge_tracker.config.schema import Config
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.outputs.buzzer import Buzzer
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.commands import Command
from edge_tracker.outputs.mqtt.endpoint import Endpoint
from edge_tracker.outputs.mqtt.publisher import Publisher
from edge_tracker.records import payloads
from edge_tracker.records.archive import Archive
from edge_tracker.records.outbox import Outbox
from edge_tracker.records.payloads import Payload
from edge_tracker.records.recorder import Recorder
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Status
from edge_tracker.rules.saved import Saved
from edge_tracker.service.unfinished import Unfinished

GOODBYE_S = 0.8
LAST_WRITE_S = 0.5
DRAIN_S = 5.0  # that the broker may take over each alert
DRAIN_POLL_S = 0.02
DISK_FULL = "the disk is full: only alerts are still stored, in the room that was reserved for them"

log = logging.getLogger(__name__)


def endpoint_of(config: Config) -> Endpoint | None:
    return Endpoint(config) if config.mqtt.host else None


class Reporter:
    """Called by the frame loop alone. The callbacks are called from other threads."""

    def __init__(
        self,
        config: Config,
        on_command: Callable[[Command], None],
        on_press: Callable[[], None],
        on_vehicle: Callable[[bytes], None],
    ) -> None:
        endpoint = endpoint_of(config)
        self._config, self._on_press = config, on_press
        self.outbox = Outbox(str(config.state_dir), config.mqtt.outbox_limit)
        self.publisher = Publisher(self.outbox, endpoint, on_command, on_vehicle)
        self.unfinished = Unfinished(self.outbox, Path(str(config.state_dir)))
        self.alarm_id = self.unfinished.alarm_id
        self.buzzer = Buzzer(config.buzzer, on_press)
        self.archive = Archive(config, self.outbox, self.publisher.wake)
        self.recorder = Recorder(config, self.archive, known_alarm=self.alarm_id)

    def events(self, events: list[Event]) -> list[str | None]:
        """Report them, and return the id of the alarm that each belongs to, if any."""
        alarm_ids = []
        for event in events:
            alarm_id, self.alarm_id = payloads.alarm_of(event, self.alarm_id)
            self.event(event, alarm_id)
            alarm_ids.append(alarm_id)
        return alarm_ids

    def event(self, event: Event, alarm_id: str | None = None) -> threading.Event | None:
        """Report it. For an alert to a broker, returns a flag that is set when the broker has accepted it."""
        seq, receipt = self.outbox.next_seq(), None
        payload = self._stamped(payloads.event_fields(event, seq, alarm_id))
        if event.kind.is_alert:
            if self.publisher.endpoint:
                receipt = self.outbox.add(seq, payload)
                self.publisher.hurry()
            self.buzzer.hear(event.event_type)
            _log_alert(event, payload)
        else:
            self.publisher.send(topics.EVENT, msgspec.json.encode(payload))
        if not self.publisher.endpoint:
            print(msgspec.json.encode(payload).decode(), flush=True)
        return receipt

    def keep(self, saved: Saved) -> None:
        """Write what is unfinished, in one transaction with the alerts that were just reported."""
        self.unfinished.keep(saved, self.alarm_id)
        self.outbox.save()

    def state(self, status: Status) -> None:
        if self.publisher.endpoint:
            self.publisher.set_state(msgspec.json.encode(self._stamped(payloads.state_fields(status, self.alarm_id))))

    def send(self, topic: topics.Topic, fields: Payload) -> None:
        self.publisher.send(topic, msgspec.json.encode(self._stamped(fields)))

    def faults(self) -> dict[str, str]:
        found = {
            "broker": self.publisher.fault,
            "subscribers": self.publisher.unheard,
            "outbox": self.outbox.fault or (DISK_FULL if self.outbox.disk_full else None),
            "history": self.archive.history.fault,
            "buzzer": self.buzzer.fault,
        }
        return {part: fault for part, fault in found.items() if fault}

    def reconfigure(self, config: Config, endpoint: Endpoint | None, alarm: str | None) -> None:
        self._config = config
        self.outbox.alerts.limit = config.mqtt.outbox_limit
        self.publisher.switch(endpoint)
        self.archive.reconfigure(config)
        self.recorder.reconfigure(config)
        if config.buzzer != self.buzzer.settings or self.buzzer.fault:
            self.buzzer.close()
            self.buzzer = Buzzer(config.buzzer, self._on_press)
            if alarm:
                self.buzzer.hear(alarm)

    def drain(self, give_up: Callable[[], bool]) -> None:
        """Wait for as long as the broker keeps accepting alerts."""
        if not self.publisher.endpoint:
            return
        waiting, deadline = len(self.outbox), time.monotonic() + DRAIN_S
        self.publisher.hurry()
        while waiting and not give_up() and time.monotonic() < deadline:
            time.sleep(DRAIN_POLL_S)
            if len(self.outbox) < waiting:
                waiting, deadline = len(self.outbox), time.monotonic() + DRAIN_S
        if waiting and self.outbox.fault:
            raise EdgeTrackerError(f"alerts were neither delivered nor stored ({waiting}): {self.outbox.fault}")
        if waiting:
            log.warning("alerts were not delivered (%d); they wait in the outbox for the next run", waiting)

    def close(self) -> None:
        self.buzzer.close()
        self.recorder.close()
        self.publisher.close(GOODBYE_S)
        self.outbox.close(LAST_WRITE_S)
        self.archive.close(LAST_WRITE_S)

    def _stamped(self, fields: Payload) -> Payload:
        return payloads.stamped(fields, self._config.device_id)


def _log_alert(event: Event, payload: Payload) -> None:
    why = event.reason or ", ".join(event.reasons or ())
    fields = {
        name.upper(): str(payload[name]) for name in ("event_type", "device", "seq", "alarm_id") if name in payload
    }
    log.warning("%s%s", event.event_type, f" ({why})" if why else "", extra=fields)
