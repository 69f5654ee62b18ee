"""What `demo` and `replay` share: frames through the watcher as fast as they go, into the outputs asked for."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.cli.output_file import check_output
from edge_tracker.config.addresses import shown_source
from edge_tracker.config.schema import Config
from edge_tracker.config.tracking import Face
from edge_tracker.errors import ConfigError
from edge_tracker.frame import Frame
from edge_tracker.rules.result import Result
from edge_tracker.rules.vehicle import UNKNOWN
from edge_tracker.service.view import take_view
from edge_tracker.vehicle.recorded import RecordedVehicle
from edge_tracker.views.overlay import Overlay
from edge_tracker.views.table import Table
from edge_tracker.watcher import Watcher

T = TypeVar("T")
Recorder = Callable[[Frame, Result], None]
FILES = {
    "frames": (".csv", "write each frame's level, openness, pose and actions"),
    "plot": (".png", "draw events, openness, PERCLOS and pose over time, with the thresholds"),
    "overlay": (".mp4", "write the video with the mesh, the patches and the events drawn on it"),
    "report": (".html", "write the page that `report` makes, with each alarm's plot"),
}


class Recording(NamedTuple):
    """Frames that come to an end."""

    name: str
    frames: Iterable[Frame]
    frame_count: int | None
    fps: float


class Outputs(NamedTuple):
    """What was asked for besides the printed events, by the names of the options."""

    frames: Path | None = None
    plot: Path | None = None
    overlay: Path | None = None
    report: Path | None = None
    publish: bool = False


def for_simulation(config: Config) -> Config:
    """`face.region` is where somebody sits before the real camera, and may leave the simulated person out."""
    return replace(config, face=replace(config.face, region=Face().region))


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    for option, (suffix, summary) in FILES.items():
        parser.add_argument(f"--{option}", type=Path, metavar=suffix[1:].upper(), help=summary)
    parser.add_argument("--publish", action="store_true", help="also send the events to the broker, marked `replay`")


def outputs_of(args: argparse.Namespace, config: Config, source: Path | None = None) -> Outputs:
    """Refuse, before any work is done or any file is touched, what could only fail or do harm later."""
    for option, (suffix, _) in FILES.items():
        if path := getattr(args, option):
            check_output(path, suffix, source)
    if args.plot and not find_spec("matplotlib"):
        raise ConfigError(f"--plot needs matplotlib: {sys.executable} -m pip install matplotlib")
    if args.publish and not config.mqtt.host:
        raise ConfigError("--publish needs a broker: set mqtt.host")
    return Outputs(*(getattr(args, option) for option in Outputs._fields))


def play_file(
    path: Path, outputs: Outputs, config: Config, vehicle: RecordedVehicle | None, progress: bool = True
) -> None:
    with VideoFile(path, config.camera.rotate, config.camera.fps) as video:
        play(
            Recording(shown_source(path.name), video, video.frame_count, video.fps), outputs, config, vehicle, progress
        )


def play(
    recording: Recording,
    outputs: Outputs,
    config: Config,
    vehicle: RecordedVehicle | None = None,
    progress: bool = True,
) -> None:
    """Print one JSON event a line. If the frames stop early, the files still hold what came before."""
    watcher = Watcher(config)
    with ExitStack() as stack:
        recorders = _open_recorders(stack, watcher, recording, outputs, config)
        frames = recording.frames
        for frame in with_progress(stack, frames, recording.frame_count, "frames") if progress else frames:
            result = watcher.see(frame, vehicle.at(frame.t) if vehicle else UNKNOWN)
            for event in result.events:
                print(json.dumps(event.payload()), flush=True)
            for record in recorders:
                record(frame, result)


def _open_recorders(
    stack: ExitStack, watcher: Watcher, recording: Recording, outputs: Outputs, config: Config
) -> list[Recorder]:
    recorders: list[Recorder] = []
    if outputs.publish:
        from edge_tracker.outputs.mqtt.replayed import ReplayedEvents

        broker = ReplayedEvents(config)
        recorders.append(lambda _, result: broker.publish(result.events))
    if outputs.frames:
        table = stack.enter_context(closing(Table(outputs.frames)))
        recorders.append(lambda _, result: table.add(result))
    if outputs.plot:
        from edge_tracker.views.plot import Plot

        plot = stack.enter_context(closing(Plot(outputs.plot, recording.name, config)))
        recorders.append(lambda _, result: plot.add(result, watcher.monitor.person.usual))
    if outputs.overlay:
        overlay = stack.enter_context(closing(Overlay(outputs.overlay, recording.fps, config.face.region)))
        recorders.append(lambda frame, result: overlay.add(take_view(watcher, frame), result.events))
    if outputs.report:
        from edge_tracker.views.report.recording import RecordingReport

        recorders.append(stack.enter_context(closing(RecordingReport(outputs.report, recording.name, config))).add)
    return recorders


def with_progress(stack: ExitStack, items: Iterable[T], count: int | None, unit: str) -> Iterable[T]:
    """The items, with a bar if there is a terminal to draw it on."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # rich prints what it redirects on the bar's own stream, which is right only if both are the terminal.
    progress = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        unit,
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    return stack.enter_context(progress).track(items, count)
