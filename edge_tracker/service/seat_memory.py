"""Keeping the learned seat across restarts, so that a passenger is not taken for the driver at each boot."""

import math

import msgspec

from edge_tracker.cameras.playback import Playback
from edge_tracker.cameras.source import LiveSource
from edge_tracker.config.schema import Config
from edge_tracker.records.outbox import Outbox
from edge_tracker.service.timer import Timer
from edge_tracker.tracking.seat import Place, Seat

NOTE = "seat"
REFRESH_S = 600.0


class View(msgspec.Struct, frozen=True):
    """What must stay the same for a place in the picture to mean the same place in the cab."""

    camera: str
    rotate: int
    region: tuple[float, ...]


class Remembered(msgspec.Struct, frozen=True):
    view: View
    places: list[Place]


class SeatMemory:
    """A recording or the simulator neither gets the stored seat nor replaces it."""

    def __init__(self, seat: Seat, outbox: Outbox) -> None:
        self._seat, self._outbox = seat, outbox
        self._view: View | None = None
        self._stored: Place | None = None
        self._refresh = Timer()

    def look_through(self, source: LiveSource, config: Config) -> None:
        """Call at the start, and after each reload."""
        view = None if isinstance(source, Playback) else View(source.name, config.camera.rotate, config.face.region)
        if view != self._view:
            self._view, remembered = view, self._outbox.note(NOTE, Remembered)
            self._seat.forget()
            if remembered and remembered.view == view:
                self._seat.places = remembered.places
            self._stored = self._learned()

    def attend(self, now: float) -> None:
        if self._refresh.fires(now, REFRESH_S) or _differ(self._learned(), self._stored):
            self.store()

    def store(self) -> None:
        if self._view and (self._seat.learned or self._stored):
            self._stored = self._learned()
            self._outbox.set_note(NOTE, Remembered(self._view, self._seat.places))

    def _learned(self) -> Place | None:
        return self._seat.places[0] if self._seat.learned else None


def _differ(one: Place | None, other: Place | None) -> bool:
    if one is None or other is None:
        return one is not other
    return math.hypot(one.x - other.x, one.y - other.y) > other.size
