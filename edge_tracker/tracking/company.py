"""The other faces in view. While one of them might be the watched person's, it is followed too."""

from collections.abc import Callable

from edge_tracker.frame import Frame, Image
from edge_tracker.tracking import choice
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.tracking.finder import Finder
from edge_tracker.tracking.life import Life
from edge_tracker.tracking.seat import Seat
from edge_tracker.tracking.sighting import SAME_FACE_SIZES, Sighting
from edge_tracker.tracking.survey import RAREST_S, Survey
from edge_tracker.tracking.track import State, Track

MOST_INSPECTED = 6
SETTLED_S = 5.0  # the least between surveys, once a living face is followed in the seat
IN_DOUBT_S = 1.0  # and the most, while a face is missing that is the seat's, or may be


def ranked(faces: list[Sighting], image: Image, track: Track, finder: Finder, seat: Seat) -> dict[Sighting, Sighting]:
    """Those that the face model confirms, likeliest first, and its place for each. A detector misjudges sizes."""
    inspected = choice.likeliest_first(faces, seat)[:MOST_INSPECTED]
    found = {place: face for face in inspected if (place := track.confirm(image, face, finder))}
    return {found[place]: place for place in choice.likeliest_first(list(found), seat)}


class Company:
    """Of one watched face. `rival` is the track on the likeliest other, and `rival_face` its state in this frame."""

    def __init__(
        self,
        seat: Seat,
        new_track: Callable[[], Track],
        in_region: Callable[[Sighting, Image], bool],
        known: list[Sighting] | None,
    ) -> None:
        self.others: list[Sighting] = []  # at the last survey
        self.rival: Track | None = None
        self.rival_face: FaceState | None = None
        self._seat, self._new_track, self._in_region, self._survey = seat, new_track, in_region, Survey(known)

    @property
    def alone(self) -> bool:
        """A picture is no company."""
        return len(self.others) <= (self.rival is not None and self.rival.life.lifeless)

    @property
    def rival_place(self) -> Sighting | None:
        """None unless a rival is being followed."""
        return self.rival.place if self.rival and self.rival.state is not State.SEARCHING else None

    def follow(self, frame: Frame, finder: Finder) -> None:
        rival = self.rival
        self.rival_face = rival.follow(frame, finder) if rival and rival.state is not State.SEARCHING else None

    def review(self, frame: Frame, watched: Track, here: Sighting, finder: Finder) -> None:
        surveyed = self._look_about(frame, watched, here, finder)
        spare, place = self.rival, self.rival_place
        if place and self._still_a_rival(place, here, watched.life):
            self.others = self.others or [place]
            return
        self.rival = self.rival_face = None
        if not (self.others and choice.in_question(here, watched.life, self.others[0], self._seat)):
            return
        rival = spare or self._new_track()
        # An old sighting has to convince the face model by itself.
        if place := rival.confirm(frame.image, self.others[0]._replace(score=self.others[0].score * surveyed), finder):
            self.rival, self.rival_face = rival, rival.begin(frame, place, newcomer=True)
        else:
            del self.others[0]

    def _look_about(self, frame: Frame, watched: Track, here: Sighting, finder: Finder) -> bool:
        """Gives whether `others` is new."""
        seat, image = self._seat, frame.image
        standing_in = seat.learned and not seat.holds(here)
        least = min(here.size, seat.places[0].size * seat.width) if standing_in else here.size
        least = 0.0 if choice.suspect(watched.life) else least / choice.LIKE  # a poster may be of any size
        settled = seat.holds(here) and watched.life.shown
        in_doubt = standing_in or (not seat.learned and not self.others and seat.seen_in_company(here, frame.t))
        waits_s = SETTLED_S if settled else 0.0, IN_DOUBT_S if in_doubt else RAREST_S
        found = self._survey.look(frame, here, least, finder, waits_s)
        if found is None:
            return False
        if any(face.sizes_from(here) < SAME_FACE_SIZES for face in found):
            watched.note_detected(frame.t)
        others = (face for face in found if face.size > least and face.sizes_from(here) > 2 * SAME_FACE_SIZES)
        places = ranked([face for face in others if self._in_region(face, image)], image, watched, finder, seat)
        self.others = [place._replace(score=face.score) for face, place in places.items() if place.size > least]
        if self.others:
            seat.note_together([here, *self.others], frame.t)
        return True

    def _still_a_rival(self, place: Sighting, here: Sighting, life: Life) -> bool:
        outranked = not self._seat.holds(place) and any(map(self._seat.holds, self.others))
        apart = place.sizes_from(here) > SAME_FACE_SIZES
        return apart and not outranked and choice.in_question(here, life, place, self._seat)
