"""Whom to watch: searches for a face, follows it, and gives it up for a likelier one."""

import math
from pathlib import Path

from edge_tracker.config.tracking import USUAL_FIELD_OF_VIEW_DEG, Face, Tracker
from edge_tracker.frame import Frame, Image
from edge_tracker.mesh.builtin import builtin_mesh
from edge_tracker.mesh.candide import read_candide
from edge_tracker.mesh.model import Floats, Mesh
from edge_tracker.tracking import choice
from edge_tracker.tracking.company import Company, ranked
from edge_tracker.tracking.engine import Engine
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.finder import open_finder
from edge_tracker.tracking.identity import Identity
from edge_tracker.tracking.search import Search
from edge_tracker.tracking.seat import Seat, is_at
from edge_tracker.tracking.sighting import Sighting
from edge_tracker.tracking.track import State, Track

REVIEW_EVERY_S = 0.49
RETRY_EVERY_S, RETRY_FOR_S, SLOW_RETRY_S = 0.09, 2.0, 0.3  # after a loss; the last for as long as an alarm runs
AWAY_WAIT_S, LEAST_SIZE_AWAY = 5.0, 0.9  # before a face elsewhere is taken up, if it is this share of the person's size
SMALLER_WAIT_S = 120.0  # a smaller one sits further back, but a camera that was moved must not stay blind for good


class FaceTracker:
    """Frames in, the watched person's FaceState out."""

    def __init__(self, face: Face, settings: Tracker) -> None:
        self._face, self._settings = face, settings
        self._finder, self.seat, self._identity = open_finder(face), Seat(), Identity()
        self.camera_field_of_view_deg: float | None = None  # of a camera that knows its own
        self._field_of_view_deg = settings.field_of_view_deg or USUAL_FIELD_OF_VIEW_DEG
        self._watched = self._new_track(settings)
        self._waiting: list[Sighting] = []  # found by a search, and not yet allowed
        self._search, self._company = Search(), self._new_company()
        self._review_at = self._retry_at = -math.inf

    @property
    def detector_name(self) -> str:
        """`yunet` or `cascades`."""
        return self._finder.name

    @property
    def mesh(self) -> Mesh:
        """The mesh in use."""
        return self._watched.engine.mesh

    @property
    def state(self) -> State:
        return self._watched.state

    def vertices(self) -> Floats | None:
        """The mesh's vertices in the last frame, in pixels."""
        return None if self.state is State.SEARCHING else self._watched.engine.vertices()

    def patches(self) -> tuple[Image, Image] | None:
        """What trackers 1 and 2 saw in the last frame."""
        return None if self.state is State.SEARCHING else self._watched.engine.patches()

    def reconfigure(self, face: Face, settings: Tracker) -> None:
        """Apply new settings. If this raises, nothing has changed."""
        finder = open_finder(face)
        if (settings.patch, settings.mesh) != (self._settings.patch, self._settings.mesh):
            self._watched, self._company, self._search = self._new_track(settings), self._new_company(), Search()
        if face.region != self._face.region:
            self.seat.forget()
            self._watched.forget()
            self._company, self._search = self._new_company(), Search()
        self._face, self._settings, self._finder = face, settings, finder

    def track(self, frame: Frame) -> FaceState | None:
        """The face in this frame, if it can be seen."""
        watched, searching = self._watched, self._watched.state is State.SEARCHING
        face = None if searching else watched.follow(frame, self._finder)
        if watched.state is State.SEARCHING:
            if not searching:
                self._search = Search()
            face = self._find(frame)
        if self._company.rival:
            self._company.follow(frame, self._finder)
        if face is None or frame.t < self._review_at:
            return face
        return self._review(frame, face)

    def _new_track(self, settings: Tracker) -> Track:
        mesh = read_candide(Path(settings.mesh)) if settings.mesh else builtin_mesh()
        engine = Engine(mesh, *map(int, settings.patch.split("x")))
        engine.set_field_of_view(self._field_of_view_deg)
        return Track(engine)

    def _new_company(self, known: list[Sighting] | None = None) -> Company:
        return Company(self.seat, lambda: self._new_track(self._settings), self._in_region, known)

    def _find(self, frame: Frame) -> FaceState | None:
        """Look where the face was, and then wherever the search does."""
        watched, t = self._watched, frame.t
        absent_s = t - watched.believed_at
        if t >= self._retry_at and (absent_s < RETRY_FOR_S or self.seat.held):
            self._retry_at = t + (RETRY_EVERY_S if absent_s < RETRY_FOR_S else SLOW_RETRY_S)
            if face := watched.retry(frame):
                self._identity.returns(absent_s)
                return face
        found = self._search.look(frame, self._finder)
        if not (found or self._waiting):
            return None
        self.seat.width = frame.image.shape[1]
        faces = [face for face in found if self._in_region(face, frame.image)] or self._waiting
        allowed = [face for face in faces if self._admits(face, t)]
        self._waiting = [face for face in faces if face not in allowed]
        for rough in ranked(allowed, frame.image, watched, self._finder, self.seat) if len(allowed) > 1 else allowed:
            if place := watched.confirm(frame.image, rough if found else rough._replace(score=0.0), self._finder):
                return self._take_up(frame, place, found if self._search.looked_wide else None)
        return None

    def _admits(self, face: Sighting, t: float) -> bool:
        """Whether the face may be taken up, now that the watched one is lost."""
        last = self._watched.place
        if last is None or is_at(face, last) or self.seat.holds(face):
            return True
        if self.seat.held or (self.seat.learned and self.seat.seen_in_company(face, t)):
            return False
        return t - self._watched.believed_at > (
            AWAY_WAIT_S if face.size > LEAST_SIZE_AWAY * last.size else SMALLER_WAIT_S
        )

    def _take_up(self, frame: Frame, place: Sighting, everybody: list[Sighting] | None) -> FaceState:
        watched, last = self._watched, self._watched.place
        elsewhere = last is not None and not is_at(place, last)
        if elsewhere and any(is_at(place, other) for other in self._company.others):
            self._identity.replace()
        self._identity.returns(frame.t - watched.believed_at)
        self._company, self._waiting, self._review_at = self._new_company(everybody), [], frame.t
        watched.person = self._identity.person
        return watched.begin(frame, place, newcomer=last is None or elsewhere)

    def _review(self, frame: Frame, face: FaceState) -> FaceState | None:
        """The slower questions: is it the right face, and the same person?"""
        watched, company, seat = self._watched, self._company, self.seat
        self._review_at, seat.width = frame.t + REVIEW_EVERY_S, frame.image.shape[1]
        self._aim_lens()
        here = watched.place
        if here is None or watched.state is not State.FOLLOWING:
            return face
        if not self._in_region(here, frame.image):
            watched.forget()
            self._search = Search()
            return None
        company.review(frame, watched, here, self._finder)
        if watched.life.lifeless:
            seat.discredit(here)
        elif company.alone:
            seat.credit(here, frame.t, REVIEW_EVERY_S)

        rival, there = company.rival, company.rival_place
        if rival and there and company.rival_face and choice.gives_way(here, watched.life, there, rival.life, seat):
            self._identity.replace()
            company.rival, company.others = watched, [here]
            self._watched = watched = rival
            here, face = there, company.rival_face
        elif self._identity.note(watched.engine.portrait(), face, REVIEW_EVERY_S):
            face = watched.begin(frame, watched.engine.inspect(frame.image, here), newcomer=True)
        watched.person = self._identity.person
        watched.doubt = choice.doubt(here, watched.life, company.rival.life if company.rival else None, seat)
        return face._replace(person=watched.person, doubt=watched.doubt)

    def _aim_lens(self) -> None:
        degrees = self._settings.field_of_view_deg or self.camera_field_of_view_deg or USUAL_FIELD_OF_VIEW_DEG
        if degrees != self._field_of_view_deg:
            self._field_of_view_deg = degrees
            for track in filter(None, (self._watched, self._company.rival)):
                track.engine.set_field_of_view(degrees)

    def _in_region(self, face: Sighting, image: Image) -> bool:
        """With room for a face that leans over the region's edge, or the frame's."""
        left, top, right, bottom = self._face.region
        (height, width), slack = image.shape, face.size / 2
        return bool(
            left * width - slack < face.x < right * width + slack
            and top * height - slack < face.y < bottom * height + slack
        )
