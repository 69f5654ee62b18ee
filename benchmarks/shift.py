"""A scripted ten-hour shift through the daemon, then thirty days like it in the history, and `report` on those.

python -m benchmarks.shift [--set KEY=VALUE]...
"""

import argparse
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec

from edge_tracker.config.history import History
from edge_tracker.records import history_files
from edge_tracker.records.entries import Alarm, Span
from tests.service import shift

HOURS, FPS, DAYS = 10, 30, 30
S_PER_HOUR, S_PER_DAY = 3600, 86_400
SHIFTS_A_DAY = 2.4  # the device is never off
TOLERANCE = 0.01
LONGEST_REPORT_S = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    settings = parser.parse_args().set
    with TemporaryDirectory(dir="/var/tmp") as name:  # /tmp may be memory, where writes are not counted
        folder = Path(name)
        heard, totals = shift.drive_shift(folder, HOURS, FPS, time.time() - HOURS * S_PER_HOUR, settings)
        figures, faults = shift.compare(heard, HOURS), shift.faults(heard, folder)
        for figure, (scripted, summed) in figures.items():
            print(f"{figure:30}script {scripted:9.1f}   summaries {summed:9.1f}   {summed / scripted - 1:+.2%}")
        for fault, count in faults.items():
            print(f"{fault:30}{count}")
        for what, size in totals.items():
            print(f"{what + '_mb':30}{size / 1e6:.2f}")
        _print_topics(heard.heard)
        entries = list(history_files.read(str(folder / "state"), 0))
        print(f"{'history_mb':30}{_megabytes(folder / 'state'):.2f}")
        bounds = (History(), History(keep_days=DAYS), History(keep_days=DAYS, max_mb=5))
        report_s = [_month(folder / str(number), entries, bound) for number, bound in enumerate(bounds)]
    off = any(abs(summed / scripted - 1) > TOLERANCE for scripted, summed in figures.values())
    return int(off or any(faults.values()) or max(report_s) > LONGEST_REPORT_S)


def _print_topics(messages: list) -> None:
    counts, sizes = Counter(), Counter()
    for message in messages:
        topic = message.topic.rpartition("/")[2]
        counts[topic] += 1
        sizes[topic] += len(msgspec.json.encode(message.value))
    for topic, size in sizes.most_common():
        print(f"  {topic:28}{counts[topic]:6} messages {size / 1e3:8.1f} kB")


def _month(folder: Path, entries: list[Span | Alarm], bounds: History) -> float:
    """Write the shift over and over, up to now, and return how long `report` takes."""
    files, largest_mb = history_files.HistoryFiles(str(folder)), 0.0
    for ago in reversed(range(round(DAYS * SHIFTS_A_DAY))):
        with patch("os.fdatasync"):  # fifty thousand waits for the disk would show nothing
            for entry in entries:
                files.append(_repeated(entry, ago), bounds)
        largest_mb = max(largest_mb, _megabytes(folder))
    days = (time.time() - next(history_files.read(str(folder), 0)).time) / S_PER_DAY
    page = folder / "report.html"
    command = ["edge-tracker", "report", f"--set=state_dir={folder}", f"--since={DAYS}d", f"--out={page}"]
    began, used = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    seconds, cpu_s = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - used.ru_utime
    print(
        f"keep_days {bounds.keep_days:g}, max_mb {bounds.max_mb:g}: {days:.2f} days kept, at most {largest_mb:.1f} MB; "
        f"report {seconds:.1f} s ({cpu_s:.1f} s of CPU), {page.stat().st_size / 1e6:.1f} MB"
    )
    return seconds


def _repeated(entry: Span | Alarm, ago: int) -> Span | Alarm:
    """The entry so many shifts earlier, with alarms of its own."""
    line = msgspec.json.encode(entry).replace(b'"alarm_id":"', b'"alarm_id":"%d' % ago)
    copy = msgspec.json.decode(line, type=type(entry))
    copy.time -= ago * HOURS * S_PER_HOUR
    return copy


def _megabytes(state_dir: Path) -> float:
    return sum(512 * path.stat().st_blocks for path in (state_dir / history_files.FOLDER).iterdir()) / 1e6


if __name__ == "__main__":
    sys.exit(main())
