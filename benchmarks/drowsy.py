"""Whether the stretches labelled `looks_drowsy` read drowsier than the same people's other stretches.

python -m benchmarks.drowsy CLIPS [--set KEY=VALUE ...]
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.accuracy import read_labels
from benchmarks.scoring import Labels
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.watcher import Watcher

SIGNS = ("microsleep", "yawn", "nod", "drowsy")


def add_clip(clip: Path, labels: Labels, config: Config, drowsy: Counter, alert: Counter) -> None:
    watcher = Watcher(config)
    with VideoFile(clip) as video:
        for frame in video:
            tally = drowsy if any(a <= frame.t <= b for a, b in labels.get("looks_drowsy", [])) else alert
            tally["seconds"] += 1 / video.fps
            result = watcher.see(frame)
            for event in result.events:
                tally[event.event_type] += 1
                tally["blink_s"] += event.duration_s if event.event_type == "blink" else 0
                tally["reopening_s"] += event.reopening_s or 0
            if (openness := result.status.openness) is not None:
                tally.update(seen=1, openness=openness, shut=int(openness < config.eyes.closed_threshold))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    clips, config = read_labels(args.clips), load_config(None, args.set)
    people = {labels["person"] for labels in clips.values() if "looks_drowsy" in labels}
    tallies = {"looks drowsy": Counter(), "the rest": Counter()}
    for clip, labels in clips.items():
        if labels["person"] in people:
            add_clip(clip, labels, config, *tallies.values())
    columns = ["stretches", "seconds", "mean openness", "share shut", "mean blink, s", "mean reopening, s", *SIGNS]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    for name, tally in tallies.items():
        means = tally["openness"] / tally["seen"], tally["shut"] / tally["seen"], tally["blink_s"] / tally["blink"]
        means += (tally["reopening_s"] / tally["blink"],)
        cells = [name, f"{tally['seconds']:.0f}", *(f"{mean:.3f}" for mean in means), *(tally[kind] for kind in SIGNS)]
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
