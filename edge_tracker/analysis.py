"""A whole video at once, for programs."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import Files
from edge_tracker.views.table import row
from edge_tracker.watcher import Watcher

Rows = list[dict[str, Any]]


class Analysis(NamedTuple):
    """Each part goes straight into `pandas.DataFrame()`."""

    events: Rows  # as `replay` prints them
    frames: Rows  # the columns of `replay --frames`, with None where nothing was seen
    blinks: Rows

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.frames)} frames: {len(self.events)} events, {len(self.blinks)} blinks>"


def analyze(path: str | PathLike[str], config: Files = None, settings: Mapping[str, object] | None = None) -> Analysis:
    """Watch a video file from start to end. `config` and `settings` are `Watcher`'s."""
    watcher = Watcher(config, settings)
    camera = watcher.config.camera
    events: Rows = []
    frames: Rows = []
    with VideoFile(Path(path), camera.rotate, camera.fps) as video:
        for number, frame in enumerate(video):
            result = watcher.see(frame)
            events += [event.payload() for event in result.events]
            frames.append(row(number, result))
    return Analysis(events, frames, [dict(event) for event in events if event["event_type"] == "blink"])
