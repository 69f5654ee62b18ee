"""The papers' comparisons, on a clip with labelled blinks (theirs was Talking Face).

python -m benchmarks.papers CLIP.mp4 [--set KEY=VALUE ...]      (labels.json lies beside the clip)

The trackers run bare, with no anchor, from two seconds before each blink. Disturbance is how far a parameter strays,
at most, from the straight line between its values just before and just after; the median over blinks is given.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace as changed

from benchmarks import cpu
from benchmarks.accuracy import judge, read_labels
from benchmarks.scoring import Span, figure
from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.kernels.layout import PITCH, POSE, SIZE, Y
from edge_tracker.mesh.builtin import builtin_mesh, vertex
from edge_tracker.mesh.model import ACTIONS, ORDINARY_LID, Mesh
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.finder import Finder, open_finder

LEAD_S, MARGIN_S, CONTROL_S = 2.0, 0.08, 0.8
BROW_LOWER = POSE + ACTIONS.index("brow_lower")
EYE_OUTLINE = "eye_inner upper_lid_inner upper_lid_outer eye_outer lower_lid_outer lower_lid_inner".split()  # noqa: SIM905


def with_open_eyes(mesh: Mesh) -> Mesh:
    """The first paper's face: the eyeballs are part of the texture, and no parameter moves the lids."""
    outlines = [[vertex(name, side) for name in EYE_OUTLINE] for side in (-1, 1)]
    eyeballs = [[ring[0], ring[i], ring[i + 1]] for ring in outlines for i in range(1, len(ring) - 1)]
    actions = mesh.action_units.copy()
    opened, actions[-1] = mesh.vertices + ORDINARY_LID * actions[-1], 0
    return mesh._replace(vertices=opened, triangles=np.vstack([mesh.triangles, eyeballs]), action_units=actions)


def engines(width: int, height: int) -> dict[str, Engine]:
    mesh = builtin_mesh()
    with_eyes, without, first, both = (Engine(each, width, height) for each in (with_open_eyes(mesh), mesh, mesh, mesh))
    for engine in (with_eyes, without, first):
        engine.kernels.work["trackers"] = 1
    without.kernels.work["fast"]["first"] = without.patch.eye_pixels
    return {
        "one tracker, eyes in the patch": with_eyes,
        "one tracker, eyes cut out": without,
        "tracker 1 alone, with its lid search": first,
        "trackers 1 and 2": both,
    }


def disturbance(engine: Engine, finder: Finder, frames: list[Frame], span: Span) -> list[float]:
    """Pitch in degrees, y and size in hundredths of the size, the brow lowerer, and microseconds a frame."""
    first, *rest = (frame for frame in frames if span[0] - LEAD_S <= frame.t <= span[1] + MARGIN_S)
    engine.inspect(first.image, max(finder.find(first.image), key=lambda face: face.size))
    engine.fit_shape()
    engine.kernels.begin(first.image, 1.0)
    states, spent, before = [], 0.0, first.t
    for image, t in rest:
        began = time.process_time()
        engine.kernels.follow(image, t - before)
        spent, before = spent + time.process_time() - began, t
        if t >= span[0] - MARGIN_S:
            states.append(engine.kernels.work["q"].copy())
    stray = np.abs(np.array(states) - np.linspace(states[0], states[-1], len(states))).max(0)
    size = states[0][SIZE] / 100
    return [np.degrees(stray[PITCH]), stray[Y] / size, stray[SIZE] / size, stray[BROW_LOWER], spent / len(rest) * 1e6]


def compare(clip: Path, config: Config) -> None:
    labels, finder = read_labels(clip.parent)[clip], open_finder(config.face)
    with VideoFile(clip) as video:
        frames = list(video)
    blinks = [blink for blink in labels["blinks"] if blink[0] > LEAD_S + CONTROL_S]
    print("| patch | trackers | pitch, ° | y, % | size, % | brow | µs a frame |\n|---|---|---|---|---|---|---|")
    for patch in ("40x42", "80x84"):
        variants = engines(*map(int, patch.split("x")))
        rows = [(name, engine, blinks) for name, engine in variants.items()]
        rows.append(("the same, between blinks", rows[-1][1], [(a - CONTROL_S, b - CONTROL_S) for a, b in blinks]))
        for name, engine, spans in rows:
            *strays, cost = np.median([disturbance(engine, finder, frames, span) for span in spans], axis=0)
            print(f"| {patch} | {name} |", " | ".join(f"{stray:.2f}" for stray in strays), f"| {cost:.0f} |")
    print("\n| patch | blink F1 | watched | µs a frame, whole pipeline |\n|---|---|---|---|")
    for patch in ("40x42", "80x84"):
        sized = changed(config, tracker=changed(config.tracker, patch=patch))
        figures = {name: figure(name, tally) for name, tally in judge(clip, labels, sized)}
        blink = figures[f"blink_{labels['group']}"]
        print(f"| {patch} | {blink:.3f} | {figures['watched']:.3f} | {cpu.ours(frames, sized)[0]:.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    compare(args.clip, load_config(None, args.set))
