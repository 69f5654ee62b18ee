"""`edge-tracker replay`: a recording through the pipeline."""

import argparse
from pathlib import Path

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.cli.playback import Recording, add_output_arguments, check_outputs, play
from edge_tracker.config.schema import Config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO", help="a video file")
    add_output_arguments(parser)


def run(args: argparse.Namespace, config: Config) -> int:
    check_outputs(args, config, args.video)
    with VideoFile(args.video, config.camera.rotate, config.camera.fps) as video:
        play(Recording(args.video.name, video, video.frame_count, video.fps), args, config)
    return 0
