"""SVG paths. Every chart is drawn in a box of WIDTH by HEIGHT, which the page stretches to fit."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from edge_tracker.records.entries import STATES, Average, Evidence, Span
from edge_tracker.views.palette import FULL_SCALE

WIDTH, HEIGHT = 1000, 100
COLUMNS = 500  # of the timeline
LEAST_PERCLOS, PERCLOS_STEP = 0.2, 0.1  # for the top of a chart
SPEED_STEP_KMH = 20
ANGLE_STEP_DEG = 20


class Axis(NamedTuple):
    start: float
    end: float

    def share(self, value: float) -> float:
        return min(max((value - self.start) / (self.end - self.start or 1), 0.0), 1.0)


class Area(NamedTuple):
    path: str
    top: float


def bands(spans: Sequence[Span], axis: Axis) -> dict[str, str]:
    """For each state, the shape of its share of each column's time. Where nothing was recorded there is none."""
    seconds = np.zeros((len(STATES), COLUMNS))
    column_s = (axis.end - axis.start) / COLUMNS or 1.0
    row = {state: number for number, state in enumerate(STATES)}
    for span in spans:
        left = (span.time - axis.start) / column_s
        for stretch in span.stretches:
            right = left + stretch.seconds / column_s
            for column in range(int(left), min(int(right) + 1, COLUMNS)):
                seconds[row[stretch.state], column] += min(right, column + 1) - max(left, column)
            left = right
    tops = np.cumsum(seconds / np.maximum(seconds.sum(axis=0), 1), axis=0)
    # Each is drawn from the floor, over those that are stacked above it, so that no seam shows.
    return {state: _steps(tops[row[state]]) for state in reversed(STATES) if seconds[row[state]].any()}


def perclos(spans: Sequence[Span], axis: Axis) -> Area | None:
    return _area([(span, span.perclos) for span in spans], axis, LEAST_PERCLOS, PERCLOS_STEP, highest=True)


def speed(spans: Sequence[Span], axis: Axis) -> Area | None:
    return _area([(span, span.speed_kmh) for span in spans], axis, SPEED_STEP_KMH, SPEED_STEP_KMH, highest=False)


def _area(readings: list[tuple[Span, Average]], axis: Axis, least: float, step: float, highest: bool) -> Area | None:
    columns = [Average() for _ in range(COLUMNS)]
    for span, reading in readings:
        if reading.weight:
            first, last = (int(axis.share(time) * COLUMNS) for time in (span.time, span.time + span.duration_s))
            for column in columns[first : last + 1]:
                column.merge(reading)
    if not any(column.weight for column in columns):
        return None
    values = [column.highest if highest else column.mean or 0.0 for column in columns]
    top = max(math.ceil(max(values) / step) * step, least)
    return Area(_steps(value / top for value in values), top)


def _steps(shares: Iterable[float]) -> str:
    path, level = [f"M0 {HEIGHT}"], float(HEIGHT)
    for column, share in enumerate(shares):
        if (y := round(HEIGHT * (1 - float(share)), 1)) != level:
            path.append(f"H{column * WIDTH // COLUMNS}V{y:g}")
            level = y
    return "".join(path) + f"H{WIDTH}V{HEIGHT}Z"


class AlarmPlot:
    def __init__(self, evidence: Evidence) -> None:
        self.axis = Axis(evidence.t[0], evidence.t[-1])
        self._xs = [round(WIDTH * self.axis.share(t)) for t in evidence.t]
        eyes = Axis(FULL_SCALE, 0)
        self.openness = self._line(evidence.openness, eyes)
        self.open_share, self.shut_share = eyes.share(1), eyes.share(evidence.limits["closed_threshold"])
        angles = {name: getattr(evidence, name) for name in ("gaze_yaw", "gaze_pitch", "yaw", "pitch")}
        widest = max((abs(angle) for series in angles.values() for angle in series if angle), default=1)
        self.degrees = math.ceil(widest / ANGLE_STEP_DEG) * ANGLE_STEP_DEG
        lines = {name: self._line(series, Axis(-self.degrees, self.degrees)) for name, series in angles.items()}
        self.angles = {name: line for name, line in lines.items() if line}

    def _line(self, values: Sequence[float | None], axis: Axis) -> str:
        """Broken wherever there is no value."""
        path, command, scale = [], "M", HEIGHT / (axis.end - axis.start)
        for x, value in zip(self._xs, values, strict=False):
            if value is None:
                command = "M"
            else:
                path.append(f"{command}{x} {max((value - axis.start) * scale, 0):.0f}")
                command = "L"
        return "".join(path)
