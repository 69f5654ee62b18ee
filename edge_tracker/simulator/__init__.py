"""A person drawn from the project's own mesh, with known pose, actions and lids: for the demo, tests and training."""

from edge_tracker.simulator.look import Look
from edge_tracker.simulator.person import Person
from edge_tracker.simulator.pose import Pose
from edge_tracker.simulator.scene import background, lit, noisy
from edge_tracker.simulator.script import DEMO_FPS, DEMO_SECONDS, demo_frames, demo_pose

__all__ = [
    "DEMO_FPS",
    "DEMO_SECONDS",
    "Look",
    "Person",
    "Pose",
    "background",
    "demo_frames",
    "demo_pose",
    "lit",
    "noisy",
]
