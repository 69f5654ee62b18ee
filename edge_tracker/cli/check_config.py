"""`edge-tracker check-config`. Loading reports the faults, so what is left is to show the settings."""

import sys
from argparse import ArgumentParser, Namespace

import yaml

from edge_tracker.config.loading import config_file, masked
from edge_tracker.config.schema import Config


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(check_files=True)


def run(args: Namespace, config: Config) -> int:
    print(yaml.safe_dump(masked(config), sort_keys=False, allow_unicode=True), end="")
    file = config_file(args.config)
    print(f"{file} is valid" if file else "no config file, so the defaults apply", file=sys.stderr)
    return 0
