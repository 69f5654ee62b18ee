"""The report of a recording, which has no history on disk to read."""

from pathlib import Path

from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.records.entries import Alarm, Span
from edge_tracker.records.payloads import alarm_of
from edge_tracker.records.recorder import Recorder
from edge_tracker.rules.result import Result
from edge_tracker.views.report.page import write_report
from edge_tracker.views.report.wording import VideoTime

SPAN_S = 2.0  # a recording may be short, and its PERCLOS and speed should still show a shape


class RecordingReport:
    """The page is written on closing."""

    def __init__(self, path: Path, name: str, config: Config) -> None:
        self._path, self._name = path, name
        self._entries: list[Span | Alarm] = []
        self._recorder = Recorder(config, self, unix_time=lambda t: t, span_s=SPAN_S)
        self._running: str | None = None

    def add(self, frame: Frame, result: Result) -> None:
        alarm_ids = []
        for event in result.events:
            alarm_id, self._running = alarm_of(event, self._running)
            alarm_ids.append(alarm_id)
        self._recorder.add(result, alarm_ids, frame)

    def keep(self, entry: Span | Alarm) -> None:
        self._entries.append(entry)

    def keep_draft(self, alarm: Alarm) -> None:
        """Nothing outlives this process but the page."""

    def close(self) -> None:
        self._recorder.close()
        write_report(self._path, self._name, self._entries, VideoTime())
