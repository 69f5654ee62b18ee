"""Each blink's timings against the truth, on simulated people at 30 frames a second.

python -m benchmarks.blink_shape
"""

import numpy as np

from edge_tracker import Watcher
from edge_tracker.mesh.model import ORDINARY_LID
from edge_tracker.simulator import Look, Person, Pose, background, noisy

FPS, REST_S, PEOPLE, SEED = 30, 1.0, 24, 1000
PHASES = ("closing_s", "closed_s", "reopening_s")
BLINKS = ((0.07, 0.06, 0.14), (0.1, 0.1, 0.2), (0.13, 0.2, 0.3), (0.1, 0.35, 0.4))


def errors(look: Look) -> np.ndarray:
    """In frames, for each blink and phase. The lids move at a steady speed."""
    times = np.cumsum([seconds for blink in BLINKS for seconds in (REST_S, *blink)])
    lids = ORDINARY_LID * np.tile([1, 0, 0, 1], len(BLINKS))
    watcher, person, room, rng, events = Watcher(), Person(look), background(), np.random.default_rng(0), []
    for t in np.arange(0, times[-1] + REST_S, 1 / FPS):
        image = room.copy()
        person.draw(image, Pose(eyelid=float(np.interp(t, times, lids))))
        events += watcher.process(noisy(image, rng), t).events
    found = [[event[phase] for phase in PHASES] for event in events if event["event_type"] == "blink"]
    return (np.array(found) - BLINKS) * FPS


if __name__ == "__main__":
    rng = np.random.default_rng(SEED)
    everybody = np.concatenate([errors(look) for look in (Look(), *(Look.random(rng) for _ in range(PEOPLE)))])
    print("| phase | mean error, frames | its mean size | within a frame |\n|---|---|---|---|")
    for phase, each in zip(PHASES, everybody.T, strict=True):
        sizes = np.abs(each)
        print(f"| `{phase}` | {each.mean():+.2f} | {sizes.mean():.2f} | {(sizes <= 1).sum()} of {len(each)} |")
