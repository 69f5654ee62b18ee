"""Speed from the `vehicle` topic."""

import msgspec

from edge_tracker.config import vehicle
from edge_tracker.vehicle.source import Latest

LONGEST_BYTES = 16 * 1024
EXAMPLE = '{"speed_kmh": 63, "reverse": false}'


class Message(msgspec.Struct):
    """Other fields are ignored, so a telematics unit may send its own."""

    speed_kmh: float | None
    reverse: bool | None = False
    lat: float | None = None
    lon: float | None = None


class TopicSpeed(Latest):
    """The broker's connection is the daemon's, which hands over each message that was not retained."""

    def __init__(self, settings: vehicle.Vehicle) -> None:
        super().__init__(settings.stale_s, "nothing comes on the `vehicle` topic; retained messages are ignored")
        self._decode = msgspec.json.Decoder(Message, strict=False).decode  # templates often quote their numbers

    def receive(self, payload: bytes) -> None:
        try:
            message = self._decode(payload[:LONGEST_BYTES])
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            self._fail(f"the `vehicle` topic takes JSON such as {EXAMPLE}: {error}")
            return
        if message.speed_kmh is None:
            self._fail("the sender on the `vehicle` topic does not know the speed")
        else:
            self._take(message.speed_kmh, bool(message.reverse), message.lat, message.lon)
