"""`edge-tracker acknowledge`: end a running alarm."""

import argparse

from edge_tracker.config.schema import Config
from edge_tracker.service.local import ask


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Eyes that are still shut raise a new alarm."


def run(args: argparse.Namespace, config: Config) -> int:
    ended = ask(config, {"command": "acknowledge"})["acknowledged"]
    print("alarm acknowledged" if ended else "no alarm is running")
    return 0
