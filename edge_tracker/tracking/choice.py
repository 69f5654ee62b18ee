"""Which of two faces is the watched person's."""

from edge_tracker.tracking.face_state import Doubt
from edge_tracker.tracking.life import Life
from edge_tracker.tracking.seat import Seat
from edge_tracker.tracking.sighting import Sighting

LIKE = 1.45  # faces within this ratio of sizes may both sit in front
LARGER = 1.15
CHEST_ACROSS, CHEST_DOWN = 1.5, (2.0, 7.0)  # sizes from a face, where its shirt is
SUSPECT_S = 20.0  # a face that has never shown life in this long gives way to one that has
CERTAIN = 0.99  # the face model's score for a real face. A patterned wall can reach a little less


def on_chest(face: Sighting, of: Sighting) -> bool:
    """Whether it is where a print on the other's shirt would be."""
    down = (face.y - of.y) / of.size
    return (
        face.size < LIKE * of.size
        and abs(face.x - of.x) < CHEST_ACROSS * of.size
        and CHEST_DOWN[0] < down < CHEST_DOWN[1]
    )


def likeliest_first(faces: list[Sighting], seat: Seat) -> list[Sighting]:
    """The one in the seat, else the largest, which is the nearest."""
    return sorted(faces, key=lambda face: (not seat.holds(face), any(on_chest(face, of) for of in faces), -face.size))


def suspect(life: Life) -> bool:
    return not life.shown and life.still_s > SUSPECT_S


def outgrown(here: Sighting, rival: Sighting, seat: Seat) -> bool:
    """Whether the watched face is a rear passenger's, who was seen first."""
    return rival.size > LIKE * here.size and not seat.established


def in_question(here: Sighting, life: Life, rival: Sighting, seat: Seat) -> bool:
    """Whether the other face might be the one to watch."""
    return outgrown(here, rival, seat) or not seat.holds(here) or not life.shown or life.lifeless


def gives_way(here: Sighting, life: Life, rival: Sighting, rival_life: Life, seat: Seat) -> bool:
    """The first that tells them apart decides: the seat, a running alarm, signs of life, and then size and place."""
    if rival_life.lifeless:
        return False
    if seat.holds(rival) and not seat.holds(here):
        return not outgrown(rival, here, seat)
    if seat.held or (life.shown and (suspect(rival_life) or rival.score < CERTAIN)):
        return False
    if rival_life.shown and (life.lifeless or (suspect(life) and not seat.holds(here))):
        return True
    if seat.holds(here):
        return outgrown(here, rival, seat)
    return on_chest(here, rival) or (rival.size > LARGER * here.size and not on_chest(rival, here))


def doubt(here: Sighting, life: Life, rival_life: Life | None, seat: Seat) -> Doubt | None:
    if life.lifeless:
        return "no_sign_of_life"
    if rival_life is None or rival_life.lifeless or (seat.holds(here) and (life.shown or not rival_life.shown)):
        return None
    return "several_faces"
