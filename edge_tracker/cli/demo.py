"""`edge-tracker demo`: the simulated person through the watcher."""

import argparse

from edge_tracker.cli.playback import Recording, add_output_arguments, for_simulation, outputs_of, play
from edge_tracker.config.schema import Config
from edge_tracker.simulator import DEMO_FPS, DEMO_SECONDS, demo_frames


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser)


def run(args: argparse.Namespace, config: Config) -> int:
    play(
        Recording("the simulated person", demo_frames(), DEMO_SECONDS * DEMO_FPS, DEMO_FPS),
        outputs_of(args, config),
        for_simulation(config),
    )
    return 0
