"""`edge-tracker models install`."""

from argparse import ArgumentParser, Namespace

from edge_tracker.config.schema import Config
from edge_tracker.tracking.yunet_file import URL, install_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["install"], help="fetch YuNet, check its hash and print where it is kept")
    parser.add_argument(
        "--from",
        "--file",
        dest="source",
        default=URL,
        metavar="FILE_OR_URL",
        help="take it from a file or a mirror (default: its makers' Hugging Face repository)",
    )


def run(args: Namespace, config: Config) -> int:
    print(install_model(args.source))
    return 0
