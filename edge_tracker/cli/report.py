"""`edge-tracker report`: one page from the device's history."""

import argparse
import logging
import re
import time
from contextlib import suppress
from pathlib import Path

from edge_tracker.cli.output_file import check_output
from edge_tracker.config.host import default_state_dir
from edge_tracker.config.schema import Config
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.records import history_files
from edge_tracker.service import local
from edge_tracker.views.report.page import write_report
from edge_tracker.views.report.wording import DAY, HOUR, MINUTE, LocalTime

SERVICE_STATE_DIR = "/var/lib/edge-tracker"
UNITS_S = {"s": 1, "m": MINUTE, "min": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", type=_seconds, default="12h", metavar="AGE", help="such as 90m or 7d (default: 12h)")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html", help="the page to write")


def run(args: argparse.Namespace, config: Config) -> int:
    check_output(args.out, ".html")
    with suppress(EdgeTrackerError):  # without the daemon's help, only its last minute can be missing
        local.ask(config, {"command": "save-history"})
    try:
        entries = history_files.read(_state_dir(config), since=time.time() - args.since)
        digest = write_report(args.out, str(config.device_id), entries, LocalTime())
    except PermissionError as error:
        raise EdgeTrackerError(f"not allowed to open {error.filename}: use sudo") from error
    if not digest.spans:
        log.warning("nothing was recorded in that period; a larger --since reaches further back")
    print(f"wrote {args.out}")
    return 0


def _state_dir(config: Config) -> str:
    """In a shell, the default folder is the user's own, and the service's is what is meant if that has no history."""
    folders = [str(config.state_dir), *([SERVICE_STATE_DIR] if config.state_dir == default_state_dir() else [])]
    for folder in folders:
        if Path(folder, history_files.FOLDER).exists():
            return folder
    raise EdgeTrackerError(f"there is no history in {' or '.join(folders)}: check state_dir and history.keep_days")


def _seconds(text: str) -> float:
    age = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+)", text.strip().lower())
    if not age or age[2] not in UNITS_S:
        raise argparse.ArgumentTypeError("give a number and a unit, such as 90m, 12h or 7d")
    return float(age[1]) * UNITS_S[age[2]]
