"""One frame in the person's own terms: all that a rule may look at."""

from typing import Literal

from msgspec import Struct

from edge_tracker.tracking.face_state import FaceState

Flow = Literal["steady", "after_a_break", "few", "stalled"]  # of the frames
YawnPhase = Literal["moving", "at_its_widest"]
Exit = Literal["turned_away", "dropped", "fell_aside"]


class Head(Struct, frozen=True):
    """Degrees, signed as the face's."""

    drop: float  # from where it has lately rested
    swing: float  # sideways, within the last second


class Gaze(Struct, frozen=True):
    """Degrees from the usual, signed as the face's; 0 until that is learned."""

    yaw: float
    pitch: float


class Mouth(Struct, frozen=True):
    yawn: YawnPhase | None = None  # of one that may be under way, or has only just ended
    laughed_s: float = 0.0  # for which a laugh has been under way
    yawned: tuple[float, float] | None = None  # start and duration of a yawn that ended at this look


class Observation(Struct, frozen=True):
    """The head and mouth move slowly, so they are looked at five times a second and repeated in between."""

    t: float
    dt: float  # seconds that this frame vouches for
    look_s: float  # seconds that this look at the head and mouth vouches for; 0 between looks
    flow: Flow
    fault: str | None  # of the camera
    face: FaceState | None
    reading: float | None  # of the lids, on the eye model's scale; None while no eye can be read
    openness: float | None  # the same, from 0 for shut to 1 for this person's open
    plain: bool  # an eye is in plain view
    sure: bool  # the eye model has no doubt that the eyes are open
    unsure: bool  # it cannot tell open from shut
    spoke_t: float  # when the person last did
    exit: Exit | None  # what the head was doing, just after the eyes went out of view
    head: Head | None
    gaze: Gaze | None
    mouth: Mouth
