"""The state of the eyes in FairFace's photographs: model-labelled, by looking at contact sheets."""

import csv
from pathlib import Path

import numpy as np

# `open` includes narrow and lowered eyes that leave a gap. `unsure` may be either open or shut, or cannot be made out.
STATES = ("open", "shut", "sunglasses", "unsure")
LIKELY, UNLIKELY = 0.35, 0.12


def looked_at() -> dict[str, str]:
    with Path(__file__).with_suffix(".csv").open() as file:
        return {row["file"]: row["eyes"] for row in csv.DictReader(file)}


def all_states(teacher: Path) -> dict[str, str]:
    """Those, and the teacher's word on the rest. All that it takes for shut or hidden were looked at."""
    taught = np.load(teacher)
    open_, shut, sunglasses, _ = taught["chances"].T
    states = np.where((open_ > LIKELY) & (np.maximum(shut, sunglasses) < UNLIKELY), "open", "unsure")
    return dict(zip(taught["files"].tolist(), states.tolist(), strict=True)) | looked_at()
