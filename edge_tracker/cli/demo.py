"""`edge-tracker demo`: the simulated person through the pipeline."""

import argparse

from msgspec.structs import replace

from edge_tracker.cameras.simulated import DEMO_FPS, DEMO_SECONDS, demo_frames
from edge_tracker.cli.playback import Recording, add_output_arguments, check_outputs, play
from edge_tracker.config.schema import Config
from edge_tracker.config.tracking import Face


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_arguments(parser)


def run(args: argparse.Namespace, config: Config) -> int:
    check_outputs(args, config)
    # The region is where somebody sits before the real camera, and may leave the simulated person out.
    config = replace(config, face=replace(config.face, region=Face().region))
    play(Recording("the simulated person", demo_frames(), DEMO_SECONDS * DEMO_FPS, DEMO_FPS), args, config)
    return 0
