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


def _draw(mesh: Mesh, places: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """The places that the mesh covers, and each one's triangle with its barycentric weights."""
    corners, weights = np.zeros((len(places), 3), np.intp), np.zeros((len(places), 3))
    depth, points = np.full(len(places), np.inf), places[:, 0] + 1j * places[:, 1]
    for triangle in mesh.triangles:
        x, y, z = mesh.vertices[triangle].T
        spokes = (x + 1j * y)[:, None] - points
        areas = (spokes[[1, 2, 0]].conj() * spokes[[2, 0, 1]]).imag  # doubled, and signed
        if abs(area := areas[:, 0].sum()) > np.finfo(np.float32).eps:
            inside = np.flatnonzero((areas / area).min(0) >= 0)
            barycentric = areas[:, inside].T / area
            nearer = (away := (barycentric * z).sum(1)) < depth[inside]
            inside = inside[nearer]
            corners[inside], weights[inside], depth[inside] = triangle, barycentric[nearer], away[nearer]
    covered = np.flatnonzero(np.isfinite(depth))
    return covered, corners[covered], weights[covered]


def _blend(vectors: Floats, corners: NDArray[np.intp], weights: Floats) -> Floats:
    """From a vector at each vertex to one at each pixel."""
    return np.asarray(np.einsum("pc,pca->pa", weights, vectors[corners]))


class Patch:
    """Which point of the mesh each pixel shows. The eye regions' pixels come first, and the rest go row by row."""

    def __init__(self, mesh: Mesh, width: int, height: int) -> None:
        self.mesh, self.grid = mesh, (height, width)
        used = mesh.vertices[mesh.triangles.ravel(), :2]
        low, high = np.maximum(used.min(0), (-CHEEK, HAIRLINE)), np.minimum(used.max(0), (CHEEK, np.inf))
        rows, columns = np.indices(self.grid).reshape(2, -1)
        places = low + (np.stack([columns, rows], 1) + 0.5) * (high - low) / (width, height)
        covered, corners, weights = _draw(mesh, places)

        lid = _blend(mesh.action_units[-1], corners, weights).any(1)
        from_eyes = np.abs(places[covered, None] - mesh.eye_centres(mesh.vertices)[:, :2])
        eye = lid | (from_eyes < EYE_REGION).all(2).any(1)
        order = np.lexsort((~eye, ~lid))
        self.cells, self._corners, self._weights = covered[order], corners[order], weights[order]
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
            moves = _blend(unit, self._corners, self._weights)
            moved = np.flatnonzero(moves.any(1))
            record["actions"][action, :, :count], record["moves_along"][action] = moves.T, moves.any(0)
            record["runs"][POSE + action] = (moved[0], moved[-1] + 1) if len(moved) else (0, 0)

    def load_person(self, record: np.void, vertices: Floats) -> None:
        """Write one person's neutral face into it."""
        record["neutral"][:, : len(self.cells)] = _blend(vertices, self._corners, self._weights).T
        record["eyes"] = self.mesh.eye_centres(vertices)

    def picture(self, values: NDArray[np.float32], first: int) -> Image:
        """The patch's values from pixel `first` on, at zero mean and unit variance, as a picture."""
        shown = values[first : len(self.cells)]
        picture = np.zeros(self.grid, np.uint8)
        levels = PICTURE_GREY + PICTURE_GAIN * (shown - shown.mean()) / max(float(shown.std()), 1)
        picture.flat[self.cells[first:]] = levels.clip(1, 255)
        return picture
