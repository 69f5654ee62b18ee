"""Redraw report.png from a simulated drive, through the real tracker and Chromium: python docs/images/report.py"""

import math
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from edge_tracker.config.loading import build_config
from edge_tracker.frame import Frame
from edge_tracker.rules.vehicle import Vehicle
from edge_tracker.simulator import Person, background, demo_pose, noisy
from edge_tracker.views.report.recording import RecordingReport
from edge_tracker.watcher import Watcher

PICTURE = Path(__file__).with_suffix(".png")
FPS = 15
WINDOW = "1100,1600"
# Stretches of the demo, as (from, to) in its seconds. None is the seat, empty for ten seconds.
AWAKE, YAWN, SLEEP = [(0, 4.4), (25.2, 34)], [(9.5, 14.4)], [(15, 25.2)]
DOZE = [(15, 18), (23.3, 25.2)]
PARKED_AT = ((0, 30), (250, 330))
DRIVE = [
    *AWAKE * 9, *YAWN, *AWAKE * 3, *DOZE, *AWAKE * 7, *[None] * 4, *AWAKE * 6, None, None,
    *(AWAKE * 2 + YAWN) * 3, *AWAKE * 3, *SLEEP, *AWAKE * 6,
]  # fmt: skip


def frames() -> Iterator[Frame]:
    person, room, chance, number = Person(), background(), np.random.default_rng(0), 0
    for stretch in DRIVE:
        for second in np.arange(*(stretch or (0, 10)), 1 / FPS):
            image = room.copy()
            if stretch:
                person.draw(image, demo_pose(second))
            yield Frame(noisy(image, chance), number / FPS)
            number += 1


def speed_kmh(t: float) -> float:
    from_a_stop_s = min(max(start - t, t - end, 0) for start, end in PARKED_AT)
    return min(3 * from_a_stop_s, 76 + 8 * math.sin(t / 23) + 4 * math.sin(t / 9))


def main() -> None:
    config = build_config(None, {"history.pictures": "face"})
    watcher = Watcher(config)
    with TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        with closing(RecordingReport(page, "The simulated person", config)) as report:
            for frame in frames():
                report.add(frame, watcher.see(frame, Vehicle(speed_kmh(frame.t))))
        browser = ["chromium", "--headless", "--no-sandbox", "--hide-scrollbars", "--disable-background-networking"]
        options = [f"--user-data-dir={folder}", f"--window-size={WINDOW}", f"--screenshot={PICTURE}"]
        subprocess.run([*browser, *options, page.as_uri()], check=True, capture_output=True)
    cv2.imwrite(str(PICTURE), cv2.imread(str(PICTURE)), (cv2.IMWRITE_PNG_COMPRESSION, 9))


if __name__ == "__main__":
    main()
