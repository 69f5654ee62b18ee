"""Keeps the engine on the watched person's face: starts it, checks it, notices when it is lost, and starts it again."""

import math
from pathlib import Path

from edge_tracker.config.tracking import Face, Tracker
from edge_tracker.frame import Frame, Image
from edge_tracker.mesh.builtin import builtin_mesh
from edge_tracker.mesh.candide import read_candide
from edge_tracker.mesh.model import Floats, Mesh
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.finder import open_finder
from edge_tracker.tracking.identity import Identity
from edge_tracker.tracking.seat import RIVAL_SIZE, Seat
from edge_tracker.tracking.sighting import Sighting

LIKELY, SURE = 0.5, 0.95  # of the face model
DOUBT_S = 0.3  # a face that neither the face model nor the detector sees for this long is lost
SEARCH_EVERY_S = 0.4
RETRY_EVERY_S, RETRY_FOR_S = 0.09, 2.0  # just after a loss, the face model alone also looks where the face was
CHECK_EVERY_S, RECHECK_S, DOUBTFUL_CHECK_S = 8.0, 1.0, 0.25
BLIND_PATIENCE_S = 3.0  # the detector's patience with a face that shows no eye
REVIEW_EVERY_S = 0.5
SAME_FACE_SIZES = 0.8
FIRST_RIVAL_SEARCH_S, RIVAL_BACKOFF, RAREST_RIVAL_SEARCH_S = 1.0, 4.0, 30.0
MOST_INSPECTED = 6


def _engine(settings: Tracker) -> Engine:
    mesh = read_candide(Path(settings.mesh)) if settings.mesh else builtin_mesh()
    return Engine(mesh, *map(int, settings.patch.split("x")))


def _shows_eyes(state: FaceState) -> bool:
    return max(state.left_visible, state.right_visible) > LIKELY


class FaceTracker:
    """Frames in, the watched person's FaceState out."""

    def __init__(self, face: Face, settings: Tracker) -> None:
        self._face, self._settings = face, settings
        self._finder, self.engine, self.seat = open_finder(face), _engine(settings), Seat()
        self.engine.set_field_of_view(settings.field_of_view_deg)
        self._identity = Identity()
        self._shaped = self._following = False
        self._last: Sighting | None = None
        self._t = self._believed_at = self._detected_at = -math.inf
        self._review_at = self._check_at = self._search_at = self._retry_at = -math.inf
        self._rival_wait_s = FIRST_RIVAL_SEARCH_S

    @property
    def detector_name(self) -> str:
        """`yunet` or `cascades`."""
        return self._finder.name

    @property
    def mesh(self) -> Mesh:
        """The mesh in use."""
        return self.engine.mesh

    def vertices(self) -> Floats | None:
        """The mesh's vertices in the last frame, in pixels."""
        return self.engine.vertices() if self._following else None

    def patches(self) -> tuple[Image, Image] | None:
        """What trackers 1 and 2 saw in the last frame."""
        return self.engine.patches() if self._following else None

    def reconfigure(self, face: Face, settings: Tracker) -> None:
        """Apply new settings. If this raises, nothing has changed."""
        finder = open_finder(face)
        if (settings.patch, settings.mesh) != (self._settings.patch, self._settings.mesh):
            self.engine, self._shaped, self._following = _engine(settings), False, False
        self.engine.set_field_of_view(settings.field_of_view_deg)
        if face.region != self._face.region:
            self.seat.forget()
        self._face, self._settings, self._finder = face, settings, finder

    def track(self, frame: Frame) -> FaceState | None:
        """The face in this frame, if it can be seen."""
        if not self._following:
            return self._search(frame)
        state = self._advance(frame)
        if state.confidence > LIKELY:
            self._believed_at = frame.t
            if frame.t < self._review_at:
                return state
        return self._review(frame, state)

    def _advance(self, frame: Frame) -> FaceState:
        fields = self.engine.kernels.track(frame.image, frame.t - self._t)
        self._t = frame.t
        return tuple.__new__(FaceState, (self._identity.person, *fields))  # half the time of FaceState(...)

    def _review(self, frame: Frame, state: FaceState) -> FaceState | None:
        """The slower questions: is this still a face, and is it the right one?"""
        image, t = frame
        here = Sighting(state.x, state.y, state.size, self.engine.tilt, state.confidence)
        doubted = state.confidence <= LIKELY
        self._review_at = t + REVIEW_EVERY_S
        if t >= self._check_at or (doubted and self._check_at > t + DOUBTFUL_CHECK_S):
            self._check(frame, here, doubted)
        patience_s = self._finder.detector.patience_s if _shows_eyes(state) else CHECK_EVERY_S + BLIND_PATIENCE_S
        if t - self._detected_at > patience_s or not self._in_region(here, image):
            self._last = None
            return self._lose(frame)
        if doubted:
            if t - self._believed_at > DOUBT_S:
                return self._lose(frame)
            return state if t - self._detected_at <= DOUBT_S else None
        self._last = here
        self.seat.note(here, t)
        if self._identity.note(self.engine.appearance(), t):
            self._shaped = False
            return self._begin(frame, self.engine.inspect(image, here))
        return self._larger_rival(frame, here) or state

    def _check(self, frame: Frame, here: Sighting, doubted: bool) -> None:
        least = self._finder.detector.trusted if doubted else 0
        faces = self._finder.find_near(frame.image, here)
        seen = any(face.score >= least and face.sizes_from(here) < SAME_FACE_SIZES for face in faces)
        if seen:
            self._detected_at = self._believed_at = frame.t
        self._check_at = frame.t + (DOUBTFUL_CHECK_S if doubted else CHECK_EVERY_S if seen else RECHECK_S)

    def _larger_rival(self, frame: Frame, here: Sighting) -> FaceState | None:
        """A passenger may have been taken up while the driver looked away or was out. Look for the driver."""
        if frame.t < self._search_at or not self.seat.contested(frame.t):
            return None
        self._rival_wait_s = min(self._rival_wait_s * RIVAL_BACKOFF, RAREST_RIVAL_SEARCH_S)
        self._search_at = frame.t + self._rival_wait_s
        faces = self._finder.find_large(frame.image, RIVAL_SIZE * here.size)
        return self._adopt(frame, [face for face in faces if face.sizes_from(here) > 2 * SAME_FACE_SIZES])

    def _lose(self, frame: Frame) -> FaceState | None:
        self._following, self._search_at = False, frame.t
        return self._search(frame)

    def _search(self, frame: Frame) -> FaceState | None:
        image, t = frame
        search_at = self._search_at
        if self._last and self._retry_at <= t < self._believed_at + RETRY_FOR_S:
            self._retry_at = t + RETRY_EVERY_S
            face = self.engine.inspect(image, self._last)
            if face.score > SURE and self.seat.holds(face) and self._in_region(face, image):
                self._check_at, believed_at = t, self._believed_at
                if _shows_eyes(state := self._begin(frame, face)):  # hair and cloth can fool one network
                    return state
                self._following, self._believed_at, self._search_at = False, believed_at, search_at
        if t < self._search_at:
            return None
        self._search_at = t + SEARCH_EVERY_S
        return self._adopt(frame, [face for face in self._finder.find(image) if self.seat.admits(face, t)])

    def _adopt(self, frame: Frame, faces: list[Sighting]) -> FaceState | None:
        """Start on the first real face: one in the seat, else the largest."""
        faces = [face for face in faces if self._in_region(face, frame.image)]
        for rough in sorted(faces, key=lambda face: (not self.seat.holds(face), -face.size))[:MOST_INSPECTED]:
            face, trusted = self.engine.inspect(frame.image, rough), rough.score >= self._finder.detector.trusted
            if face.score < (LIKELY if trusted else SURE) or face.sizes_from(rough) > SAME_FACE_SIZES:
                if not trusted:
                    continue
                face = rough._replace(score=0.0)
                self.engine.aim(face)
            self._detected_at, self._check_at = frame.t, frame.t + CHECK_EVERY_S
            return self._begin(frame, face)
        return None

    def _begin(self, frame: Frame, face: Sighting) -> FaceState:
        if self.seat.take(face, frame.t):
            self._identity.replace()
            self._shaped = False
        self._identity.returns(frame.t, frame.t - self._believed_at)
        if not self._shaped:
            self.engine.fit_shape()
        if not self._following or not self._shaped:
            self._rival_wait_s = FIRST_RIVAL_SEARCH_S
        self.engine.kernels.begin(frame.image, face.score)
        self._shaped = self._following = True
        self._last, self._search_at = face, frame.t + self._rival_wait_s
        self._t = self._believed_at = frame.t
        return self._advance(frame)

    def _in_region(self, face: Sighting, image: Image) -> bool:
        """With room for a face that leans over the region's edge, or the frame's."""
        left, top, right, bottom = self._face.region
        (height, width), slack = image.shape, face.size / 2
        return bool(
            left * width - slack < face.x < right * width + slack
            and top * height - slack < face.y < bottom * height + slack
        )
