"""Publishing a recording's events, while leaving a running daemon's session, state, outbox and buzzer alone."""

from itertools import count

import msgspec

from edge_tracker.config.schema import Config
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.probe import probe_broker, publish_once
from edge_tracker.records import payloads
from edge_tracker.records.outbox import clock_seq
from edge_tracker.rules.events import Event


class ReplayedEvents:
    """Each goes to the device's own topic as a live one would, marked `replay`. Any failure raises `BrokerError`."""

    def __init__(self, config: Config) -> None:
        probe_broker(config)
        self._config = config
        self._seq = count(clock_seq())
        self._alarm_id: str | None = None

    def publish(self, events: list[Event]) -> None:
        """Return once the broker has accepted them all."""
        for event in events:
            alarm_id, self._alarm_id = payloads.alarm_of(event, self._alarm_id)
            fields = payloads.event_fields(event, next(self._seq), alarm_id) | {"replay": True}
            # Routine events are confirmed too: a replay would otherwise outrun the network and lose them.
            topic = topics.ALERT if event.kind.is_alert else topics.EVENT._replace(qos=topics.ALERT.qos)
            publish_once(self._config, topic, msgspec.json.encode(payloads.stamped(fields, self._config.device_id)))
