"""Head pose against a magnetic tracker's, on a clip of the Boston University set.

python -m benchmarks.pose CLIP.mp4 [--set KEY=VALUE ...]      (CLIP.pose.csv: frame, pitch, yaw and roll in degrees)

The truth is relative to the first frame, so the tracker's angles are too.
"""

import argparse
from pathlib import Path

import numpy as np

from edge_tracker.cameras.video_file import VideoFile
from edge_tracker.config.loading import load_config
from edge_tracker.config.schema import Config
from edge_tracker.tracking.tracker import FaceTracker

SIGNS = (1, 1, -1)  # from FaceState's pitch, yaw and roll to the set's


def errors(clip: Path, config: Config) -> np.ndarray:
    """Mean absolute error of pitch, yaw and roll, in degrees."""
    truth = np.loadtxt(clip.with_suffix(".pose.csv"), delimiter=",", skiprows=1)[:, 1:]
    tracker = FaceTracker(config.face, config.tracker)
    with VideoFile(clip) as video:
        angles = np.array([(face.pitch, face.yaw, face.roll) for face in map(tracker.track, video)])
    count = min(len(angles), len(truth))
    return np.abs((angles[:count] - angles[0]) * SIGNS - truth[:count]).mean(0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    found = errors(args.clip, load_config(None, args.set))
    print("pitch {:.1f}, yaw {:.1f}, roll {:.1f}; mean {:.2f} degrees".format(*found, found.mean()))
