"""Time whole commands, start-up included, on a recording of the demo and on one ten times as long.

python -m benchmarks.commands [--set KEY=VALUE ...]
"""

import resource
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from edge_tracker.simulator import DEMO_FPS, DEMO_SECONDS, background, demo_frames

COMMAND = Path(sys.executable).with_name("edge-tracker")
OUTPUTS = ("", "--frames out.csv", "--plot out.png", "--overlay out.mp4")
LENGTHS_S = (DEMO_SECONDS, 10 * DEMO_SECONDS)
REPEATS = 3


def record(path: Path, seconds: int) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), DEMO_FPS, background().shape[::-1], False)
    for frame in islice(demo_frames(loop=True), seconds * DEMO_FPS):
        writer.write(frame.image)
    writer.release()


def measure(arguments: str, folder: str) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    began, cpu_before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([COMMAND, *arguments.split(), *sys.argv[1:]], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_before


def main() -> None:
    with TemporaryDirectory() as folder:
        for seconds in LENGTHS_S:
            record(Path(folder, f"{seconds}s.mp4"), seconds)
        replays = [f"replay {seconds}s.mp4 {output}".strip() for output in OUTPUTS for seconds in LENGTHS_S]
        print(f"| command, best of {REPEATS} | seconds | CPU seconds |\n|---|---|---|")
        for arguments in ("check-config", "demo", *replays):
            seconds_taken, cpu = min(measure(arguments, folder) for _ in range(REPEATS))
            print(f"| `{arguments}` | {seconds_taken:.2f} | {cpu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
