"""What is drawn flat, behind or in front of the textured head. Places are in the mesh's units, on the right side."""

import numpy as np

from edge_tracker.frame import Image
from edge_tracker.mesh.model import Floats
from edge_tracker.simulator.brush import curve, oval, paint
from edge_tracker.simulator.look import Look
from edge_tracker.simulator.pose import Projection
from edge_tracker.simulator.skin import across

EAR_CENTRE, EAR_AXES = np.array((1.15, 0.3, 1.15)), np.array([(0.12, -0.06, 0.21), (-0.05, 0.43, -0.07)])
EAR = [  # the rim, the groove, the ridge and the hollow, each with its tone against the skin's
    (oval(EAR_CENTRE + offset @ EAR_AXES, EAR_AXES * scale), tone)
    for offset, scale, tone in (
        ((0, 0), 1, 0.74),
        ((0, -0.14), 0.7, 0.62),
        ((-0.2, 0), 0.62, 0.73),
        ((-0.4, 0.1), 0.33, 0.5),
    )
]
LENS = oval(np.array((0.52, 0.04, -0.28)), np.array([(0.38, 0, 0.06), (0, 0.26, 0)]), roundness=0.65)
RIM = np.concatenate([LENS, LENS[:1]])
BRIDGE = curve(np.array([(-0.14, -0.04, -0.34), (0, -0.08, -0.36), (0.14, -0.04, -0.34)]))
ARM = np.array([(0.9, -0.06, -0.22), (0.98, -0.08, -0.12), (1.15, -0.08, 1.0)])
ARM_HIDDEN = -0.1  # nearness of a side of the head, under which its arm is behind the head
RIM_WIDTH = 0.035
CLEAR_LENS, DARK_LENS = (0.8, 0.07), (0.06, 0.98)  # tone, opacity
THROAT, TONGUE, TEETH = 0.09, 0.2, 0.64
TOOTH_LENGTH, TOOTH_SHARE, TONGUE_SHARE = 0.1, 0.6, 0.3  # the shares are of the gap between the lips
TOOTHLESS = 4  # points at each end of the lips' line
LIPS_PARTED = (0.012, 0.05)  # gaps between which the mouth's inside fades in


def draw_ear(image: Image, look: Look, project: Projection, side: int) -> None:
    """One ear."""
    for outline, tone in EAR:
        paint(image, project(outline * (side, 1, 1)), tone * look.skin)


def draw_mouth(image: Image, points: Floats, project: Projection) -> None:
    """The throat, tongue and upper teeth, between the lips."""
    upper, lower = (across(points, f"mouth_corner {seam}_side {seam}") for seam in ("upper_seam", "lower_seam"))
    gap = lower - upper
    widest = gap[:, 1].max()
    if not (opacity := float(np.interp(widest, LIPS_PARTED, (0, 1)))):
        return
    teeth = upper + gap * min(TOOTH_LENGTH / widest, TOOTH_SHARE)
    middle = slice(TOOTHLESS, -TOOTHLESS)
    for top, bottom, tone in (
        (upper, lower, THROAT),
        ((lower - gap * TONGUE_SHARE)[middle], lower[middle], TONGUE),
        ((upper + (teeth - upper) / 3)[middle], teeth[middle], TEETH),
    ):
        paint(image, project(np.concatenate([top, bottom[::-1]])), tone, opacity)


def draw_glasses(image: Image, look: Look, project: Projection) -> None:
    """Clear or dark glasses, which stand in front of the face."""
    lines = [BRIDGE]
    for side in (-1, 1):
        paint(image, project(LENS * (side, 1, 1)), *(DARK_LENS if look.sunglasses else CLEAR_LENS))
        lines += [RIM * (side, 1, 1), (ARM if project.nearness(side) > ARM_HIDDEN else ARM[:-1]) * (side, 1, 1)]
    for line in lines:
        paint(image, project(line), look.rims, width=RIM_WIDTH * project.size)
