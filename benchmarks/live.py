"""CPU a frame as a board pays it: whole processes, given raw 640x480 frames in real time.

python -m benchmarks.live VIDEO... [--peers PYTHON] [--runs N] [--seconds S] [--set KEY=VALUE ...]

Each video's first seconds are written out raw. `edge-tracker run` plays them, connected to Mosquitto with a subscriber,
and so does each peer of `peers.py`, in the environment of PYTHON. CPU time is over all threads, and leaves out
start-up. An empty seat is the last row.
"""

import argparse
import os
import subprocess
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import COMMAND
from benchmarks.cpu import resized
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.frame import Frame, Image
from edge_tracker.simulator import background, noisy
from tests.broker import Broker

WIDTH, HEIGHT, FPS = 640, 480, 30
SECONDS, START_UP_S, TAIL_S = 14, 3.0, 0.5
PEERS = ("mediapipe-refined", "dlib")


def write_raw(path: Path, images: Iterable[Image]) -> float:
    """Gives its length in seconds."""
    count = 0
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{FPS}:1 Ip A1:1 C420jpeg\n".encode())
        for image in images:
            file.writelines([b"FRAME\n", image.tobytes(), b"\x80" * (image.size // 2)])
            count += 1
    return count / FPS


def cpu_s(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def measure(command: list, seconds: float) -> tuple[float, float]:
    """Milliseconds of CPU a frame, and peak memory in MB."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(START_UP_S)
        before, began = cpu_s(process.pid), time.monotonic()
        time.sleep(seconds - START_UP_S - TAIL_S)
        spent, frames = cpu_s(process.pid) - before, (time.monotonic() - began) * FPS
        status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
        process.terminate()
    return spent / frames * 1e3, int(status["VmHWM"].split()[0]) * 1024 / 1e6


def ours(raw: Path, seconds: float, settings: list[str]) -> tuple[float, float]:
    with TemporaryDirectory() as folder, Broker(Path(folder)) as broker:
        broker.listen("+/+/alert")
        settings = [f"camera.source={raw}", f"state_dir={folder}", *broker.settings, *settings]
        return measure([COMMAND, "run", *(f"--set={setting}" for setting in settings)], seconds)


def scene(path: Path | None, seconds: int = SECONDS) -> Iterable[Image]:
    if path is None:
        room, rng = background(WIDTH, HEIGHT), np.random.default_rng(0)
        return (noisy(room, rng) for _ in range(seconds * FPS))
    with VideoFile(path) as video:
        frames = [Frame(image.copy(), t) for image, t in islice(video, seconds * FPS)]
    return (frame.image for frame in resized(frames, WIDTH, HEIGHT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--peers", type=Path, metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=SECONDS, help="of each video; a minute takes 830 MB")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    peers = PEERS if args.peers else ()
    print("| video | edge-tracker |", "".join(f"{peer} | " for peer in peers), "\n" + "|---" * (2 + len(peers)) + "|")
    with TemporaryDirectory() as folder:
        raw = Path(folder, "raw.y4m")
        for path in (*args.videos, None):
            seconds = write_raw(raw, scene(path, args.seconds))
            os.sync()
            for _ in range(args.runs if path else 1):
                results = [ours(raw, seconds, args.set)]
                script = Path(__file__).with_name("peers.py")
                results += [measure([args.peers, script, peer, raw, str(FPS)], seconds) for peer in peers if path]
                cells = (f"{ms:.3f} ms, {mb:.1f} MB" for ms, mb in results)
                print(f"| {path.stem if path else 'an empty seat'} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
