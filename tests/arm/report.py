"""Judges what run.sh measured: report.py FOLDER. Exits with 1 if the alerts or blinks differ or a target is missed."""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

MOST_INSTRUCTIONS, LEAST_BLINKS, QUEUE_S = 1e6, 0.98, 0.2
ROUTINE = ("blink", "yawn", "nod", "face_found", "face_lost", "eyes_hidden", "eyes_visible")
ONE_FRAME_S = 0.11  # at 10 fps; should the detector ever round differently, a threshold may be crossed a frame apart
SLOW_A53 = 0.5e9  # instructions a second: 1 GHz, assuming two cycles each
FPS = 30

folder = Path(sys.argv[1])
texts = [(folder / name).read_text() for name in ("x86.jsonl", "arm.jsonl")]
x86, arm = ([json.loads(line) for line in text.splitlines()] for text in texts)
alerts = [[event for event in events if event["event_type"] not in ROUTINE] for events in (x86, arm)]
same = [event["event_type"] for event in alerts[0]] == [event["event_type"] for event in alerts[1]]
apart = max((abs(one["t"] - other["t"]) for one, other in zip(*alerts, strict=False)), default=0)
print(f"alerts: {len(alerts[0])} on x86, {len(alerts[1])} on ARM; the same: {same}; at most {apart:.3f} s apart")
blinks = [[event for event in events if event["event_type"] == "blink"] for events in (x86, arm)]
paired = sum(
    any(a["start"] < b["start"] + b["duration_s"] and b["start"] < a["start"] + a["duration_s"] for b in blinks[1])
    for a in blinks[0]
)
share = 2 * paired / sum(map(len, blinks)) if any(blinks) else 1.0
print(f"blinks: {len(blinks[0])} on x86, {len(blinks[1])} on ARM; {share:.1%} in both")
print(f"every field of every event the same: {x86 == arm}")

code = (folder / "compiled.s").read_text()
neon = len(re.findall(r"\bf(?:ml[as]|mul|add)\s+v\d+\.4s", code))
print(f"NEON: {neon} four-wide float instructions in the compiled module")

search, first, *frames = (b - a for a, b in pairwise(map(int, (folder / "counts").read_text().split())))
print(f"instructions a frame, in millions, over {len(frames)} frames after the first ({first / 1e6:.1f}):")
print(f"        mean {mean(frames) / 1e6:.3f}, median {median(frames) / 1e6:.3f}, most {max(frames) / 1e6:.1f}")
print(f"        a full face search {search / 1e6:.1f}")
behind = worst = 0.0
for count in frames:
    behind = max(0, behind - 1 / FPS) + count / SLOW_A53
    worst = max(worst, behind)
print(f"estimate, at {SLOW_A53:.0e} instructions a second and {FPS} fps: at most {worst:.3f} s behind the camera")
alike = x86 and same and apart <= ONE_FRAME_S and share >= LEAST_BLINKS
sys.exit(not (alike and neon and mean(frames) <= MOST_INSTRUCTIONS and worst <= QUEUE_S))
