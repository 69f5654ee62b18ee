"""Writes the simulated person's sleep for the VM's cameras: JPEG files for libcamera, and raw YUYV for V4L2."""

import sys
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.simulator import DEMO_FPS, demo_frames

FIRST_S, LAST_S = 14, 26
SIZE = (640, 480)

folder = Path(sys.argv[1])
(folder / "jpeg").mkdir(parents=True)
with (folder / "frames.yuyv").open("wb") as raw:
    for number, frame in enumerate(islice(demo_frames(), FIRST_S * DEMO_FPS, LAST_S * DEMO_FPS)):
        luma = cv2.resize(frame.image, SIZE)
        cv2.imwrite(str(folder / "jpeg" / f"{number}.jpg"), cv2.cvtColor(luma, cv2.COLOR_GRAY2BGR))
        raw.write(np.dstack([luma, np.full_like(luma, 128)]).tobytes())
