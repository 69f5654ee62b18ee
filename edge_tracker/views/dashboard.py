"""The running daemon's state, laid out for a terminal of 80x24 or more."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.layout import Layout
from rich.rule import Rule
from rich.text import Text

from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Status
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.views import palette
from edge_tracker.views.palette import figure
from edge_tracker.views.trace import Trace

ROWS = 7  # of readings, and of events beside them
LABEL = len("calibration  ")
READINGS_WIDTH = 44


class Dashboard:
    """Feed it each message of the daemon's, and print it."""

    def __init__(self) -> None:
        self._message: Mapping[str, Any] = {}
        self._trace = Trace()
        self._events: deque[Event] = deque(maxlen=ROWS)

    def update(self, message: Mapping[str, Any]) -> None:
        """Take the next message."""
        self._message = message
        if message["t"] is None:  # no frames: a trace that stood still would go on showing open eyes
            self._trace = Trace()
        self._trace.threshold = message["threshold"]
        self._trace.extend(message["trace"])
        for event in (Event(**fields) for fields in message["events"]):
            # Only the latest blink is kept, or blinks would soon push every alert off the screen.
            if event.event_type == "blink":
                self._events = deque((kept for kept in self._events if kept.event_type != "blink"), ROWS)
            self._events.appendleft(event)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        status, health = Status(**self._message["status"]), self._message["health"]
        badge = f" {status.level.upper()} ", f"bold black on {palette.LEVEL_COLOURS[status.level]}"
        title = Text.assemble(badge, " ", ", ".join(status.reasons), no_wrap=True, overflow="ellipsis")
        openness = f"openness {figure(status.openness, '.2f')}, shut below {self._trace.threshold:.2f}"
        events = (
            _line(f"{event.t:.1f} s  {palette.event_text(event)}", palette.event_colour(event.event_type))
            for event in self._events
        )
        columns = Layout(size=ROWS + 1)
        columns.split_row(
            Layout(Group(_rule("person"), *self._readings(status)), size=READINGS_WIDTH),
            Layout(Text(), size=1),
            Layout(Group(_rule("events"), *events)),
        )
        footer = Group(_rule("health (Ctrl-C quits)"), *_health(health))
        screen = Layout()
        screen.split_column(
            Layout(Group(title, _rule(openness)), size=2),
            Layout(self._trace),
            columns,
            Layout(footer, size=len(console.render_lines(footer, options.update(height=None)))),
        )
        yield screen

    def _readings(self, status: Status) -> list[Text]:
        fields, size = self._message["face"], self._message["frame_size"]
        face = FaceState(**fields) if fields else None
        readings = {
            "face": f"eyes {face.size:.0f} px apart, {face.confidence:.0%} sure" if face else "none",
            "place": f"{face.x / size[0]:.2f} across, {face.y / size[1]:.2f} down" if face and size else "-",
            "pose": palette.pose_text(face) if face else "-",
            "gaze": palette.gaze_text(face) if face else "-",
            "PERCLOS": f"{figure(status.perclos, '.1%')} ({status.perclos_seen:.0%} of a minute seen)",
            "blinks": f"{figure(status.blinks_per_minute, '.0f')} a minute",
            "calibration": f"{status.calibration:.0%}",
        }
        return [_line(name.ljust(LABEL) + value) for name, value in readings.items()]


def _health(health: Mapping[str, Any]) -> list[Text]:
    """Two lines of figures, and each fault in full: its end is the remedy."""
    board = f"{figure(health['fps'], '.1f')} fps, {health['dropped_frames']} dropped"
    board += f" | CPU {figure(health['cpu_percent'], '.1f')}%"
    if health["temperature_c"] is not None:
        board += f" | {health['temperature_c']:.0f} C"
    broker = "connected" if health["connected"] else "not connected" if "broker" in health["faults"] else "none"
    faults = [f"{part}: {fault}" for part, fault in health["faults"].items()]
    if health["undervoltage"]:
        faults.append("power: undervoltage; use a better supply")
    return [
        _line(f"{board} | {health['detector']} | {health['camera']}"),
        _line(f"broker: {broker} | {health['outbox_depth']} in the outbox | version {health['version']}"),
        *(Text(fault, palette.RED) for fault in faults),
    ]


def _line(text: str, style: str = "") -> Text:
    return Text(text, style, no_wrap=True, overflow="ellipsis")


def _rule(title: str) -> Rule:
    return Rule(Text(title, "bold"), align="left", style=palette.GREY)
