"""How well each of the 13 parameters is recovered on simulated people, whose true values are known.

python -m benchmarks.recovery [--set KEY=VALUE ...]
"""

import argparse
import math

import numpy as np

from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.mesh.model import ACTIONS
from edge_tracker.simulator import Look, Person, Pose, background, noisy
from edge_tracker.tracking.tracker import FaceTracker

FPS, REST_S, MOVE_S = 30, 1.0, 2.0
NO_PERSPECTIVE = "tracker.field_of_view_deg=1"  # as the simulated person is drawn
PEOPLE, SEED = 8, 1000  # training draws its people from another seed
# How far each parameter is moved from rest: degrees, pixels, or a share of the action.
SWEEPS = {
    "pitch": 20,
    "yaw": 35,
    "roll": 25,
    "x": 40,
    "y": 30,
    "size": 12,
    **dict.fromkeys(ACTIONS, 0.8),
    "eyelid": -0.8,
}


def error(name: str, look: Look, config: Config) -> float:
    """Root mean square, while that one parameter goes out and back. A pose parameter goes both ways."""
    tracker, person, room, rng = (
        FaceTracker(config.face, config.tracker),
        Person(look),
        background(),
        np.random.default_rng(0),
    )
    errors = []
    for index in range(int((REST_S + MOVE_S) * FPS)):
        phase = max(index / FPS - REST_S, 0) / MOVE_S
        amount = math.sin(math.pi * phase) ** 2 if name in ACTIONS else math.sin(math.tau * phase)
        pose = Pose()._replace(**{name: getattr(Pose(), name) + SWEEPS[name] * amount})
        image = room.copy()
        person.draw(image, pose)
        face = tracker.track(Frame(noisy(image, rng), index / FPS))
        if phase:
            errors.append(getattr(face, name) - getattr(pose, name) if face else math.inf)
    return float(np.sqrt(np.mean(np.square(errors))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    config = load_config(None, [NO_PERSPECTIVE, *parser.parse_args().set])
    rng = np.random.default_rng(SEED)
    looks = [Look.random(rng) for _ in range(PEOPLE)]
    print("| parameter | moved by | error, default person | median of others | worst of them |\n|---|---|---|---|---|")
    for name, sweep in SWEEPS.items():
        default, *others = (error(name, look, config) for look in (Look(), *looks))
        print(f"| {name} | {abs(sweep)} | {default:.2f} | {np.median(others):.2f} | {max(others):.2f} |")


if __name__ == "__main__":
    main()
