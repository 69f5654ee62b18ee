"""`edge-tracker run` as a process, connected to Mosquitto and playing a video in real time.

python -m benchmarks.daemon VIDEO... [--set KEY=VALUE ...]      (each video must begin with a face)
"""

import argparse
import os
import select
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import COMMAND
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.cli.bench import KIB_IN_MB
from edge_tracker.cli.main import LIBRARY_SETTINGS
from tests.broker import Broker, until

STARTS = 9


def seconds_to_first_line(command: list) -> float:
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet, env=os.environ | LIBRARY_SETTINGS) as process:
        select.select([process.stdout], [], [])
        taken = time.perf_counter() - began
        process.terminate()
    return taken


def whole_run(command: list, broker: Broker) -> tuple[float, float, float]:
    """Seconds until a subscriber hears `awake`, CPU seconds, and peak memory in MB."""
    listener, began = broker.listen("+/+/state"), time.monotonic()
    process = subprocess.Popen(
        [*command, *(f"--set={setting}" for setting in broker.settings)], stderr=subprocess.DEVNULL
    )
    awake = until(lambda: [heard.at for heard in listener.heard if heard.value["level"] == "awake"])
    usage = os.wait4(process.pid, 0)[2]
    return awake[0] - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / KIB_IN_MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    imports = min(seconds_to_first_line([sys.executable, "-uc", "import numpy, cv2; print()"]) for _ in range(STARTS))
    print(f"Python imports numpy and cv2 in {imports:.3f} s.\n")
    columns = ["video", "frames", "to `face_found`, s", "to `awake` at a subscriber, s", "CPU, s", "peak MB"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    for path in args.videos:
        with TemporaryDirectory() as folder, Broker(Path(folder)) as broker, VideoFile(path) as video:
            settings = [f"camera.source={path}", f"state_dir={folder}", *args.set]
            command = [COMMAND, "run", *(f"--set={setting}" for setting in settings)]
            start = min(seconds_to_first_line(command) for _ in range(STARTS))
            heard, cpu, peak = whole_run(command, broker)
            print(
                f"| {path.stem} | {video.frame_count} | {start:.3f} | {heard:.3f} | {cpu:.2f} | {peak:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
