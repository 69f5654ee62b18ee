"""`edge-tracker snapshot`: the running daemon's view, as a picture."""

import argparse
from pathlib import Path

import cv2

from edge_tracker.cli.output_file import check_output
from edge_tracker.config.schema import Config
from edge_tracker.errors import CameraError
from edge_tracker.service.local import ask
from edge_tracker.service.view import read_view
from edge_tracker.views.picture import draw_view


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("png", type=Path, metavar="PNG", help="the picture to write")


def run(args: argparse.Namespace, config: Config) -> int:
    check_output(args.png, ".png")
    answer = ask(config, {"command": "snapshot"})
    view = read_view(answer)
    if view is None:
        raise CameraError(
            f"no picture: {answer['health']['faults'].get('camera', 'the camera has given no frame yet')}"
        )
    args.png.write_bytes(cv2.imencode(".png", draw_view(view, config.face.region))[1].tobytes())
    print(f"{args.png}: {'a face is tracked' if view.face else 'no face is tracked'}; the level is {view.status.level}")
    return 0
