"""`edge-tracker watch`: the running daemon, live in the terminal."""

import argparse
import sys
import time
from contextlib import suppress

from rich.live import Live

from edge_tracker.config.schema import Config
from edge_tracker.errors import ConfigError
from edge_tracker.service.local import follow
from edge_tracker.views.dashboard import Dashboard

REST_S = 0.15  # between redraws, so that a slow board or link skips some and never falls behind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Ctrl-C quits, and leaves the daemon running."


def run(args: argparse.Namespace, config: Config) -> int:
    messages, dashboard = follow(config), Dashboard()
    dashboard.update(next(messages))
    if not sys.stdout.isatty():
        raise ConfigError("watch needs a terminal; over SSH, use `ssh -t`")
    with suppress(KeyboardInterrupt), Live(dashboard, screen=True, auto_refresh=False) as live:
        due = 0.0
        for message in messages:
            dashboard.update(message)
            if time.monotonic() >= due:
                live.refresh()
                due = time.monotonic() + REST_S
    return 0
