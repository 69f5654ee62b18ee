"""What the two networks see and say. Training and the kernels both read it from here.

A crop is upright for the face (its roll taken out), scaled by the face's size, and evened out by `contrast`. The
picture's left eye is mirrored, so that the nose is always on the left. Lengths in the outputs are shares of the face's
size; angles are radians; chances are logits.
"""

from enum import IntEnum

WEIGHTS_VERSION = 2  # rises when a crop or the meaning of an output changes
CONTRAST_FLOOR = 2.0  # grey levels; keeps the noise of a blank crop from being stretched into a picture

EYE_WIDTH, EYE_HEIGHT = 40, 28
EYE_SCALE = 44.0  # crop pixels between the eyes' centres

FACE_SIDE = 48
FACE_SCALE = 17.0
FACE_DROP = 0.45  # the crop's centre lies this far below the point between the eyes

# The face model's teacher understates pitch. The gaze's is the head's times this, plus this, plus the eyes' own.
GAZE_PITCH_GAIN, GAZE_PITCH_AT_REST = 1.4, 0.05
EYE_GAIN = 1.4  # on the eyes' own, which the eye model gives at the scale of its teacher's irises


class EyeOutput(IntEnum):
    """The eye model's outputs."""

    SHUT = 0  # that the lids meet
    APERTURE = 1  # how wide the eye is, if they do not: 1 is ordinary
    VISIBLE = 2
    X = 3  # from the crop's centre to the eye's
    Y = 4
    GAZE_YAW = 5  # how far the eye is turned in the head
    GAZE_PITCH = 6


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
