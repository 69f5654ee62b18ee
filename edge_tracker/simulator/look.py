"""Who the simulated person is: what stays the same from frame to frame."""

from dataclasses import dataclass

import numpy as np

from edge_tracker.mesh.builtin import SHAPE_UNITS


@dataclass(frozen=True)
class Look:
    """Tones run from 0 (black) to 1 (white)."""

    skin: float = 0.68  # 0.2 is very dark skin, 0.85 very light
    shape: tuple[float, ...] = (0.0,) * len(SHAPE_UNITS)  # weights of the mesh's shape units, about -1 to 1
    aperture: float = 1.0  # scales the eyelid action: 0.55 is a narrow eye
    iris: float = 0.22
    lashes: float = 1.0  # the lash line's thickness, against an ordinary one's
    crease: float = 0.6  # depth of the upper lid's fold, 0 to 1
    brows: float = 1.0  # thickness, against ordinary ones'
    hair: float = 0.16
    hairline: float = 0.4  # 0 is a fringe down to the brows, 1 is balding
    beard: float = 0.0  # 0.3 is stubble, 1 a full beard
    shirt: float = 0.3
    glasses: bool = False
    sunglasses: bool = False
    rims: float = 0.12  # tone of either's frame
    mask: bool = False
    seed: int = 0  # of the grain in skin and hair

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Look":
        """Anybody whose eyes and mouth can be seen. Add sunglasses or a mask with `dataclasses.replace`."""
        skin = rng.uniform(0.2, 0.85)
        return cls(
            skin=skin,
            shape=tuple(rng.uniform(-0.8, 0.8, len(SHAPE_UNITS)).tolist()),
            aperture=rng.uniform(0.55, 1.15),
            iris=skin * rng.uniform(0.15, 0.6),
            lashes=rng.uniform(0.6, 1.6),
            crease=rng.uniform(0, 1),
            brows=rng.uniform(0.55, 1.5),
            hair=skin * rng.triangular(0.08, 0.15, 0.9),
            hairline=rng.uniform(0, 1),
            beard=rng.uniform(0.2, 1) * (rng.random() < 0.25),
            shirt=rng.uniform(0.1, 0.9),
            glasses=rng.random() < 0.3,
            rims=rng.triangular(0.03, 0.08, 0.7),
            seed=int(rng.integers(2**31)),
        )
