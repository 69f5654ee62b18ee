"""One HTML file that loads nothing and runs nothing."""

import base64
import heapq
import math
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

import jinja2

from edge_tracker import __version__
from edge_tracker.records.entries import Alarm, Span
from edge_tracker.views import palette
from edge_tracker.views.report import charts, wording
from edge_tracker.views.report.digest import Digest

LONGEST_SHOWN = 5  # of the times unwatched
ALARM_TICK_S = 5


def write_report(
    path: Path, name: str, entries: Iterable[Span | Alarm], clock: wording.LocalTime | wording.VideoTime
) -> Digest:
    digest = Digest(entries)
    axis = charts.Axis(digest.start, digest.end)
    page = (
        _templates()
        .get_template("page.html")
        .render(
            name=name,
            digest=digest,
            total=digest.total,
            clock=clock,
            clock_doubtful=isinstance(clock, wording.LocalTime) and not all(span.clock_synced for span in digest.spans),
            axis=axis,
            bands=charts.bands(digest.spans, axis),
            perclos=charts.perclos(digest.spans, axis),
            speed=charts.speed(digest.spans, axis),
            steps=Counter(incident.worst["event_type"] for incident in digest.incidents),
            warnings=Counter(moment.event["event_type"] for moment in digest.warnings),
            # A month has more warnings than the timeline has places.
            warning_places={round(axis.share(moment.time), 3): moment for moment in digest.warnings},
            longest=heapq.nlargest(LONGEST_SHOWN, digest.blindnesses, key=attrgetter("seconds")),
        )
    )
    path.write_text(page, encoding="utf-8", errors="replace")  # a video's name may be in any encoding
    return digest


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "words": wording,
        "colours": palette.LEVEL_COLOURS,
        "plot_of": charts.AlarmPlot,
        "alarm_ticks": _alarm_ticks,
        "box": f"0 0 {charts.WIDTH} {charts.HEIGHT}",
        "version": __version__,
    }
    templates.filters |= {
        "duration": wording.duration,
        "place": lambda share: f"{share:.2%}",
        "base64": lambda data: base64.b64encode(data).decode(),
    }
    return templates


def _alarm_ticks(axis: charts.Axis, alarm_t: float) -> list[tuple[float, str]]:
    first = math.ceil((axis.start - alarm_t) / ALARM_TICK_S) * ALARM_TICK_S
    seconds = range(first, math.floor(axis.end - alarm_t) + 1, ALARM_TICK_S)
    return [(alarm_t + second, f"{second:+} s" if second else "alarm") for second in seconds]
