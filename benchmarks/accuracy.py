"""Score the product on a folder of labelled clips.

python -m benchmarks.accuracy CLIPS [--set KEY=VALUE ...] [--degrade KIND] [--only TEXT] [--strangers] [OPTION ...]
"""

import argparse
import json
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.degrade import DEGRADATIONS
from benchmarks.scoring import Labels, figure, tallies
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.tracking import engine, networks
from edge_tracker.watcher import Watcher
from training.people import is_stranger


def read_labels(folder: Path) -> dict[Path, Labels]:
    named = json.loads((folder / "labels.json").read_text())
    return {folder / f"{name}.mp4": labels | {"name": name} for name, labels in named.items()}


def judge(clip: Path, labels: Labels, config: Config, degrade: str = "none") -> list[tuple[str, Counter]]:
    watcher = Watcher(config)
    with VideoFile(clip, config.camera.rotate) as video:
        events = [event for frame in DEGRADATIONS[degrade](video) for event in watcher.see(frame).events]
    return list(tallies(events, labels))


def totals(results: list[list[tuple[str, Counter]]]) -> dict[str, Counter]:
    summed: dict[str, Counter] = defaultdict(Counter)
    for result in results:
        for name, tally in result:
            summed[name].update(tally)
    return dict(sorted(summed.items()))


def set_up(weights: Path, trackers: int) -> None:
    networks.WEIGHTS, engine.TRACKERS = weights, trackers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of .mp4 files and labels.json")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--degrade", choices=DEGRADATIONS, default="none")
    parser.add_argument("--only", default="", help="clips whose name holds this")
    parser.add_argument("--strangers", action="store_true", help="only the people whom the models never saw")
    parser.add_argument("--weights", type=Path, default=networks.WEIGHTS, help="a folder with eye.npz and face.npz")
    parser.add_argument("--trackers", type=int, choices=(0, 2), default=2, help="0 leaves the networks by themselves")
    parser.add_argument("--faults", action="store_true", help="list each clip's faults")
    args = parser.parse_args()
    clips = {
        clip: labels
        for clip, labels in read_labels(args.clips).items()
        if args.only in clip.stem and (is_stranger(labels["person"]) or not args.strangers)
    }
    run = partial(judge, config=load_config(None, args.set), degrade=args.degrade)
    with ProcessPoolExecutor(initializer=set_up, initargs=(args.weights, args.trackers)) as pool:
        results = list(pool.map(run, clips, clips.values()))
    for clip, result in zip(clips, results, strict=True):
        for name, tally in result:
            if args.faults and tally["false"] + tally["missed"] >= 1:
                print(f"{clip.stem}: {name} {dict(+tally)}")
    print("| figure | value | right | false | missed |\n|---|---|---|---|---|")
    for name, tally in totals(results).items():
        counts = " | ".join(f"{tally[kind]:.0f}" for kind in ("right", "false", "missed"))
        print(f"| `{name}` | {figure(name, tally):.3f} | {counts} |")


if __name__ == "__main__":
    main()
