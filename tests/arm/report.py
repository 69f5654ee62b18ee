"""Judges what run.sh measured: report.py FOLDER. Exits with 1 if the events differ or a target is missed."""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

MOST_INSTRUCTIONS = 1.5e6
ONE_FRAME_S = 0.11  # at 10 fps; ARM fuses multiplies and adds, so a threshold may be crossed a frame apart
SLOW_A53 = 0.5e9  # instructions a second: 1 GHz, assuming two cycles each
FPS = 30

folder = Path(sys.argv[1])
texts = [(folder / name).read_text() for name in ("x86.jsonl", "arm.jsonl")]
x86, arm = ([json.loads(line) for line in text.splitlines()] for text in texts)
same = bool(x86) and [event["event_type"] for event in x86] == [event["event_type"] for event in arm]
apart = max((abs(one["t"] - other["t"]) for one, other in zip(x86, arm, strict=False)), default=0)
print(f"events: {len(x86)} on x86, {len(arm)} on ARM; same kinds in order: {same}; at most {apart:.3f} s apart")
print(f"        the same bytes: {texts[0] == texts[1]}")
for name, events, others in (("x86", x86, arm), ("ARM", arm, x86)):
    for event in events:
        if not any(o["event_type"] == event["event_type"] and abs(o["t"] - event["t"]) <= ONE_FRAME_S for o in others):
            print(f"        only on {name}: {event['event_type']} at {event['t']}")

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
sys.exit(not (same and apart <= ONE_FRAME_S and neon and mean(frames) <= MOST_INSTRUCTIONS))
