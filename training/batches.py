"""Which chips each batch is drawn from."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from training.eye_samples import eye_batch
from training.face_samples import face_batch

BATCH = 192
Batches = Callable[[], tuple[np.ndarray, np.ndarray]]


def evenly(groups: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """The chance of each item, with a large group (a person) weighing little more than a small."""
    _, group, counts = np.unique(groups, return_inverse=True, return_counts=True)
    weight = emphasis / counts[group] ** 0.7
    return weight / weight.sum()


def batches(model: str, folder: Path, mrl_file: Path, rng: np.random.Generator) -> Batches:
    parts = [np.load(path) for path in sorted(folder.glob("*.npz"))]
    chips, depths, labels = (np.concatenate([part[key] for part in parts]) for key in ("chips", "depths", "labels"))
    scenery = np.concatenate([np.load(path) for path in sorted(folder.glob("scenery*.npy"))])
    noise = rng.standard_normal(1 << 16, np.float32)
    people = labels["person"]
    sources = {name: np.char.startswith(people, name) for name in ("fairface", "pointing", "simulated")}
    sources["clips"] = ~np.any(list(sources.values()), 0)

    def picker(chances: np.ndarray) -> Callable[[], np.ndarray]:
        totals = np.cumsum(chances)
        return lambda: np.searchsorted(totals, rng.random(BATCH) * totals[-1])

    def mixed(emphasis: np.ndarray, **shares: float) -> Callable[[], np.ndarray]:
        return picker(sum(share * evenly(people, emphasis * sources[name]) for name, share in shares.items()))

    if model == "face":
        emphasis = 1.0 + (labels["mouth_open"] > 0.25) + (labels["pitch"] > 0.4) + (np.abs(labels["yaw"]) > 0.7)
        faces = mixed(emphasis, fairface=0.42, clips=0.38, pointing=0.1, simulated=0.1)
        wide = (0.05 + labels["mouth_open"].clip(0, 0.3)) * (1 + 2 * (labels["yawn"] == 1)) + labels["mouth_doubtful"]
        mouths = mixed(wide, fairface=0.25, clips=0.7, simulated=0.05)
        return lambda: face_batch(chips, depths, labels, faces(), mouths(), scenery, noise)

    shut, known = labels["shut"].mean(1) > 0.5, np.isfinite(labels["shut"]).all(1)
    narrow = known & ~shut & (np.abs(labels["aperture"]).mean(1) < 0.7)
    emphasis = np.where(known | labels["sunglasses"], 1.0, 0.15) + labels["sunglasses"] + narrow + shut * 3
    emphasis *= 1 + (labels["pitch"] < -0.25)  # a sleeper's head often lies back
    emphasis *= 1 + (np.abs(labels["yaw"]) > 0.6)  # MediaPipe finds few faces that are turned so far
    eyes = mixed(emphasis, fairface=0.48, clips=0.32, pointing=0.1, simulated=0.1)
    plain = known & ~labels["sunglasses"]
    donors = mixed(plain * (emphasis + 3 * emphasis * shut), fairface=0.55, clips=0.45)
    mrl = dict(np.load(mrl_file))
    infrared = picker(evenly(2 * mrl["subject"].astype(int) + mrl["open"], np.ones(len(mrl["open"]))))
    return lambda: eye_batch(chips, labels, eyes(), donors(), mrl["images"], mrl["open"], infrared(), scenery, noise)
