"""The shape-free patch: the frontal mesh, eyes shut, drawn once into a small grid."""

import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Image
from edge_tracker.kernels.layout import POSE
from edge_tracker.mesh.model import Floats, Mesh

# The mesh is cut at the hairline, and at the cheeks: beyond them lies an outline that does not turn with the skin.
HAIRLINE, CHEEK = -0.62, 0.8
VIEW_SCALE = 0.5  # the view's pixels to a size, for each of the patch's columns
EYE_REGION = (0.33, 0.2)  # half the width and height, in sizes, of what tracker 2 leaves out about each eye
MIDDLE = 0.6  # half the width of what stays on the face when the head turns
PICTURE_GAIN, PICTURE_GREY = 48, 128


def _draw(mesh: Mesh, places: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The places that the mesh covers, and each one's barycentric weights as a row over all vertices."""
    weights, depth = np.zeros((len(places), len(mesh.vertices))), np.full(len(places), np.inf)
    homogeneous = np.vstack([places.T, np.ones(len(places))])
    for triangle in mesh.triangles:
        corners = np.vstack([mesh.vertices[triangle, :2].T, np.ones(3)])
        if abs(np.linalg.det(corners)) > np.finfo(np.float32).eps:
            barycentric = np.linalg.inv(corners) @ homogeneous
            z = mesh.vertices[triangle, 2] @ barycentric
            nearest = np.flatnonzero((barycentric.min(0) >= 0) & (z < depth))
            weights[nearest], depth[nearest] = 0, z[nearest]
            weights[np.ix_(nearest, triangle)] = barycentric.T[nearest]
    covered = np.flatnonzero(np.isfinite(depth))
    return covered, weights[covered]


class Patch:
    """Which point of the mesh each pixel shows. The eye regions' pixels come first, and the rest go row by row."""

    def __init__(self, mesh: Mesh, width: int, height: int) -> None:
        self.mesh, self.grid = mesh, (height, width)
        used = mesh.vertices[np.unique(mesh.triangles), :2]
        low, high = np.maximum(used.min(0), (-CHEEK, HAIRLINE)), np.minimum(used.max(0), (CHEEK, np.inf))
        rows, columns = np.indices(self.grid).reshape(2, -1)
        places = low + (np.stack([columns, rows], 1) + 0.5) * (high - low) / (width, height)
        covered, weights = _draw(mesh, places)

        lid = (weights @ mesh.action_units[-1]).any(1)
        from_eyes = np.abs(places[covered, None] - mesh.eye_centres(mesh.vertices)[:, :2])
        eye = lid | (from_eyes < EYE_REGION).all(2).any(1)
        order = np.lexsort((~eye, ~lid))
        self.cells, self._weights = covered[order], weights[order]
        self.eye_pixels = int(eye.sum())
        self.middle = np.flatnonzero(np.abs(places[self.cells, 0]) < MIDDLE)
        self._scale = VIEW_SCALE * width

    def load(self, record: np.void) -> None:
        """Write what is the same for everybody into a `layout.PATCH`."""
        count = len(self.cells)
        record["count"], record["scale"] = count, self._scale
        record["jaw_gap"] = np.linalg.norm(self.mesh.action_units[0, self.mesh.features.lower_lip])
        record["runs"][:POSE] = 0, count
        for action, unit in enumerate(self.mesh.action_units):
            moves = self._weights @ unit
            moved = np.flatnonzero(moves.any(1))
            record["actions"][action, :, :count] = moves.T
            record["runs"][POSE + action] = (moved[0], moved[-1] + 1) if len(moved) else (0, 0)

    def load_person(self, record: np.void, vertices: Floats) -> None:
        """Write one person's neutral face into it."""
        record["neutral"][:, : len(self.cells)] = (self._weights @ vertices).T
        record["eyes"] = self.mesh.eye_centres(vertices)

    def picture(self, values: NDArray[np.float32], first: int) -> Image:
        """The patch's values from pixel `first` on, at zero mean and unit variance, as a picture."""
        shown = values[first : len(self.cells)]
        picture = np.zeros(self.grid, np.uint8)
        levels = PICTURE_GREY + PICTURE_GAIN * (shown - shown.mean()) / max(float(shown.std()), 1)
        picture.flat[self.cells[first:]] = levels.clip(1, 255)
        return picture
