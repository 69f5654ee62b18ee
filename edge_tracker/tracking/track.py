"""Keeps an engine on one face: starts it, checks it, and notices when it is lost."""

import math
from enum import Enum, auto

from edge_tracker.frame import Frame, Image
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.face_state import Doubt, FaceState
from edge_tracker.tracking.finder import Finder
from edge_tracker.tracking.life import Life
from edge_tracker.tracking.sighting import SAME_FACE_SIZES, Sighting

LIKELY, SURE = 0.5, 0.95  # of the face model
DOUBT_S = 0.3  # a face that neither the face model nor the detector sees for this long is lost
CHECK_EVERY_S, RECHECK_S, DOUBTFUL_CHECK_S = 8.0, 1.0, 0.25
BLIND_PATIENCE_S = 3.0  # the detector's patience with a face that shows no eye


class State(Enum):
    SEARCHING = auto()  # the engine is on no face
    FOLLOWING = auto()  # the face model sees one
    DOUBTING = auto()  # it does not, and the detector is asked


def shows_eyes(face: FaceState) -> bool:
    return max(face.left_visible, face.right_visible) > LIKELY


class Track:
    """`person` and `doubt` are passed on in each FaceState."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.life = engine, Life()
        self.state = State.SEARCHING
        self.person = 0
        self.doubt: Doubt | None = None
        self.believed_at = -math.inf
        self._believed: FaceState | None = None
        self._t = self._detected_at = self._check_at = -math.inf

    @property
    def place(self) -> Sighting | None:
        """Where the face last surely was."""
        return self._believed and self._sighting(self._believed)

    def confirm(self, image: Image, rough: Sighting, finder: Finder) -> Sighting | None:
        """Close in on what the detector found, and aim there. None if it is no face."""
        face, trusted = self.engine.inspect(image, rough), rough.score >= finder.detector.trusted
        if face.score >= (LIKELY if trusted else SURE) and face.sizes_from(rough) <= SAME_FACE_SIZES:
            return face
        self.engine.aim(rough)
        return rough._replace(score=0.0) if trusted else None

    def begin(self, frame: Frame, face: Sighting, newcomer: bool) -> FaceState:
        """Start on the face just confirmed."""
        if newcomer:
            self.engine.fit_shape()
            self.life = Life()
        self.life.unsettle()
        self.engine.kernels.begin(frame.image, face.score)
        self.state = State.FOLLOWING
        self._t = self.believed_at = frame.t
        self.note_detected(frame.t)
        self._believed = self.engine.track(frame.image, 0.0, self.person, self.doubt)
        return self._believed

    def retry(self, frame: Frame) -> FaceState | None:
        """Look where the face was with the face model alone, which knows poses that the detector does not."""
        place = self.place
        if place is None or (found := self.engine.inspect(frame.image, place)).score < SURE:
            return None
        self.engine.kernels.begin(frame.image, found.score)
        face = self.engine.track(frame.image, 0.0, self.person, self.doubt)
        if not shows_eyes(face):  # hair and cloth can fool one network
            return None
        self.life.unsettle()
        self.state, self._believed = State.FOLLOWING, face
        self._t = self.believed_at = self._check_at = frame.t
        return face

    def follow(self, frame: Frame, finder: Finder) -> FaceState | None:
        """The face in the next frame, if it can be trusted."""
        t, dt = frame.t, frame.t - self._t
        face = self.engine.track(frame.image, dt, self.person, self.doubt)
        self._t = t
        if face.confidence > LIKELY:
            self.state, self._believed, self.believed_at = State.FOLLOWING, face, t
            self.life.note(face, dt)
            if t < self._check_at:
                return face
        elif self.state is State.FOLLOWING:
            self.state, self._check_at = State.DOUBTING, t
        return self._check(frame, face, finder)

    def note_detected(self, t: float) -> None:
        """The detector has seen this face, in a check or in any other look."""
        self._detected_at, self._check_at = t, t + CHECK_EVERY_S

    def forget(self) -> None:
        self.state, self._believed = State.SEARCHING, None

    def _check(self, frame: Frame, face: FaceState, finder: Finder) -> FaceState | None:
        t, doubting = frame.t, self.state is State.DOUBTING
        if t >= self._check_at:
            here, least = self._sighting(face), finder.detector.trusted if doubting else 0
            near = finder.find_near(frame.image, here)
            if seen := any(each.score >= least and each.sizes_from(here) < SAME_FACE_SIZES for each in near):
                self.believed_at = t
                self.note_detected(t)
            if doubting or not seen:
                self._check_at = t + (DOUBTFUL_CHECK_S if doubting else RECHECK_S)
        patience_s = finder.detector.patience_s if shows_eyes(face) else CHECK_EVERY_S + BLIND_PATIENCE_S
        if t - self._detected_at > patience_s and not doubting:
            self.forget()  # the detector's veto: the face model is stuck on something, and must not retry it
            return None
        if t - self.believed_at > DOUBT_S:
            self.state = State.SEARCHING
            return None
        return None if doubting and t - self._detected_at > DOUBT_S else face

    def _sighting(self, face: FaceState) -> Sighting:
        return Sighting(face.x, face.y, face.size, face.roll, face.confidence)
