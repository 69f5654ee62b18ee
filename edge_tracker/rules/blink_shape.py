"""The shape of one blink, from the lids' readings during it."""

from itertools import pairwise
from typing import NamedTuple

Trace = list[tuple[float, float]]  # seconds, and the reading


class Mark(NamedTuple):
    """A place on the way from the bottom to open, as a share of it."""

    read: float
    true: float  # where the lids are when they read so


# The lids' speed between two marks gives the time for the whole way, which the readings' flat ends could not.
# Lids that part change little at first, so the eye model is asked late, and the reading lags.
CLOSING = Mark(0.2, 0.25), Mark(0.8, 0.8)
REOPENING = Mark(0.05, 0.15), Mark(0.8, 0.76)


class Shape(NamedTuple):
    """Speeds are in this person's openings a second."""

    amplitude: float  # the share of their opening that the lids lost
    closing_s: float
    closed_s: float
    reopening_s: float
    peak_closing_speed: float
    peak_reopening_speed: float


def _fall(trace: Trace, top: float, bottom: float, low: Mark, high: Mark) -> tuple[float, float]:
    """How long the lids took to fall from the top to the bottom, and when they got there."""

    def crossing(share: float) -> float:
        level = bottom + share * (top - bottom)
        return next(
            (t + (then - t) * (a - level) / (a - b) for (t, a), (then, b) in pairwise(trace) if a > level >= b),
            trace[0][0],
        )

    low_t = crossing(low.read)
    whole_s = (low_t - crossing(high.read)) / (high.true - low.true)
    return abs(whole_s), low_t + low.true * whole_s


def shape_of(trace: Trace, reopened: float) -> Shape:
    """The trace begins at the open level, and ends on its way to `reopened`. A reopening is a fall, backwards."""
    level, bottom = trace[0][1], min(reading for _, reading in trace)
    closing_s, shut_t = _fall(trace, level, bottom, *CLOSING)
    reopening_s, parted_t = _fall(trace[::-1], reopened, bottom, *REOPENING)
    speeds = [(b - a) / (then - t) / level for (t, a), (then, b) in pairwise(trace) if then > t]
    return Shape(1 - bottom / level, closing_s, max(parted_t - shut_t, 0.0), reopening_s, -min(speeds), max(speeds))
