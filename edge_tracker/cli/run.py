"""`edge-tracker run`: the daemon."""

import argparse
import signal
from contextlib import ExitStack, closing

from edge_tracker.config.reloading import Reloader
from edge_tracker.config.schema import Config
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.local_server import LocalServer
from edge_tracker.service.reloads import Reloads
from edge_tracker.service.systemd import log_to_journal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SIGHUP reloads the config. A video file is played once, in real time."


def run(args: argparse.Namespace, config: Config) -> int:
    log_to_journal()
    with ExitStack() as undo:
        load = Reloader(args.config, args.set)
        daemon = Daemon(config)
        reloads = Reloads(daemon, load)
        handlers = {
            signal.SIGTERM: lambda *_: daemon.stop(),
            signal.SIGINT: lambda *_: daemon.stop(),
            signal.SIGHUP: lambda *_: reloads.ask(),
        }
        for number, handler in handlers.items():
            undo.callback(signal.signal, number, signal.signal(number, handler))
        with closing(daemon), closing(LocalServer(daemon)):
            daemon.run()
    return 0
