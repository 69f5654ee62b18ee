"""CPU a frame, from a camera's frame to its events: edge-tracker beside MediaPipe and dlib, on the same frames.

python -m benchmarks.cpu VIDEO... [--peers PYTHON] [--set KEY=VALUE ...]

PYTHON is the interpreter of an environment made for `peers.py`. Frames are decoded beforehand. Each figure is the
process's CPU time over all its threads, from the second frame on, in the best of three passes.
"""

import argparse
import subprocess
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.tracking import engine
from edge_tracker.watcher import Watcher

PEERS = ("mediapipe-refined", "mediapipe-plain", "dlib")
PASSES, MOST_FRAMES = 3, 1200
SIZES = ((320, 240), (640, 480), (1920, 1080))


def ours(frames: list[Frame], config: Config) -> tuple[float, float]:
    """The mean and the slowest frame, in microseconds."""
    passes = []
    for _ in range(PASSES):
        watcher, stamps = Watcher(config), []
        for frame in frames:
            watcher.see(frame)
            stamps.append(time.process_time())
        passes.append(np.diff(stamps) * 1e6)
    return float(np.mean(passes, axis=1).min()), float(np.min(passes, axis=0).max())


def theirs(python: Path, frames: list[Frame], fps: float) -> list[float]:
    with TemporaryDirectory() as folder:
        file = Path(folder, "frames.npy")
        np.save(file, [frame.image for frame in frames])

        def seconds(peer: str) -> float:
            command = [python, Path(__file__).with_name("peers.py"), peer, file, str(fps)]
            return float(subprocess.run(command, check=True, capture_output=True).stdout)

        return [min(seconds(peer) for _ in range(PASSES)) / (len(frames) - 1) * 1e6 for peer in PEERS]


def resized(frames: list[Frame], width: int, height: int) -> list[Frame]:
    """The same scene, as high as asked, and widened with black where its shape differs."""
    scale = min(width / frames[0].image.shape[1], height / frames[0].image.shape[0])
    scaled = (cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for image, _ in frames)
    padded = (np.pad(image, ((0, height - image.shape[0]), (0, width - image.shape[1]))) for image in scaled)
    return [Frame(image, frame.t) for image, frame in zip(padded, frames, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--peers", type=Path, metavar="PYTHON")
    parser.add_argument("--sizes", action="store_true", help="also time each scene at three frame sizes")
    parser.add_argument("--trackers", type=int, choices=(0, 2), default=2, help="0 leaves the networks by themselves")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    config, engine.TRACKERS = load_config(None, args.set), args.trackers
    columns = ["clip", "frames", "edge-tracker, µs", "its slowest frame"]
    columns += [*(f"at {w}x{h}" for w, h in SIZES if args.sizes), *(PEERS if args.peers else ())]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    rows = []
    for path in args.videos:
        with VideoFile(path) as video:
            frames = list(islice(video, MOST_FRAMES))
        row = [len(frames), *ours(frames, config)]
        row += [ours(resized(frames, *size), config)[0] for size in SIZES if args.sizes]
        row += theirs(args.peers, frames, video.fps) if args.peers else []
        print(f"| {path.stem} |", " | ".join(f"{value:.0f}" for value in row), "|", flush=True)
        rows.append(row)
    table = np.array(rows)
    overall = np.average(table, axis=0, weights=table[:, 0])
    overall[0], overall[2] = table[:, 0].sum(), table[:, 2].max()
    print("| all |", " | ".join(f"{value:.0f}" for value in overall), "|")


if __name__ == "__main__":
    main()
