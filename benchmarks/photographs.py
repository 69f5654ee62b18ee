"""Photographs of people whom the models never saw, each shown to a new Watcher as three seconds of video.

python -m benchmarks.photographs FACES MARKS TEACHER.npz [--set KEY=VALUE ...] [--faults]

MARKS and TEACHER.npz come from training/recipe.sh. The marks scale each face to 40 pixels between the eyes, and give
the peer's verdict: MediaPipe's eye aspect ratio on the still photograph.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from edge_tracker import Watcher
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.simulator import noisy
from training.archives import pictures
from training.eye_labels import all_states
from training.labels import EYE_CORNERS, LOWER_LIDS, UPPER_LIDS
from training.people import is_stranger

SECONDS, FPS, FRAME, SIZE, SWAY = 3, 10, (320, 240), 40, 1.5
PEER_SHUT = 0.15  # its eye aspect ratio under which the eyes count as shut
WIDEST_PAN, STEEPEST_TILT, LOOKING_DOWN = 45, 30, -30
OLD = ("60-69", "more than 70")


class Verdict(NamedTuple):
    alarm: bool
    awake: bool  # at the end
    no_face: bool
    gaze: tuple[float, float] | None  # the median yaw and pitch
    peer_alarm: bool


def judge(picture: np.ndarray, points: np.ndarray, config: Config) -> Verdict:
    left, right = (points[corners].mean(0) for corners in EYE_CORNERS)
    scale, (x, y, _) = SIZE / np.linalg.norm(right - left), (left + right) / 2
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.3 / scale)
    watcher, rng, results = Watcher(config), np.random.default_rng(0), []
    for t in np.arange(SECONDS * FPS) / FPS:
        shift = FRAME[0] / 2 - scale * x + SWAY * np.sin(2.1 * t), FRAME[1] / 2 - scale * y + SWAY * np.sin(1.3 * t)
        matrix = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
        results.append(
            watcher.process(noisy(cv2.warpAffine(smooth, matrix, FRAME, borderValue=float(picture.mean())), rng), t)
        )
    gazes = [(r.face.gaze_yaw, r.face.gaze_pitch) for r in results if r.face and r.face.gaze_yaw is not None]
    gaps = np.linalg.norm(points[UPPER_LIDS, :2] - points[LOWER_LIDS, :2], axis=2).mean(1)
    widths = np.linalg.norm(np.diff(points[EYE_CORNERS, :2], axis=1)[:, 0], axis=1)
    return Verdict(
        any(result.level == "asleep" for result in results),
        results[-1].level == "awake",
        results[-1].face is None,
        tuple(np.median(gazes, axis=0)) if gazes else None,
        (gaps / widths).mean() < PEER_SHUT,
    )


def judge_all(archive: Path, marks: Path, wanted, config: Config) -> list[tuple[dict[str, str], Verdict]]:
    marked = np.load(marks / f"{archive.stem}.npz")
    points = {
        name: some for name, some in zip(marked["files"], marked["points"], strict=True) if np.isfinite(some).all()
    }
    rows, images = zip(
        *((row, image) for row, image in pictures(archive) if row["file"] in points and wanted(row)), strict=True
    )
    with ProcessPoolExecutor() as pool:
        verdicts = pool.map(partial(judge, config=config), images, [points[row["file"]] for row in rows], chunksize=16)
        return list(zip(rows, verdicts, strict=True))


def groups(row: dict[str, str], state: str) -> list[str]:
    if state != "open":
        return [f"Eyes: {state}"]
    if row["picked"] == "hard":
        return ["Open, picked as hard"]
    return ["Open, all", f"Open, {row['race']}, {'60 and over' if row['age'] in OLD else 'under 60'}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("faces", "marks", "teacher"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--faults", action="store_true", help="name each photograph that is judged wrongly")
    args = parser.parse_args()
    config, states = load_config(None, args.set), all_states(args.teacher)

    def portrait(row: dict[str, str]) -> bool:
        return is_stranger(f"fairface_{Path(row['file']).stem}")

    def target(row: dict[str, str]) -> bool:
        near = abs(int(row["pan"])) <= WIDEST_PAN and abs(int(row["tilt"])) <= STEEPEST_TILT
        return near and is_stranger(f"pointing_{row['person']}")

    table, errors = defaultdict(list), []
    for row, verdict in judge_all(args.faces / "fairface.zip", args.marks, portrait, config):
        state = states[row["file"]]
        for group in groups(row, state):
            table[group].append(verdict)
        if args.faults and state != "unsure" and (verdict.alarm if state == "open" else verdict.awake):
            print(row["file"], state, row["picked"])
    looks = judge_all(args.faces / "pointing04.zip", args.marks, target, config)
    for row, verdict in looks:
        if int(row["tilt"]) == LOOKING_DOWN:
            table["Looking 30 degrees down"].append(verdict)
        if verdict.gaze:
            errors.append(np.add(verdict.gaze, (int(row["pan"]), int(row["tilt"]))))
    print("| photographs | count | alarm | `awake` | no face | MediaPipe: alarm |\n|---|---|---|---|---|---|")
    for group, verdicts in sorted(table.items()):
        shares = (
            np.mean([getattr(each, name) for each in verdicts]) for name in ("alarm", "awake", "no_face", "peer_alarm")
        )
        print(f"| {group} | {len(verdicts)} |", " | ".join(f"{share:.1%}" for share in shares), "|")
    (yaw, pitch), both = np.abs(errors).mean(0), np.linalg.norm(errors, axis=1).mean()
    print(f"\nGaze, in {len(errors)} of {len(looks)}: mean error {both:.1f} degrees (yaw {yaw:.1f}, pitch {pitch:.1f})")


if __name__ == "__main__":
    main()
