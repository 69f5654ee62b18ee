"""Reads Jörgen Ahlberg's Candide-3 from a `.wfm` file, and brings it into the axes and actions of `Mesh`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from edge_tracker.errors import ConfigError
from edge_tracker.mesh.model import Features, Floats, Mesh

LARGEST_BYTES = 1 << 20  # Candide-3 is a fiftieth of this
VERTEX_COUNT = 113
ACTION_NAMES = ("AUV11", "AUV2", "AUV14", "AUV0", "AUV3", "AUV5", "AUV6")
FEATURES = Features(
    eye_outer=(53, 20), eye_inner=(56, 23), brow=(49, 16), mouth_corner=(64, 31), nose_tip=5, lower_lip=8
)
PUPILS = range(69, 77)
WIDE_OPEN = 1.25  # Candide's neutral eye is an ordinary one, and `eyelid` 1 is wider
TO_PICTURE_AXES = (1, -1, -1)

Table = list[list[float]]


def _tables(text: str) -> Iterator[tuple[str, Table]]:
    """Each table of numbers, with the comment above it. The line that gives a table's length is dropped."""
    title, rows = "", list[list[float]]()
    for line in [*text.splitlines(), "#"]:
        if line.lstrip().startswith("#"):
            yield title, rows
            title, rows = line.strip("# \t"), []
        elif len(numbers := line.split()) > 1:
            rows.append([float(number) for number in numbers])


def _unit(rows: Table) -> Floats:
    moves = np.zeros((VERTEX_COUNT, 3))
    for index, *move in rows:
        moves[int(index)] = move
    return moves


def _mesh(text: str) -> Mesh:
    tables = list(_tables(text))
    titles, named = [title for title, _ in tables], dict(tables)
    vertices, triangles = np.array(named["VERTEX LIST:"]), np.array(named["FACE LIST:"], dtype=np.int64)
    if vertices.shape != (VERTEX_COUNT, 3) or triangles.shape[1:] != (3,) or triangles.min() < 0:
        raise ValueError(f"it should list {VERTEX_COUNT} vertices, and triangles of them")
    units = {title.split()[0]: rows for title, rows in tables if title.startswith("AUV")}
    actions = np.array([_unit(units[name]) for name in ACTION_NAMES])
    shape_tables = tables[titles.index("SHAPE UNITS LIST:") + 1 : titles.index("ANIMATION PARAMETERS:")]
    shapes = np.array([_unit(rows) for _, rows in shape_tables])
    if not all(np.isfinite(numbers).all() for numbers in (vertices[triangles], actions, shapes)):
        raise ValueError("it holds a number that is not finite")

    left, right = vertices[[FEATURES.eye_outer, FEATURES.eye_inner]].mean(0)
    scale = np.divide(TO_PICTURE_AXES, abs(right[0] - left[0]))
    shut = vertices + actions[-1] - (left + right) / 2
    actions[-1] *= -WIDE_OPEN
    skin = ~np.isin(triangles, PUPILS).any(1)
    return Mesh(shut * scale, triangles[skin], shapes * scale, actions * scale, FEATURES)


def read_candide(path: Path) -> Mesh:
    """The mesh in a Candide-3 file."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(LARGEST_BYTES)
    try:
        with np.errstate(all="raise"):
            return _mesh(text)
    except KeyError as error:
        raise ConfigError(f"tracker.mesh: {path} is not a Candide-3 file: it has no {error} section") from None
    except (ValueError, IndexError, ArithmeticError) as error:
        raise ConfigError(f"tracker.mesh: {path} is not a Candide-3 file: {error}") from None
