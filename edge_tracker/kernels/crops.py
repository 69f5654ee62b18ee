"""What the two networks see and say. Training and the kernels both read it from here.

A crop is upright for the face (its roll taken out) and scaled by the face's size, then brought to zero mean and unit
variance. Lengths in the outputs are shares of that size; angles are radians; chances are logits.
"""

from enum import IntEnum

CONTRAST_FLOOR = 2.0  # grey levels; keeps the noise of a blank crop from being stretched into a picture

EYE_WIDTH, EYE_HEIGHT = 32, 24
EYE_SCALE = 34.0  # crop pixels between the eyes' centres

FACE_SIDE = 48
FACE_SCALE = 17.0
FACE_DROP = 0.45  # the crop's centre lies this far below the point between the eyes


class EyeOutput(IntEnum):
    """The eye model's outputs."""

    OPENNESS = 0
    VISIBLE = 1
    X = 2  # from the crop's centre to the eye's
    Y = 3
    ERROR = 4  # how far off its own openness is likely to be


class FaceOutput(IntEnum):
    """The face model's outputs."""

    FACE = 0
    X = 1  # from where the crop assumed the point between the eyes to where it is
    Y = 2
    LOG_SIZE = 3
    ROLL = 4
    YAW = 5
    PITCH = 6
    MOUTH_OPEN = 7
    MOUTH_VISIBLE = 8
    SUNGLASSES = 9
    BROW_Y = 10  # these four are places in the mesh's axes, from which the shape units are fitted
    NOSE_Y = 11
    MOUTH_Y = 12
    MOUTH_X = 13
    YAWN = 14  # a yawn's face, as against speech or laughter
