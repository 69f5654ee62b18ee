"""Alerts through a broker that is down, frozen and restarted, from a daemon that is killed at random.

python -m benchmarks.outbox [--alerts 1000] [--seed 0]
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.service.ordeal import ordeal

LONGEST_STOP_S = 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alerts", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        result = ordeal(Path(folder), args.alerts, args.seed)
    for name, value in result.items():
        print(f"{name:24}{value}")
    return int(result["stored_but_lost"] > 0 or result["slowest_stop_s"] >= LONGEST_STOP_S)


if __name__ == "__main__":
    sys.exit(main())
