"""Blinks: quick dips from wherever the lids were just before. Many never shut the eye."""

from edge_tracker.config.rules import Eyes
from edge_tracker.mesh.model import ORDINARY_LID
from edge_tracker.rules.blink_shape import Trace, shape_of
from edge_tracker.rules.events import Event
from edge_tracker.rules.findings import Findings
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.policy import Policy

# Readings are on the eye model's scale.
TRACKED_SHARE = 0.55
LEVEL_SMOOTHING_S = 0.25
DIP_BEGINS = 0.1  # this far under the level
LEAST_DROP = 0.2  # four times the noise of one eye
JITTER_SMOOTHING_S, FIRST_JITTER = 1.0, 0.02
STEADY_JITTER, STEADY_DEPTH = 0.016, 0.7  # in so steady a trace, this share of `eyes.blink_depth` is enough
LEAST_LEVEL = 0.3  # eyes that are already shut do not blink
LONGEST_CLOSING_S, RECENT_S = 0.4, 0.25
REOPENED = 0.85  # share of the drop to win back
PARTLY_REOPENED, STALLED_S = 0.3, 0.06  # or this share, and then no more: the gaze moved, or a second blink follows
SHORTEST_S = 0.08  # more than one stray frame at 30 fps
LONGEST_S = 1.1  # of a full blink. A partial one may last its share of that: a longer dip is a glance down
LONGEST_GAP_S = 0.35


class Blinks:
    """Reports the span from the last frame before the lids moved to the one in which they are back."""

    def __init__(self) -> None:
        self._level, self._jitter = 0.0, FIRST_JITTER
        self._last_t = float("-inf")
        self._start: float | None = None
        self._bottom = 0.0
        self._peak = self._peak_t = 0.0  # the highest reading since the bottom
        self._trace: Trace = []

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        if seen.face is None or seen.reading is None or (found.shut and found.shut.alarm):
            return
        # The eye model reads a half-lowered lid as nearly open, so the tracker's lid is blended in.
        reading = seen.reading + TRACKED_SHARE * (seen.face.eyelid / ORDINARY_LID - seen.reading)
        if blink := self._update(seen.t, reading, policy.eyes):
            found.moments.append(blink)

    def _update(self, t: float, reading: float, eyes: Eyes) -> Event | None:
        before, self._last_t = self._last_t, t
        dt = t - before
        if dt > LONGEST_GAP_S:
            self._rest(reading)
        elif self._start is not None:
            self._trace.append((t, reading))
            return self._follow(t, self._start, reading, eyes)
        elif reading < self._level - DIP_BEGINS and self._level > LEAST_LEVEL:
            self._start, self._bottom, self._peak, self._peak_t = before, reading, reading, t
            self._trace = [(before, self._level), (t, reading)]
        else:
            self._jitter += (abs(reading - self._level) - self._jitter) * dt / (JITTER_SMOOTHING_S + dt)
            self._level += (reading - self._level) * dt / (LEVEL_SMOOTHING_S + dt)
        return None

    def _follow(self, t: float, start: float, reading: float, eyes: Eyes) -> Event | None:
        drop = self._level - self._bottom
        depth = eyes.blink_depth * (STEADY_DEPTH if self._jitter < STEADY_JITTER else 1.0)
        deep = drop >= LEAST_DROP and drop >= depth * self._level
        if deep:
            if reading >= self._bottom + REOPENED * drop:
                return self._end(t, start, t, self._level)
            if (
                self._peak - self._bottom >= max(PARTLY_REOPENED * drop, LEAST_DROP)
                and reading <= self._peak
                and t - self._peak_t >= STALLED_S
            ):
                return self._end(t, start, self._peak_t, self._peak)
        elif reading >= self._level - DIP_BEGINS:
            self._rest((self._level + reading) / 2)
            return None

        if reading < self._bottom:
            self._bottom, self._peak, self._peak_t = reading, reading, t
        elif reading > self._peak:
            self._peak, self._peak_t = reading, t
        longest_s = LONGEST_S * (1 - self._bottom / self._level) if deep else 0.0
        if t - start > max(longest_s, LONGEST_CLOSING_S):
            self._give_up(t, reading)
        return None

    def _give_up(self, t: float, reading: float) -> None:
        """The lids have only settled lower. But a blink from there may be under way."""
        start, level = max((point for point in self._trace if t - point[0] <= RECENT_S), key=lambda point: point[1])
        if level - reading < LEAST_DROP or level < LEAST_LEVEL:
            self._rest(reading)
            return
        self._trace = [point for point in self._trace if point[0] >= start]
        self._start, self._level, self._bottom, self._peak, self._peak_t = start, level, reading, reading, t

    def _end(self, t: float, start: float, end: float, level: float) -> Event | None:
        self._rest(level)
        if end - start < SHORTEST_S:
            return None
        return Event("blink", t, start, end - start, **shape_of(self._trace, level)._asdict())

    def _rest(self, level: float) -> None:
        self._start, self._level = None, level
