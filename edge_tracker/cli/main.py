"""The `edge-tracker` command. Only the chosen command's module is imported, so that each starts fast."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from edge_tracker import __version__
from edge_tracker.errors import EdgeTrackerError

COMMANDS = {
    "run": "watch the camera and publish events; with no broker, print them",
    "demo": "track a simulated person who blinks, yawns and falls asleep",
    "replay": "run a recording through the tracker and print its events",
    "check-config": "list every fault in the config, or the settings in force",
    "doctor": "check the camera, light, face, model, broker, clock and power",
    "watch": "show the running daemon live in the terminal",
    "snapshot": "save the running daemon's view, with the mesh drawn on it",
    "test-alert": "send a test event along an alert's whole path",
    "acknowledge": "end a running alarm",
    "pause": "hold back the alerts about the person for a while",
    "resume": "end a pause",
    "report": "write a page on the last hours from the device's history",
    "bench": "measure what a frame costs on this machine",
    "models": "install the YuNet face detector",
}
# Read by the libraries as they load. Their thread pools cost memory and idle CPU, and help nothing at this size.
LIBRARY_SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
KILLED_BY = 128  # the shell's exit code for a signal, less its number


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    if argv is None:
        argv = sys.argv[1:]
        _prepare_process(argv)
    for name, value in LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
    try:
        code = _run(_parse(argv))
        sys.stdout.flush()
    except EdgeTrackerError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return KILLED_BY + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        return KILLED_BY + signal.SIGPIPE
    except OSError as error:
        print(f"{error.filename}: {error.strerror}" if error.filename else error, file=sys.stderr)
        return EdgeTrackerError.exit_code
    return code


def _prepare_process(argv: Sequence[str]) -> None:
    if argv and argv[0] == "run":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until the daemon can reload; by default it would kill
    if sys.getfilesystemencoding() == "ascii":  # in which no name with an accent can be opened or printed
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.version_info >= (3, 15):
        # The libraries import megabytes of the standard library that they never use here. Nothing else is put off.
        sys.set_lazy_imports_filter(lambda _importer, name, _names: name.partition(".")[0] in sys.stdlib_module_names)
        sys.set_lazy_imports("all")


def _run(args: argparse.Namespace) -> int:
    from edge_tracker.config.loading import load

    args.loaded = load(args.config, args.set, check_files=args.check_files)
    code: int = args.run(args, args.loaded.config)
    return code


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="edge-tracker", description="A headless blink and drowsiness monitor.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv and argv[0] == name:
            module = import_module(f"edge_tracker.cli.{name.replace('-', '_')}")
            command.add_argument(
                "--config",
                action="append",
                default=[],
                type=Path,
                metavar="FILE",
                help="settings; several merge in order (default: config.yaml and config.d in /etc/edge-tracker)",
            )
            command.add_argument(
                "--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting; may be repeated"
            )
            command.set_defaults(run=module.run, check_files=False)
            module.add_arguments(command)
    return parser.parse_args(argv)
