"""Yawns: a mouth held wider than speech opens it."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event
from edge_tracker.tracking.face_state import FaceState

# Shares of `alerts.yawn_opening`.
PARTED = 0.6  # the span runs while the mouth is wider than this
BEYOND_SPEECH = 0.8
UNLIKE, LIKE = 0.7, 2.5  # the gap counts for less in a face that laughs or sings, and for more in one that yawns
MOUTH_VISIBLE = 0.5
CLOSED_S = 0.3  # of a closed mouth ends the span
LONGEST_HIDDEN_S = 4.0
LONGEST_S = 12.0  # a mouth that is open for longer just hangs open
AFTERMATH_S = 1.0  # the eyes often open after the mouth has closed


class Yawns:
    """A mouth that goes behind a hand while it is opening wide is taken to stay wide, for a while."""

    def __init__(self) -> None:
        self.under_way = False  # shut eyes may be part of a yawn
        self._start: float | None = None
        self._wide_s = 0.0
        self._opening = 0.0  # when last seen, as a share of a yawn's
        self._seen_t = self._parted_t = 0.0
        self._under_way_until = float("-inf")

    def update(self, t: float, dt: float, face: FaceState | None, alerts: Alerts) -> Event | None:
        if face is not None and face.mouth_visible > MOUTH_VISIBLE:
            self._opening, self._seen_t = face.mouth_open * (UNLIKE + LIKE * face.yawning) / alerts.yawn_opening, t
            wide = self._opening >= 1
        else:
            if t - self._seen_t > LONGEST_HIDDEN_S:
                self._opening = 0.0
            wide = face is not None and self._opening >= BEYOND_SPEECH

        event = None
        if self._opening >= PARTED:
            if self._start is None:
                self._start, self._wide_s = t - dt, 0.0
            self._parted_t = t
            self._wide_s += dt * wide
            if (self._opening >= BEYOND_SPEECH or self._wide_s >= alerts.yawn_s) and t - self._start < LONGEST_S:
                self._under_way_until = t + AFTERMATH_S
        elif self._start is not None and t - self._parted_t >= CLOSED_S:
            duration_s = self._parted_t - self._start
            if self._wide_s >= alerts.yawn_s and duration_s < LONGEST_S and alerts.yawns_enabled:
                event = Event("yawn", t, self._start, duration_s)
            self._start = None
        self.under_way = t < self._under_way_until
        return event
