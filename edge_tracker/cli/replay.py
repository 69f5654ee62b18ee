"""`edge-tracker replay`: recordings through the watcher."""

import argparse
from pathlib import Path

from edge_tracker.cli.playback import add_output_arguments, outputs_of, play_file
from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError
from edge_tracker.vehicle.recorded import RecordedVehicle


def _file(text: str) -> Path:
    if "://" in text:  # and the message must not repeat it, because it may hold a password
        raise argparse.ArgumentTypeError("replay reads files; for a network camera, use `run` with camera.source")
    return Path(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=_file, metavar="PATH", help="a video, or a folder to search for them")
    add_output_arguments(parser)
    parser.add_argument("--vehicle", type=Path, metavar="CSV", help="columns t, speed_kmh and optionally reverse")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write each video's events and frames in this folder")
    parser.add_argument("--jobs", type=int, metavar="N", help="videos at a time (default: one for each core)")


def run(args: argparse.Namespace, config: Config) -> int:
    if args.jobs is not None and args.jobs < 1:
        raise ConfigError(f"--jobs must be 1 or more, not {args.jobs}")
    first, *others = args.paths
    many = bool(others) or first.is_dir()
    outputs = outputs_of(args, config, first)
    vehicle = RecordedVehicle(args.vehicle, config.vehicle) if args.vehicle else None
    if not (many or args.out):
        play_file(first, outputs, config, vehicle)
        return 0
    if asked := [option for option, value in outputs._asdict().items() if value]:
        raise ConfigError(f"--{asked[0]} is for one video, with no --out")
    if many and vehicle:
        raise ConfigError("--vehicle is for one video")

    from edge_tracker.cli.batch import play_all

    return play_all(args.paths, args.out, args.jobs, config, vehicle)
