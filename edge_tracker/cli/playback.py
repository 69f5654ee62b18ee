"""What `demo` and `replay` share: frames through the pipeline as fast as they go, into the outputs asked for."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from edge_tracker.cli.output_file import check_output
from edge_tracker.config.schema import Config
from edge_tracker.config.tracking import Face
from edge_tracker.errors import ConfigError
from edge_tracker.frame import Frame
from edge_tracker.rules.events import Event
from edge_tracker.service.pipeline import Pipeline
from edge_tracker.service.view import take_view
from edge_tracker.views.overlay import Overlay
from edge_tracker.views.table import Table

Recorder = Callable[[Frame, list[Event]], None]
FILES = {
    "frames": (".csv", "write each frame's level, openness, pose and actions"),
    "plot": (".png", "draw events, openness, PERCLOS and pose over time, with the thresholds"),
    "overlay": (".mp4", "write the video with the mesh, the patches and the events drawn on it"),
}


class Recording(NamedTuple):
    """Frames that come to an end."""

    name: str
    frames: Iterable[Frame]
    frame_count: int | None
    fps: float


def for_simulation(config: Config) -> Config:
    """`face.region` is where somebody sits before the real camera, and may leave the simulated person out."""
    return replace(config, face=replace(config.face, region=Face().region))


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    for option, (suffix, summary) in FILES.items():
        parser.add_argument(f"--{option}", type=Path, metavar=suffix[1:].upper(), help=summary)
    parser.add_argument("--publish", action="store_true", help="also send the events to the broker, marked `replay`")


def check_outputs(args: argparse.Namespace, config: Config, source: Path | None = None) -> None:
    """Refuse, before any work is done or any file is touched, what could only fail or do harm later."""
    for option, (suffix, _) in FILES.items():
        if path := getattr(args, option):
            check_output(path, suffix, source)
    if args.plot and not find_spec("matplotlib"):
        raise ConfigError(f"--plot needs matplotlib: {sys.executable} -m pip install matplotlib")
    if args.publish and not config.mqtt.host:
        raise ConfigError("--publish needs a broker: set mqtt.host")


def play(recording: Recording, args: argparse.Namespace, config: Config) -> None:
    """Print one JSON event a line. If the frames stop early, the files still hold what came before."""
    pipeline = Pipeline(config)
    with ExitStack() as stack:
        recorders = _open_recorders(stack, pipeline, recording, args, config)
        for frame in _with_progress(stack, recording) if sys.stderr.isatty() else recording.frames:
            events = pipeline.process(frame)
            for event in events:
                print(json.dumps(event.payload()), flush=True)
            for record in recorders:
                record(frame, events)


def _open_recorders(
    stack: ExitStack, pipeline: Pipeline, recording: Recording, args: argparse.Namespace, config: Config
) -> list[Recorder]:
    monitor = pipeline.monitor
    recorders: list[Recorder] = []
    if args.publish:
        from edge_tracker.outputs.mqtt.replayed import ReplayedEvents

        broker = ReplayedEvents(config)
        recorders.append(lambda _, events: broker.publish(events))
    if args.frames:
        table = stack.enter_context(closing(Table(args.frames)))
        recorders.append(lambda frame, _: table.add(frame.t, pipeline.face, monitor.status()))
    if args.plot:
        from edge_tracker.views.plot import Plot

        plot = stack.enter_context(closing(Plot(args.plot, recording.name, config)))
        recorders.append(
            lambda frame, events: plot.add(frame.t, pipeline.face, monitor.status(), monitor.usual, events)
        )
    if args.overlay:
        overlay = stack.enter_context(closing(Overlay(args.overlay, recording.fps, config.face.region)))
        recorders.append(lambda frame, events: overlay.add(take_view(pipeline, frame), events))
    return recorders


def _with_progress(stack: ExitStack, recording: Recording) -> Iterable[Frame]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    # rich prints what it redirects on the bar's own stream, which is right only if both are the terminal.
    progress = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        "frames",
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    return stack.enter_context(progress).track(recording.frames, recording.frame_count)
