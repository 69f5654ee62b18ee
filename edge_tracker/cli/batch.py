"""`replay` on many videos. Each gets a process of its own, so that not even a decoder's crash stops the rest."""

import json
import multiprocessing
import os
import signal
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from edge_tracker.cli.playback import Outputs, play_file, with_progress
from edge_tracker.config.schema import Config
from edge_tracker.errors import EdgeTrackerError
from edge_tracker.vehicle.recorded import RecordedVehicle

SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".dv", ".y4m"),
    *(".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".h264", ".264", ".h265", ".hevc", ".mjpg", ".mjpeg"),
}


class Played(NamedTuple):
    printed: str  # the events, as far as the video went
    error: str | None


def play_all(
    paths: list[Path], out: Path | None, jobs: int | None, config: Config, vehicle: RecordedVehicle | None
) -> int:
    """Report on the videos in order, whichever finishes first. Gives the exit code."""
    videos = list({video.resolve(): video for path in paths for video in _videos_in(path)}.values())
    if not videos:
        raise EdgeTrackerError(f"no videos in {', '.join(map(str, paths))}")
    stems = [out / name for name in _names(videos)] if out else [None] * len(videos)
    for folder in {stem.parent for stem in stems if stem}:
        folder.mkdir(parents=True, exist_ok=True)
    multiprocessing.set_forkserver_preload([__name__])
    failed = 0
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(jobs or len(os.sched_getaffinity(0)))
        stack.callback(_stop, pool)
        played = pool.map(partial(_play_apart, config, vehicle), videos, stems)
        results = with_progress(stack, zip(videos, played, strict=True), len(videos), "videos")
        for done, (video, (printed, error)) in enumerate(results, 1):
            if not out:
                for line in printed.splitlines():
                    print(json.dumps({"file": str(video), **json.loads(line)}), flush=True)
            failed += error is not None
            events = printed.count("\n")
            print(f"[{done}/{len(videos)}]", error or f"{video}: {events} events", file=sys.stderr)
    if failed:
        raise EdgeTrackerError(f"{failed} of {len(videos)} videos failed")
    return 0


def _videos_in(path: Path) -> list[Path]:
    """Hidden files are left out: a Mac leaves a `._name.mp4` beside each video on a memory card."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and not file.is_dir())
    return sorted(file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts))


def _names(videos: list[Path]) -> list[Path]:
    """Each one's path below the folder that they share, with no suffix unless that alone tells two apart."""
    whole = [Path(os.path.abspath(video)) for video in videos]  # noqa: PTH100 - `resolve` would rename a link
    shared = os.path.commonpath([path.parent for path in whole])
    uses = Counter(path.with_suffix("") for path in whole)
    return [(path if uses[path.with_suffix("")] > 1 else path.with_suffix("")).relative_to(shared) for path in whole]


def _play_apart(config: Config, vehicle: RecordedVehicle | None, video: Path, stem: Path | None) -> Played:
    context = multiprocessing.get_context("forkserver")
    try:
        with ProcessPoolExecutor(1, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as process:
            return process.submit(_play, config, vehicle, video, stem).result()
    except BrokenProcessPool:
        return Played("", f"{video}: the process that read it died")


def _play(config: Config, vehicle: RecordedVehicle | None, video: Path, stem: Path | None) -> Played:
    outputs, printed, error = Outputs(Path(f"{stem}.frames.csv") if stem else None), StringIO(), None
    try:
        with redirect_stdout(printed):
            play_file(video, outputs, config, vehicle, progress=False)
    except (EdgeTrackerError, OSError) as fault:
        error = str(fault)
    if stem and (printed.tell() or not error):
        Path(f"{stem}.events.jsonl").write_text(printed.getvalue())
    return Played(printed.getvalue(), error)


def _stop(pool: ThreadPoolExecutor) -> None:
    """After Ctrl-C or a closed pipe, leave no video playing."""
    pool.shutdown(wait=False, cancel_futures=True)
    for process in multiprocessing.active_children():
        process.terminate()
