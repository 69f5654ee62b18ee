"""`edge-tracker pause`: hold back the alerts about the person."""

import argparse

from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError
from edge_tracker.service.local import ask


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("seconds", nargs="?", type=float, metavar="SECONDS", help="at most, and by default, the limit")
    parser.epilog = "The limit is the daemon's mqtt.max_pause_s. A running alarm ends. `resume` ends the pause early."


def run(args: argparse.Namespace, config: Config) -> int:
    if args.seconds is not None and not args.seconds > 0:
        raise ConfigError(f"SECONDS must be more than 0, not {args.seconds:g}")
    print(f"paused for {ask(config, {'command': 'pause', 'duration_s': args.seconds})['duration_s']:g} s")
    return 0
