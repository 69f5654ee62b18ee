"""What the tracker knows of the watched face in one frame."""

from typing import Literal, NamedTuple

Doubt = Literal["several_faces", "no_sign_of_life"]


class FaceState(NamedTuple):
    """Left and right are the picture's. Angles are degrees from facing back along the camera's axis.

    They apply as a neck's do: yaw, then pitch, then roll.
    """

    person: int  # changes when somebody else seems to have taken the seat
    confidence: float  # 0 to 1, that the mesh lies on a face
    pitch: float  # positive with the chin down
    yaw: float  # positive with the nose to the right
    roll: float  # positive clockwise
    x: float  # pixels, of the point between the eyes
    y: float
    size: float  # pixels between the eyes' centres, were the face frontal
    # The mesh's seven actions, 0 to 1.
    jaw_drop: float
    lip_stretch: float
    lip_corner_depress: float
    upper_lip_raise: float
    brow_lower: float
    outer_brow_raise: float
    eyelid: float
    # Readings that do not drift and need no first frame.
    left_open: float  # 0 shut, about 1 for an ordinary open eye, about 0.6 for a narrow one
    right_open: float
    left_error: float  # how far off that reading is likely to be
    right_error: float
    left_visible: float  # 0 to 1, that an eye is there to be read, open or shut
    right_visible: float
    mouth_open: float  # gap between the lips over `size`
    yawning: float  # 0 to 1, that the face is a yawn's and not speech or laughter
    mouth_visible: float  # 0 to 1; low behind a hand or a mask
    steady: float = 1.0  # 0 while no appearance lasts, as under moving shadow, and the face model has to lead
    # Head and eyes together, signed as yaw and pitch. None when no iris is seen.
    gaze_yaw: float | None = None
    gaze_pitch: float | None = None
    doubt: Doubt | None = None  # why this may not be the right person's living face
