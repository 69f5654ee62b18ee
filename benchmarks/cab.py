"""Things that happen in a cab, painted onto the clips of a held blink (`sleep_`) and of a stare (`stare_`).

python -m benchmarks.cab CLIPS [--set KEY=VALUE ...]

Each clip's first ten seconds are used. A sleeper's alarm must come in time and last; a starer must raise nothing.
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.accuracy import read_labels
from benchmarks.scoring import Labels
from edge_tracker import Watcher
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.frame import Image
from edge_tracker.rules.kinds import KINDS
from edge_tracker.simulator import noisy
from edge_tracker.tracking.face_state import FaceState

SECONDS, ON_TIME_S, SLUMP_S = 10, 1.5, 3.5


class Moment(NamedTuple):
    t: float
    shut_at: float  # infinite for a starer
    face: FaceState  # where it is in the clean clip


def fence(image: Image, now: Moment) -> Image:
    """Slanted, hard-edged bars of shade, as from a bridge's girders, five a second."""
    rows, columns = np.indices(image.shape, np.float32)
    wave = np.sin((columns + 0.6 * rows) * (4 / now.face.size) + 31 * now.t)
    return cv2.convertScaleAbs(image * (0.8 + np.clip(2 * wave, -0.4, 0.4)))


def wiper(image: Image, now: Moment) -> Image:
    """A dark arm that rests across the eyes for 1.4 s, starting at 5.5 s."""
    x, y, size = now.face.x, now.face.y + 12 * now.face.size * max(abs(now.t - 6.2) - 0.7, 0), now.face.size
    ends = (round(x - 3 * size), round(y + 0.3 * size)), (round(x + 3 * size), round(y - 0.3 * size))
    return cv2.line(image.copy(), *ends, 25, round(0.55 * size), cv2.LINE_AA)


def gauze(image: Image, now: Moment) -> Image:
    """A square of pale gauze, with a crease, over the picture's left eye."""
    size, turn = now.face.size, math.radians(now.face.roll)
    reach = size * math.cos(math.radians(now.face.yaw)) / 2
    x, y, half = (
        round(now.face.x - reach * math.cos(turn)),
        round(now.face.y - reach * math.sin(turn)),
        round(0.33 * size),
    )
    covered = cv2.rectangle(image.copy(), (x - half, y - half), (x + half, y + half), 215, cv2.FILLED)
    return cv2.line(covered, (x - half, y + half // 3), (x + half, y - half // 4), 185, 1, cv2.LINE_AA)


def falls_back(image: Image, now: Moment) -> Image:
    """The seat gives way: the sleeper shrinks, and leaves by the top right in 1.2 s."""
    gone = min(max(now.t - now.shut_at, 0) / 1.2, 1) ** 2
    move = cv2.getRotationMatrix2D((now.face.x, now.face.y), -30 * gone, 1 - 0.4 * gone)
    move[:, 2] += gone * np.array([0.5 * image.shape[1], -0.8 * image.shape[0]])
    return cv2.warpAffine(image, move, image.shape[::-1], borderValue=70)


def poster(image: Image, now: Moment) -> Image:
    """A picture of the same person, 0.85 times the size and mirrored, beside them from the start."""
    still = _kept.setdefault("poster", cv2.resize(image[:, ::-1], None, fx=0.85, fy=0.85))
    return np.hstack([np.pad(still, ((0, len(image) - len(still)), (0, 0)), "edge"), image])


def distant(image: Image, now: Moment) -> Image:
    """21 pixels between the eyes, low on the right of 640x480."""
    scale = _kept.setdefault("scale", 21 / now.face.size)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:400, :560]
    return np.pad(small, ((460 - small.shape[0], 20), (610 - small.shape[1], 30)), constant_values=110)


_kept: dict[str, object] = {}  # for the length of one run
STAGINGS: dict[str, Callable[[Image, Moment], Image]] = {
    staging.__name__: staging for staging in (fence, wiper, gauze, falls_back, poster, distant)
}


def trial(name: str, clip: Path, labels: Labels, config: Config) -> str:
    shut_at = labels["shut"][0][0] if labels.get("shut") else math.inf
    guide, watcher, rng, face, events = Watcher(config), Watcher(config), np.random.default_rng(0), None, []
    _kept.clear()
    with VideoFile(clip) as video:
        for frame in takewhile(lambda frame: frame.t < SECONDS, video):
            face = guide.tracker.track(frame) or face
            result = watcher.process(noisy(STAGINGS[name](frame.image, Moment(frame.t, shut_at, face)), rng), frame.t)
            events += result.events
    kinds = {event["event_type"]: event["t"] for event in reversed(events)}
    if shut_at == math.inf:
        alerts = [kind for kind in kinds if KINDS[kind].is_alert]
        return "false" if alerts else "right" if result.level == "awake" or name == "poster" else "blind"
    if "microsleep" not in kinds:
        return "silent" if result.level == "awake" else "blind"
    on_time = kinds["microsleep"] <= shut_at + (SLUMP_S if name == "falls_back" else ON_TIME_S)
    return "dropped" if "eyes_opened" in kinds else "right" if on_time else "late"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    config = load_config(None, args.set)
    clips = {
        clip: labels for clip, labels in read_labels(args.clips).items() if clip.stem.startswith(("sleep_", "stare_"))
    }
    with ProcessPoolExecutor() as pool:
        for name in STAGINGS:
            some = {clip: labels for clip, labels in clips.items() if labels.get("shut") or name != "falls_back"}
            results = list(pool.map(partial(trial, name, config=config), some, some.values()))
            wrong = (f"{clip.stem}: {result}" for clip, result in zip(some, results, strict=True) if result != "right")
            print(name, dict(Counter(results)), *wrong, sep="\n    ", flush=True)


if __name__ == "__main__":
    main()
