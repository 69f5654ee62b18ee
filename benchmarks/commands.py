"""Time whole commands and the Python interface, start-up included, on a small input and on one ten times as large.

python -m benchmarks.commands VIDEO [--set KEY=VALUE ...]

The small input is the video, and the large one is that ten times over. `report` reads a shift of 1.2 hours or of 12.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import COMMAND
from tests.service.shift import drive_shift

SIZES, REPEATS = (1, 10), 2
SHIFT_HOURS, SHIFT_FPS = 1.2, 10
SETTINGS = "import sys; settings = dict(a.removeprefix('--set=').split('=') for a in sys.argv[2:])\n"
PROGRAMS = {
    "analyze": "from edge_tracker import analyze; analyze(sys.argv[1], settings=settings)",
    "Watcher": """import cv2; from edge_tracker import Watcher
watcher, video = Watcher(settings=settings), cv2.VideoCapture(sys.argv[1])
while (frame := video.read())[0]:
    watcher.process(frame[1], video.get(cv2.CAP_PROP_POS_MSEC) / 1000)""",
    "OpenCV's decoding alone": "import cv2; video = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass",
}
COMMANDS = (
    "replay {}.mp4",
    *(f"replay {{}}.mp4 {output}" for output in ("--frames out.csv", "--plot out.png", "--overlay out.mp4")),
    "replay {}-videos --out out",
    "report --since 2d --out out.html --set state_dir={}-shift/state",
)


def prepare(folder: Path, video: Path, size: int) -> None:
    loop = ["-stream_loop", str(size - 1), "-i", video, "-c", "copy", folder / f"{size}.mp4"]
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *loop], check=True)
    videos, shift, hours = folder / f"{size}-videos", folder / f"{size}-shift", size * SHIFT_HOURS
    videos.mkdir()
    for number in range(2 * size):
        shutil.copy(video, videos / f"{number}.mp4")
    shift.mkdir()
    drive_shift(shift, hours, SHIFT_FPS, time.time() - hours * 3600, [])


def measure(command: list, folder: str) -> str:
    """The best time on the clock."""
    runs = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        runs.append(time.perf_counter() - began)
    return f"{min(runs):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    settings = [f"--set={setting}" for setting in args.set]
    with TemporaryDirectory() as folder:
        for size in SIZES:
            prepare(Path(folder), args.video, size)
        rows = {name: [[COMMAND, name]] for name in ("check-config", "demo")}
        rows |= {text.format("N"): [[COMMAND, *text.format(size).split()] for size in SIZES] for text in COMMANDS}
        for name, program in PROGRAMS.items():
            rows[name] = [[sys.executable, "-c", SETTINGS + program, f"{size}.mp4"] for size in SIZES]
        print("| seconds | small | ten times as large |\n|---|---|---|")
        for name, commands in rows.items():
            print(f"| {name} |", " | ".join(measure([*each, *settings], folder) for each in commands), "|", flush=True)


if __name__ == "__main__":
    main()
