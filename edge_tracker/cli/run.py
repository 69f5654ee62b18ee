"""`edge-tracker run`: the daemon."""

import argparse
import signal
from contextlib import ExitStack, closing
from functools import partial

from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.local_server import LocalServer
from edge_tracker.service.systemd import log_to_journal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SIGHUP reloads the config. A video file is played once, in real time."


def run(args: argparse.Namespace, config: Config) -> int:
    log_to_journal()
    with ExitStack() as undo:
        daemon = Daemon(config)
        reload = partial(daemon.reload, partial(load_config, args.config, args.set))
        handlers = {
            signal.SIGTERM: lambda *_: daemon.stop(),
            signal.SIGINT: lambda *_: daemon.stop(),
            signal.SIGHUP: lambda *_: daemon.post(reload),
        }
        for number, handler in handlers.items():
            undo.callback(signal.signal, number, signal.signal(number, handler))
        with closing(daemon), closing(LocalServer(daemon)):
            daemon.run()
    return 0
