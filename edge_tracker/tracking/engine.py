"""The hierarchical tracker with its two anchors, ready to be put on a face."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Image
from edge_tracker.kernels import crops, layout
from edge_tracker.kernels.crops import EyeOutput, FaceOutput
from edge_tracker.kernels.doorway import Kernels
from edge_tracker.mesh.model import ACTIONS, Floats, Mesh
from edge_tracker.tracking import networks
from edge_tracker.tracking.face_state import Doubt, FaceState
from edge_tracker.tracking.patch import Patch
from edge_tracker.tracking.sighting import Sighting

FAST_MEMORY_S, SLOW_MEMORY_S = 1.0, 3.3  # at 30 frames a second, learning rates of 0.03 and 0.01
SHAPE_STIFFNESS = 0.011  # keeps the shape near the usual one, because lips that are put a pixel off are not followed
MEASURES = [FaceOutput.BROW_Y, FaceOutput.NOSE_Y, FaceOutput.MOUTH_Y, FaceOutput.MOUTH_X]
IRIS_SEEN = 0.3
TRACKERS = 2  # the benchmarks also try fewer


def _measure(mesh: Mesh, vertices: Floats) -> Floats:
    """The face model's MEASURES, and the eyes' place, taken on these vertices (or on a shape unit's moves)."""
    features = mesh.features
    mouth, eyes = vertices[list(features.mouth_corner)], mesh.eye_centres(vertices)
    brow_y, nose_y = vertices[list(features.brow), 1].mean(), vertices[features.nose_tip, 1]
    return np.array([brow_y, nose_y, mouth[:, 1].mean(), (mouth[1, 0] - mouth[0, 0]) / 2, *eyes.ravel()])


class Engine:
    """Everything that happens to a face's pixels."""

    def __init__(self, mesh: Mesh, width: int, height: int) -> None:
        self.mesh, self.patch, self.kernels = mesh, Patch(mesh, width, height), Kernels()
        self.shape = np.zeros(len(mesh.shape_units))
        work = self.kernels.work
        self.patch.load(work["patch"])
        self._values = work["patch"]["values"]
        work["trackers"] = TRACKERS
        work["fast"]["memory_s"], work["slow"]["memory_s"] = FAST_MEMORY_S, SLOW_MEMORY_S
        work["slow"]["first"] = self.patch.eye_pixels
        networks.load_network(work["eye_model"], "eye.npz", crops.EYE_WIDTH, crops.EYE_HEIGHT, EyeOutput)
        networks.load_network(work["face_model"], "face.npz", crops.FACE_SIDE, crops.FACE_SIDE, FaceOutput)

    def track(self, image: Image, seconds: float, person: int, doubt: Doubt | None) -> FaceState:
        """Follow the face into a frame that is `seconds` later."""
        fields: list[Any] = self.kernels.track(image, seconds)
        if fields.pop() < IRIS_SEEN:
            fields[-2:] = None, None  # the gaze
        return tuple.__new__(FaceState, (person, *fields, doubt))  # half the time of FaceState(...)

    @property
    def tilt(self) -> float:
        """Of the line between the eyes in the picture, in degrees. It is the head's roll only in a frontal face."""
        return math.degrees(self.kernels.work["anchored"][layout.ROLL])

    def set_field_of_view(self, degrees: float) -> None:
        """What the frame's longer side spans."""
        self.kernels.work["focal_length"] = 0.5 / np.tan(np.radians(degrees) / 2)

    def aim(self, place: Sighting) -> None:
        """Choose where `begin` will start."""
        self.kernels.work["reading"][: layout.JAW + 1] = 0, 0, np.radians(place.roll), place.x, place.y, place.size, 0

    def inspect(self, image: Image, near: Sighting) -> Sighting:
        """Close in on a face from a rough place, and aim there. The score is the face model's."""
        self.aim(near)
        score = self.kernels.inspect(image)
        roll, x, y, size = self.kernels.work["reading"][layout.ROLL : layout.JAW].tolist()
        return Sighting(x, y, size, float(np.degrees(roll)), score)

    def fit_shape(self) -> None:
        """Fit the shape units to the face just inspected, by ridge regression."""
        mesh, work = self.mesh, self.kernels.work
        gaping = mesh.vertices + min(work["reading"][layout.JAW], 1) * mesh.action_units[ACTIONS.index("jaw_drop")]
        have = _measure(mesh, gaping)
        want = np.concatenate([work["face_model"]["output"][MEASURES], have[len(MEASURES) :]])
        effects = np.array([_measure(mesh, unit) for unit in mesh.shape_units])
        stiffness = SHAPE_STIFFNESS * np.eye(len(effects))
        self.shape = np.linalg.solve(effects @ effects.T + stiffness, effects @ (want - have)).clip(-1, 1)
        self.patch.load_person(work["patch"], mesh.deformed(self.shape, np.zeros(len(ACTIONS))))

    def vertices(self) -> Floats:
        """Where the mesh's vertices lie in the frame."""
        actions = self.kernels.work["anchored"][layout.POSE :].clip(0, 1)
        return self.kernels.project(self.mesh.deformed(self.shape, actions))

    def portrait(self) -> NDArray[np.float32]:
        """The middle of the face in the last frame, with its pose taken out, at zero mean."""
        self.kernels.portray()
        values: NDArray[np.float32] = self._values.take(self.patch.middle)
        return values - np.float32(values.sum() / len(values))

    def patches(self) -> tuple[Image, Image]:
        """What trackers 1 and 2 last saw."""
        values = self.kernels.work["patch"]["accepted"]
        return self.patch.picture(values, 0), self.patch.picture(values, self.patch.eye_pixels)
