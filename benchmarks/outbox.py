"""Alerts through a broker that is down, frozen and restarted, from a daemon that is killed at random.

The subscriber comes back late, and the disk is full. Mounting that disk needs root, or:

unshare -Urm python -m benchmarks.outbox [--alerts 1000] [--seed 0]
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.disk import SmallDisk
from tests.service.ordeal import ordeal

LONGEST_STOP_S = 3
LONGEST_WRITE_MS = 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alerts", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with TemporaryDirectory() as folder, SmallDisk(Path(folder, "disk")) as disk:
        result = ordeal(Path(folder), args.alerts, args.seed, disk)
    for name, value in result.items():
        print(f"{name:24}{value}")
    return int(
        result["stored_but_lost"] > 0
        or result["oldest_unstored_ms"] > LONGEST_WRITE_MS
        or result["slowest_stop_s"] >= LONGEST_STOP_S
    )


if __name__ == "__main__":
    sys.exit(main())
