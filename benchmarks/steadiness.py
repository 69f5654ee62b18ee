"""Whether an alarm hangs on a trifle: every clip mirrored, shifted by 3 pixels, and encoded again.

python -m benchmarks.steadiness CLIPS [--set KEY=VALUE ...]

A clip's verdict is the list of its closures that were alarmed rightly, and whether it had a false alarm.
"""

import argparse
import subprocess
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.accuracy import judge, read_labels
from benchmarks.scoring import Labels
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config

CHANGE = "-vf hflip,crop=iw-4:ih-4:3:3:exact=1 -fps_mode passthrough -preset ultrafast -crf 20 -threads 1"


def verdict(clip: Path, labels: Labels, config: Config) -> list[tuple[str, bool]]:
    tallies = judge(clip, labels, config)
    return [
        (name, bool(tally["false"] + tally["missed"]))
        for name, tally in tallies
        if name.startswith(("closure", "false_al"))
    ]


def differs(clip: Path, labels: Labels, config: Config) -> bool:
    with TemporaryDirectory() as folder:
        changed = Path(folder, clip.name)
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", clip, *CHANGE.split(), changed], check=True)
        return verdict(clip, labels, config) != verdict(changed, labels, config)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    clips = read_labels(args.clips)
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(differs, config=load_config(None, args.set)), clips, clips.values())
        changed = [clip.stem for clip, result in zip(clips, results, strict=True) if result]
    print(f"{len(changed)} of {len(clips)} verdicts changed:", *changed)


if __name__ == "__main__":
    main()
