"""Find what fools a face model: let it close in on scenery, and keep the places that it takes for a face.

usage: python -m training.decoys WEIGHTS YUNET CHIPS      (adds CHIPS/scenery-decoys.npy)
"""

import sys
from pathlib import Path

import numpy as np

from edge_tracker.config.tracking import Face
from edge_tracker.kernels.crops import FACE_DROP
from edge_tracker.mesh.builtin import builtin_mesh
from edge_tracker.simulator import background, noisy
from edge_tracker.tracking import networks
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.finder import open_finder
from edge_tracker.tracking.sighting import Sighting
from training.chips import SCALE, SIDE, cut, to_chip
from training.sampling import MIDDLE

TRIES, ROOMS = 10, 400
FOOLED, TRUE_FACE = 0.2, 0.96  # the few faces that YuNet missed in the scenery still score high when they are cut out
CENTRE = Sighting(MIDDLE, MIDDLE - FACE_DROP * SCALE, SCALE, 0, 0)


def main(weights: Path, yunet: str, folder: Path) -> None:
    networks.WEIGHTS = weights
    engine, finder, rng = Engine(builtin_mesh(), 40, 42), open_finder(Face(model=yunet)), np.random.default_rng(0)
    rooms = [noisy(background(SIDE, SIDE, seed), rng) for seed in range(1, ROOMS)]
    decoys = []
    for scene in [*np.load(folder / "scenery.npy"), *rooms]:
        starts = rng.normal((SIDE / 2, SIDE / 2.5, 0.85 * SCALE, 0, 0), (20, 20, 6, 15, 0), (TRIES, 5))
        best = max((engine.inspect(scene, Sighting(*start)) for start in starts), key=lambda face: face.score)
        if best.score > FOOLED and not any(face.sizes_from(best) < 2 for face in finder.find(scene)):
            decoys.append(cut(scene, to_chip(best.x, best.y, best.size, np.radians(best.roll))))
    decoys = [decoy for decoy in decoys if engine.inspect(decoy, CENTRE).score < TRUE_FACE]
    print(len(decoys), "decoys")
    np.save(folder / "scenery-decoys.npy", decoys)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
