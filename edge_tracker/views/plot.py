"""A recording's events and readings over time, against the thresholds in force."""

from array import array
from collections import defaultdict
from math import nan
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from edge_tracker.config.schema import Config
from edge_tracker.mesh.model import Floats
from edge_tracker.rules.result import Result
from edge_tracker.rules.usual_pose import UsualPose
from edge_tracker.views import palette

SERIES = ("t", "openness", "perclos", "mouth", "yaw", "pitch", "roll", "usual_yaw", "usual_pitch")
NO_FACE = (nan,) * 4
WIDTH, DPI = 14, 100  # inches
LANE, PANELS = 0.26, (2.8, 1.2, 1.3, 2.0)  # inches high: an event's row, and the four graphs
LEFT, RIGHT, TOP, BOTTOM, GAP = 2.1, 2.75, 0.45, 0.55, 0.12  # inches of margin; a share of a graph between two
COLUMNS = WIDTH * DPI  # a longer series is drawn as each column's lowest and highest value, so no blink is lost
TIME_UNITS = ((3 * 3600, 3600, "hours"), (600, 60, "minutes"), (0, 1, "seconds"))  # from this length: divisor, name
HEADROOM, FOOTROOM = 1.15, 0.03  # so that no line lies on a graph's edge
SIDE_MARGIN = 0.005  # of the whole time, so that the first frame's events are not under the axis
PURPLE = "#8e4ec6"


class Plot:
    """Gathers each frame, and draws the PNG when closed."""

    def __init__(self, path: Path, title: str, config: Config) -> None:
        self._path, self._title, self._config = path, title, config
        self._samples = array("f")
        self._levels: list[tuple[float, str]] = []
        self._events: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def add(self, result: Result, usual: UsualPose) -> None:
        """Take one frame."""
        t, face, status, events, _ = result
        head = NO_FACE if face is None else (face.mouth_open, face.yaw, face.pitch, face.roll)
        openness = nan if status.openness is None else status.openness
        perclos = nan if status.perclos is None else status.perclos
        self._samples.extend((t, openness, perclos, *head, usual.yaw, usual.pitch))
        if not self._levels or self._levels[-1][1] != status.level:
            self._levels.append((t, status.level))
        for event in events:
            # An alert is drawn when it was raised; the level's row shows how long its cause lasted.
            start = event.t if event.kind.is_alert or event.start is None else event.start
            self._events[event.event_type].append((start, 0 if event.kind.is_alert else event.duration_s or 0))

    def close(self) -> None:
        """Draw what was gathered."""
        if self._samples:
            self.figure().savefig(self._path, format="png")

    def figure(self) -> Figure:
        """The plot of the frames so far."""
        samples = np.array(self._samples, dtype=float).reshape(-1, len(SERIES))
        end = float(samples[-1, 0])
        _, unit, unit_name = next(row for row in TIME_UNITS if end >= row[0])
        series = dict(zip(SERIES, _envelope(samples).T, strict=True))
        t = series["t"] / unit
        heights = (LANE * (len(self._events) + 2), *PANELS)
        height = sum(heights) + TOP + BOTTOM
        figure = Figure((WIDTH, height), DPI)
        figure.subplots_adjust(LEFT / WIDTH, BOTTOM / height, 1 - RIGHT / WIDTH, 1 - TOP / height, hspace=GAP)
        lanes, eyes, perclos, mouth, head = figure.subplots(len(heights), sharex=True, height_ratios=heights)
        lanes.set_title(self._title, loc="left", parse_math=False)
        self._draw_lanes(lanes, end, unit)

        alerts = self._config.alerts
        for axes, name, label, key, limit, top in (
            (eyes, "openness", "openness", "eyes.closed_threshold", self._config.eyes.closed_threshold, 1),
            (perclos, "perclos", "PERCLOS", "alerts.perclos", alerts.perclos, 0),
            (mouth, "mouth", "mouth opening", "alerts.yawn_opening", alerts.yawn_opening, 0),
        ):
            axes.plot(t, series[name], color=palette.BLUE, linewidth=1)
            axes.axhline(limit, color=palette.RED, linestyle="--", linewidth=1, label=f"{key}: {limit:g}")
            top = HEADROOM * np.nanmax(series[name], initial=max(top, limit))
            axes.set(ylabel=label, ylim=(-FOOTROOM * top, top))
            if np.isnan(series[name]).all():
                note = "the eyes were not seen for long enough" if axes is perclos else "not seen"
                axes.text(0.5, 0.25, note, transform=axes.transAxes, ha="center", color=palette.GREY)
        perclos.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))

        head.plot(t, series["roll"], color=palette.GREY, linewidth=1, label="roll")
        for name, colour, limit in (
            ("pitch", PURPLE, alerts.distracted_pitch_deg),
            ("yaw", palette.BLUE, alerts.distracted_yaw_deg),
        ):
            head.plot(t, series[name], color=colour, linewidth=1, label=name)
            bounds = head.plot(t, np.add.outer(series[f"usual_{name}"], (-limit, limit)), "--", color=colour, lw=0.8)
            bounds[0].set_label(f"alerts.distracted_{name}_deg: {limit:g}")
        head.set(ylabel="head, degrees", xlabel=unit_name)
        if end:
            head.set_xlim(-SIDE_MARGIN * end / unit, (1 + SIDE_MARGIN) * end / unit)
        for axes in (eyes, perclos, mouth, head):
            _finish(axes)
        figure.align_ylabels([eyes, perclos, mouth, head])
        return figure

    def _draw_lanes(self, axes: Axes, end: float, unit: float) -> None:
        """The level, and under it a row for each type of event."""
        starts, levels = zip(*self._levels, strict=True)
        spans = np.column_stack([starts, np.diff([*starts, end])]) / unit
        axes.broken_barh(spans.tolist(), (-0.4, 0.8), facecolors=[palette.LEVEL_COLOURS[level] for level in levels])
        for row, (event_type, times) in enumerate(self._events.items(), 1):
            spans = np.array(times) / unit
            axes.broken_barh(spans.tolist(), (row - 0.3, 0.6), color=palette.event_colour(event_type), linewidth=2)
        labels = ["level", *(f"{event_type} ({len(times)})" for event_type, times in self._events.items())]
        axes.set_yticks(range(len(labels)), labels)
        axes.set_ylim(len(labels) - 0.4, -0.6)
        _finish(axes, [Patch(color=colour, label=level) for level, colour in palette.LEVEL_COLOURS.items()])


def _finish(axes: Axes, key: list[Patch] | None = None) -> None:
    axes.legend(handles=key, ncols=2 if key else 1, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    axes.grid(alpha=0.25)
    axes.set_axisbelow(True)


def _envelope(samples: Floats) -> Floats:
    """At most two rows for each of the picture's columns."""
    if len(samples) <= 2 * COLUMNS:
        return samples
    starts = np.linspace(0, len(samples), COLUMNS, endpoint=False).astype(int)
    extremes = [extreme.reduceat(samples, starts) for extreme in (np.fmin, np.fmax)]
    return np.stack(extremes, axis=1).reshape(-1, samples.shape[1])
