"""The project's own mesh: an adult's proportions and depth, from brow to chin, with no pupils and no hair.

The tables give the middle line and the picture's right half, which is mirrored. The lids and the lips meet at slits
that no triangle covers, so no iris or tooth is ever part of the face's texture.
"""

import numpy as np

from edge_tracker.mesh.model import ACTIONS, Features, Floats, Mesh

Moves = dict[str, tuple[float, float, float]]

POINTS: Moves = {
    "forehead": (0, -0.62, -0.24),
    "glabella": (0, -0.30, -0.26),
    "nasion": (0, -0.02, -0.23),
    "nose_ridge": (0, 0.30, -0.40),
    "nose_tip": (0, 0.58, -0.54),
    "nose_base": (0, 0.76, -0.38),
    "upper_lip": (0, 0.96, -0.37),
    "upper_seam": (0, 1.07, -0.31),
    "lower_seam": (0, 1.08, -0.31),
    "lower_lip": (0, 1.24, -0.33),
    "chin_crease": (0, 1.40, -0.26),
    "chin": (0, 1.70, -0.21),
    "forehead_side": (0.45, -0.62, -0.18),
    "forehead_edge": (0.84, -0.52, 0.06),
    "brow_inner": (0.17, -0.30, -0.25),
    "brow": (0.52, -0.36, -0.19),
    "brow_outer": (0.85, -0.24, 0.03),
    "fold_inner": (0.36, -0.15, -0.09),
    "fold_outer": (0.64, -0.15, -0.05),
    "eye_inner": (0.27, 0.01, -0.04),
    "eye_outer": (0.73, -0.01, 0.04),
    "upper_lid_inner": (0.42, 0.05, -0.08),
    "upper_lid_outer": (0.58, 0.05, -0.06),
    "lower_lid_inner": (0.42, 0.055, -0.07),
    "lower_lid_outer": (0.58, 0.055, -0.05),
    "under_eye": (0.50, 0.22, -0.06),
    "temple": (0.94, 0.05, 0.24),
    "nose_side": (0.17, 0.25, -0.18),
    "nose_wing": (0.29, 0.64, -0.23),
    "cheek": (0.58, 0.62, -0.11),
    "cheek_edge": (0.92, 0.60, 0.25),
    "upper_lip_side": (0.18, 0.96, -0.33),
    "upper_seam_side": (0.19, 1.07, -0.27),
    "lower_seam_side": (0.19, 1.08, -0.27),
    "lower_lip_side": (0.21, 1.21, -0.28),
    "mouth_corner": (0.40, 1.08, -0.13),
    "jaw_upper": (0.78, 1.10, 0.20),
    "jaw": (0.58, 1.45, 0.07),
    "chin_side": (0.28, 1.66, -0.13),
}

# Each line is a fan: its first point, joined to each neighbouring pair of the rest.
FANS = """
forehead_side forehead glabella brow_inner brow forehead_edge
brow forehead_edge brow_outer fold_outer fold_inner brow_inner
brow_inner glabella nasion eye_inner fold_inner
fold_inner eye_inner upper_lid_inner upper_lid_outer fold_outer
eye_outer upper_lid_outer fold_outer brow_outer temple under_eye lower_lid_outer
under_eye lower_lid_outer lower_lid_inner eye_inner nose_side nose_wing cheek cheek_edge temple
nose_side eye_inner nasion nose_ridge nose_tip nose_wing
nose_wing nose_tip nose_base upper_lip_side mouth_corner cheek
upper_lip_side nose_base upper_lip upper_seam upper_seam_side mouth_corner
lower_lip_side mouth_corner lower_seam_side lower_seam lower_lip chin_crease chin_side jaw mouth_corner
jaw_upper cheek_edge cheek mouth_corner jaw
chin chin_crease chin_side
"""


def _together(names: str, move: tuple[float, float, float]) -> Moves:
    return dict.fromkeys(names.split(), move)


UPPER_LIP = "upper_lip upper_seam upper_lip_side upper_seam_side"
LOWER_LIP = "lower_lip lower_seam lower_lip_side lower_seam_side"
LIP_SIDES = "upper_lip_side upper_seam_side lower_lip_side lower_seam_side"

SHAPE_UNITS: dict[str, Moves] = {
    "brow height": _together("glabella brow_inner brow brow_outer", (0, -0.08, 0)),
    "eye width": {"eye_inner": (-0.03, 0, 0), "eye_outer": (0.03, 0, 0)},
    "nose length": _together("nose_tip nose_base nose_wing", (0, 0.1, 0)),
    "nose depth": {"nose_tip": (0, 0, -0.1), "nose_ridge": (0, 0, -0.06)},
    "mouth height": _together(
        f"{UPPER_LIP} {LOWER_LIP} mouth_corner chin_crease chin chin_side jaw jaw_upper", (0, 0.15, 0)
    ),
    "mouth width": {"mouth_corner": (0.08, 0, 0), **_together(LIP_SIDES, (0.04, 0, 0))},
    "face width": _together("forehead_edge temple cheek_edge jaw_upper jaw", (0.08, 0, 0)),
}

ACTION_UNITS: dict[str, Moves] = {
    "jaw_drop": {
        **_together(LOWER_LIP, (0, 0.60, 0.14)),
        **_together("chin_crease chin chin_side", (0, 0.52, 0.22)),
        "mouth_corner": (-0.04, 0.28, 0.06),
        "jaw": (0, 0.36, 0.12),
        "jaw_upper": (0, 0.16, 0.04),
    },
    "lip_stretch": {
        "mouth_corner": (0.15, 0, 0.08),
        "cheek": (0.04, -0.02, 0),
        **_together(LIP_SIDES, (0.07, 0, 0.03)),
    },
    "lip_corner_depress": {"mouth_corner": (0, 0.14, 0), **_together(LIP_SIDES, (0, 0.04, 0))},
    "upper_lip_raise": {**_together(UPPER_LIP, (0, -0.11, 0)), "nose_wing": (0, -0.03, 0)},
    "brow_lower": {
        "brow_inner": (-0.03, 0.11, 0),
        "glabella": (0, 0.08, 0),
        "brow": (-0.02, 0.09, 0),
        "brow_outer": (0, 0.04, 0),
    },
    "outer_brow_raise": {"brow_inner": (0, -0.04, 0), "brow": (0, -0.13, 0), "brow_outer": (0, -0.13, 0)},
    "eyelid": {
        **_together("upper_lid_inner upper_lid_outer", (0, -0.16, 0)),
        **_together("lower_lid_inner lower_lid_outer", (0, 0.02, 0)),
    },
}

# Every vertex, as (name, side): -1 is the picture's left, 1 its right, 0 the middle line.
VERTICES = [(name, side) for name, (x, _, _) in POINTS.items() for side in ((-1, 1) if x else (0,))]


def vertex(name: str, side: int = 0) -> int:
    """The index of a named point."""
    return VERTICES.index((name, side if POINTS[name][0] else 0))


def _mirrored(moves: Moves) -> Floats:
    return np.array([np.multiply(moves.get(name, (0, 0, 0)), (side, 1.0, 1.0)) for name, side in VERTICES])


def builtin_mesh() -> Mesh:
    """The default mesh."""
    fans = [line.split() for line in FANS.strip().splitlines()]
    triangles = [
        [vertex(name, side) for name in (fan[0], fan[i], fan[i + 1])]
        for side in (-1, 1)
        for fan in fans
        for i in range(1, len(fan) - 1)
    ]
    outer, inner, brow, corner = (
        (vertex(name, -1), vertex(name, 1)) for name in ("eye_outer", "eye_inner", "brow", "mouth_corner")
    )
    return Mesh(
        vertices=_mirrored(POINTS),
        triangles=np.array(triangles, dtype=np.int64),
        shape_units=np.array([_mirrored(moves) for moves in SHAPE_UNITS.values()]),
        action_units=np.array([_mirrored(ACTION_UNITS[name]) for name in ACTIONS]),
        features=Features(outer, inner, brow, corner, vertex("nose_tip"), vertex("lower_lip")),
    )
