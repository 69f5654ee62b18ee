"""The face mesh, closed at the eyes and mouth and carried back over the skull."""

from itertools import pairwise

import cv2
import numpy as np

from edge_tracker.frame import Image
from edge_tracker.mesh.builtin import builtin_mesh, vertex
from edge_tracker.mesh.model import ACTIONS, Floats
from edge_tracker.simulator.brush import SHIFT, WHITE, Plane, blend, fixed_point, window
from edge_tracker.simulator.pose import Pose, Projection
from edge_tracker.simulator.skin import to_texels

# From each point on the mesh's edge, three more on the way to the back of the head.
SKULL = {
    "forehead": [(0, -1.2, -0.08), (0, -1.76, 0.65), (0, -1.62, 1.8)],
    "forehead_side": [(0.54, -1.15, 0), (0.6, -1.64, 0.7), (0.55, -1.48, 1.8)],
    "forehead_edge": [(0.97, -0.85, 0.32), (1.06, -1.18, 0.9), (0.95, -1.05, 1.9)],
    "brow_outer": [(1.08, -0.35, 0.5), (1.24, -0.5, 1.1), (1.1, -0.45, 2.0)],
    "temple": [(1.09, 0.05, 0.65), (1.16, 0.05, 1.2), (1.05, 0.05, 2.0)],
    "cheek_edge": [(1.05, 0.58, 0.68), (1.07, 0.55, 1.2), (0.9, 0.55, 1.9)],
    "jaw_upper": [(0.92, 1.1, 0.6), (0.93, 1.05, 1.1), (0.75, 0.95, 1.7)],
    "jaw": [(0.68, 1.5, 0.4), (0.72, 1.42, 0.9), (0.55, 1.25, 1.5)],
    "chin_side": [(0.33, 1.77, 0.12), (0.38, 1.65, 0.7), (0.3, 1.4, 1.4)],
    "chin": [(0, 1.84, 0.03), (0, 1.7, 0.65), (0, 1.45, 1.4)],
}
FOLLOW = (0.9, 0.5, 0.0)  # how far each ring moves with the edge
SPREAD = (1.5, 1.9, 2.1)  # each ring's place in the texture: the edge, enlarged about FACE_CENTRE
FACE_CENTRE = (0.0, 0.4)
SLITS = (
    "eye_inner upper_lid_inner lower_lid_inner upper_lid_outer lower_lid_outer eye_outer",
    "upper_seam lower_seam upper_seam_side lower_seam_side mouth_corner",
)
HEAD_CENTRE, HEAD_RADII = np.array((0, 0.3, 1.0)), np.array((1.1, 2.0, 1.3))
TO_LAMP = np.array((-0.22, -0.3, -0.93))
AMBIENT = 0.55
EDGE_ON = 0.5  # square pixels: a smaller triangle has no usable mapping
OUTLINE_ROUNDING = 2  # times that the outline's corners are cut


class Head:
    """One person's head, to be covered with a texture."""

    def __init__(self, shape: tuple[float, ...]) -> None:
        mesh = builtin_mesh()
        self.face = mesh.deformed(np.array(shape), np.zeros(len(ACTIONS)))
        rim = [(name, 1) for name in SKULL] + [(name, -1) for name in list(SKULL)[-2:0:-1]]
        edge = np.array([vertex(name, side) for name, side in rim])
        rings = np.array([np.array(SKULL[name]) * (side, 1, 1) for name, side in rim]).swapaxes(0, 1)
        rings += np.multiply.outer(FOLLOW, (self.face - mesh.vertices)[edge])
        self._points = np.concatenate([self.face, *rings])
        # The lids are painted on the texture, so their action moves no vertex here.
        units = mesh.action_units[: ACTIONS.index("eyelid")]
        self._units = np.concatenate([units, *(units[:, edge] * share for share in FOLLOW)], axis=1)
        spread = [FACE_CENTRE + (self.face[edge, :2] - FACE_CENTRE) * factor for factor in SPREAD]
        self._texels = to_texels(np.concatenate([self.face[:, :2], *spread]))
        normals = (self._points - HEAD_CENTRE) / HEAD_RADII**2
        self._normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)

        loops = [edge, *np.arange(len(self.face), len(self._points)).reshape(len(rings), -1)]
        strips = [np.column_stack(pair)[[*range(len(edge)), 0]].ravel().tolist() for pair in pairwise(loops)]
        strips += [[vertex(name, side) for name in slit.split()] for slit in SLITS for side in (-1, 1)]
        added = [strip[i : i + 3] for strip in strips for i in range(len(strip) - 2)]
        self._triangles = np.concatenate([mesh.triangles, added])
        # The texture shows every triangle from outside, so it tells which way round each one must go.
        backwards = _areas(self._texels[self._triangles]) < 0
        self._triangles[backwards] = self._triangles[backwards, ::-1]

    def points(self, pose: Pose) -> Floats:
        """The mesh's vertices and then the skull's, making that expression."""
        actions = [getattr(pose, name) for name in ACTIONS[: len(self._units)]]
        moved: Floats = self._points + np.einsum("a,avk->vk", actions, self._units)
        return moved

    def draw(self, image: Image, points: Floats, project: Projection, texture: Image) -> None:
        """Give each pixel its nearest triangle, and through it a place in the texture and a shade."""
        pixels = project(points)
        if not (found := window(image, pixels, 1)):
            return
        part, corner = found
        pixels -= corner
        triangles = self._triangles[_areas(pixels[self._triangles]) > EDGE_ON]
        triangles = triangles[np.argsort(-(points @ project.rotation[2])[triangles].sum(axis=1))]
        height, width = image[part].shape
        owner = np.zeros((height, width), np.uint16)
        for number, corners in enumerate(fixed_point(pixels)[triangles], 1):
            cv2.fillConvexPoly(owner, corners, (number,), cv2.LINE_8, SHIFT)

        shade = AMBIENT + (1 - AMBIENT) * np.maximum(self._normals @ project.rotation.T @ TO_LAMP, 0)
        places = np.column_stack([pixels, np.ones(len(pixels))])
        planes = np.zeros((3, 3, len(triangles) + 1), np.float32)  # (x, y, 1) by (u, v, shade) by triangle
        solved = np.linalg.solve(places[triangles], np.column_stack([self._texels, shade])[triangles])
        planes[..., 1:] = solved.transpose(1, 2, 0)
        by_x, by_y, values = planes.take(owner, axis=2, mode="clip")
        by_x *= np.arange(width, dtype=np.float32)
        by_y *= np.arange(height, dtype=np.float32)[:, None]
        values += by_x
        values += by_y
        u, v, lit = values
        picture = cv2.remap(texture, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) * lit
        blend(image, part, picture, _outline(pixels, (height, width)) * (owner > 0))


def _areas(corners: Floats) -> Floats:
    """Signed areas of (triangles, 3, 2)."""
    a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    return (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2


def _outline(pixels: Floats, shape: tuple[int, int]) -> Plane:
    """The share of each pixel that lies inside the head's rounded hull."""
    hull = np.asarray(cv2.convexHull(pixels.astype(np.float32))[:, 0], dtype=float)
    for _ in range(OUTLINE_ROUNDING):
        quarter = (np.concatenate([hull[1:], hull[:1]]) - hull) / 4
        hull = np.concatenate([hull + quarter, hull + 3 * quarter], axis=1).reshape(-1, 2)
    # A smooth edge spreads outward, past the triangles, unless it is first drawn in by a pixel.
    inward = hull.mean(axis=0) - hull
    hull += inward / np.linalg.norm(inward, axis=1, keepdims=True)
    inside = np.zeros(shape, np.uint8)
    cv2.fillPoly(inside, [fixed_point(hull)], (WHITE,), cv2.LINE_AA, SHIFT)
    return np.multiply(inside, 1 / WHITE, dtype=np.float32)
