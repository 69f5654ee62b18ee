"""`edge-tracker resume`: end a pause."""

import argparse

from edge_tracker.config.schema import Config
from edge_tracker.service.local import ask


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Whatever is still wrong is raised at once."


def run(args: argparse.Namespace, config: Config) -> int:
    print("resumed" if ask(config, {"command": "resume"})["resumed"] else "it was not paused")
    return 0
