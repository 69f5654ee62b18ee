"""Writes the simulated sleeper for the VM's cameras: JPEG files for libcamera, YUYV for V4L2, and a raw video."""

import sys
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.simulator import DEMO_FPS, demo_frames

FIRST_S, LAST_S = 14, 26
SIZE, LOOPS = (640, 480), 5

folder = Path(sys.argv[1])
(folder / "jpeg").mkdir(parents=True)
frames = islice(demo_frames(), FIRST_S * DEMO_FPS, LAST_S * DEMO_FPS)
lumas = [cv2.resize(frame.image, SIZE) for frame in frames]
with (folder / "frames.yuyv").open("wb") as raw:
    for number, luma in enumerate(lumas):
        cv2.imwrite(str(folder / "jpeg" / f"{number}.jpg"), cv2.cvtColor(luma, cv2.COLOR_GRAY2BGR))
        raw.write(np.dstack([luma, np.full_like(luma, 128)]).tobytes())
with (folder / "frames.y4m").open("wb") as raw:
    raw.write(f"YUV4MPEG2 W{SIZE[0]} H{SIZE[1]} F{DEMO_FPS}:1 Cmono\n".encode())
    raw.writelines(b"FRAME\n" + luma.tobytes() for luma in lumas * LOOPS)
