"""`edge-tracker check-config`. Loading reports the faults, so what is left is to show the settings."""

import sys
from argparse import ArgumentParser, Namespace

from edge_tracker.config.fleet import config_hash
from edge_tracker.config.listing import listing
from edge_tracker.config.schema import Config


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(check_files=True)


def run(args: Namespace, config: Config) -> int:
    print(*listing(args.loaded), f"# config_hash: {config_hash(config)}", sep="\n")
    verdicts = [f"{file} is valid" for file in args.loaded.files] or ["no config file, so the defaults apply"]
    print(*verdicts, sep="\n", file=sys.stderr)
    return 0
