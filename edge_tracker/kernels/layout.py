"""The memory that the kernels work in: one numpy record, allocated once, so that a frame allocates nothing.

Arrays have room for the large patch, and the small one uses the start of each.
"""

from typing import Any

import numpy as np

from edge_tracker.mesh import model

# The state q. Angles are radians; x, y and size are the frame's pixels.
PITCH, YAW, ROLL, X, Y, SIZE, JAW = range(7)
POSE, ACTIONS, PARAMETERS = 6, 7, 13
LID = PARAMETERS - 1
SMOOTH = LID  # how many parameters Gauss-Newton moves: all but the lid

CACHE_LINE = 64
MOST_PIXELS = 80 * 84
VIEW_SIDE = 208
GLIMPSE_WIDTH, GLIMPSE_HEIGHT = 12, 6
GLIMPSE = GLIMPSE_WIDTH * GLIMPSE_HEIGHT
LARGEST_CROP = 48 * 48
MOST_LAYERS, MOST_WEIGHTS, MOST_ACTIVATIONS = 8, 200_000, 12_288
FIRST_SIDE, FIRST_CHANNELS, OUTPUTS = 4, 16, 16  # of a network's first layer, and of its last
WIDTHS = (16, 32, 48, 64, 96)  # the numbers of channels that a layer may have
ACTIVATION_UNIT, WEIGHT_UNIT = 2**10, 2**15  # what stands for 1 in the networks' integers


def _record(**fields: Any) -> np.dtype[np.void]:
    """Whatever fills a cache line starts on one, so that no load of a register has to cross two."""
    kinds, offsets, end, grain = [np.dtype(kind) for kind in fields.values()], [], 0, 1
    for kind in kinds:
        boundary = CACHE_LINE if kind.itemsize >= CACHE_LINE else kind.alignment
        offsets.append(end + -end % boundary)
        end, grain = offsets[-1] + kind.itemsize, max(grain, boundary)
    return np.dtype({"names": list(fields), "formats": kinds, "offsets": offsets, "itemsize": end + -end % grain}, True)


def _floats(*shape: int) -> tuple[type, tuple[int, ...]]:
    return np.float32, shape


def _shorts(*shape: int) -> tuple[type, tuple[int, ...]]:
    return np.int16, shape


VIEW = _record(
    # Each is the sum of four greys, in rows of `width`. There is room for a tap at any 16-bit index.
    pixels=(np.uint16, (2**16 + VIEW_SIDE + 1,)),
    factor=np.int64,  # frame pixels to one of the view's
    width=np.int64,
    height=np.int64,
    left=np.float32,  # where the first pixel's centre lies in the frame
    top=np.float32,
)

# Bilinear taps at a list of places in a view.
TAPS = _record(
    index=(np.uint32, (MOST_PIXELS,)),
    across=_floats(MOST_PIXELS),
    down=_floats(MOST_PIXELS),
    pairs=(np.int32, (MOST_PIXELS, 2)),  # the two view pixels above, packed, and the two below
)

# Pixels are ordered so that each action moves one run of them, and the eye regions come first.
PATCH = _record(
    neutral=_floats(3, MOST_PIXELS),  # each pixel's place on this person's mesh
    actions=_floats(ACTIONS, 3, MOST_PIXELS),
    moves_along=(np.uint8, (ACTIONS, 3)),
    points=_floats(3, MOST_PIXELS),  # and with the actions of the state last sampled
    values=_floats(MOST_PIXELS),  # grey levels there
    accepted=_floats(MOST_PIXELS),  # grey levels under the best state so far
    jacobian=_floats(SMOOTH, MOST_PIXELS),
    runs=(np.int64, (PARAMETERS, 2)),  # the first pixel that each parameter moves, and one past the last
    eyes=_floats(2, 3),
    slant=_floats(2),  # how the light has changed across and down the face, as a share for each size
    evening=_floats(MOST_PIXELS),  # the factor that takes it out of each pixel
    count=np.int64,
    scale=np.float32,  # pixels to a size, at which the view is wanted
    jaw_gap=np.float32,  # sizes between the lips at full jaw drop
)

APPEARANCE = _record(
    mean=_floats(MOST_PIXELS),
    variance=_floats(MOST_PIXELS),
    precision=_floats(MOST_PIXELS),  # 1 / sigma
    normal=_floats(SMOOTH, SMOOTH),  # Gauss-Newton's matrix for this model
    normal_age=np.int64,  # in frames
    first=np.int64,  # the first pixel that this model covers
    memory_s=np.float32,
    frames=np.float32,  # learned from so far
)

SOLVER = _record(
    weights=_floats(MOST_PIXELS),
    weighted=_floats(MOST_PIXELS),
    factor=_floats(SMOOTH, SMOOTH),
    step=_floats(SMOOTH),
    trial=_floats(PARAMETERS),
)

LAYER = _record(
    **dict.fromkeys(("kernel_height", "kernel_width", "stride", "in_width", "in_channels"), np.uint64),
    **dict.fromkeys(("height", "width", "channels", "offset"), np.uint64),
)
NETWORK = _record(
    weights=_shorts(MOST_WEIGHTS),  # at each layer's offset: its bias, then a row of `channels` for each input
    activations=_shorts(2, MOST_ACTIVATIONS),  # (height, width, channels), turn about
    crop=_floats(LARGEST_CROP),
    light=_floats(2, LARGEST_CROP),  # room for evening the crop out
    live=(np.uint16, (MOST_ACTIVATIONS,)),
    first_live=(np.uint16, (LARGEST_CROP,)),
    output=_floats(OUTPUTS),
    output_units=_floats(OUTPUTS),
    layers=(LAYER, (MOST_LAYERS,)),
    depth=np.int64,
)

EYE = _record(
    glimpse=_floats(GLIMPSE),  # how it looks now
    # The eye model's last fix, and how the eye and tracker 1's lid looked then.
    **dict.fromkeys(("fixed_openness", "fixed_yaw", "fixed_pitch", "fixed_lid", "error", "visible"), np.float32),
    fixed_glimpse=_floats(GLIMPSE),
    change=_floats(GLIMPSE),  # since then
    iris_slopes=_floats(2, GLIMPSE),  # how that glimpse changes as the iris moves across and down
    # Carried on from it by the trackers.
    **dict.fromkeys(("x", "y", "openness", "yaw", "pitch", "age_s"), np.float32),
)

# What a frame gives, under FaceState's names and in its order.
REPORT = _record(
    **dict.fromkeys(("confidence", "pitch", "yaw", "roll", "x", "y", "size", *model.ACTIONS), np.float32),
    **dict.fromkeys(("left_open", "right_open", "left_error", "right_error"), np.float32),
    **dict.fromkeys(("left_visible", "right_visible", "mouth_open", "yawning", "mouth_visible"), np.float32),
    **dict.fromkeys(("steady", "gaze_yaw", "gaze_pitch", "iris_seen"), np.float32),
)

WORKSPACE = _record(
    wide=VIEW,  # the whole face
    close_up=VIEW,  # one eye
    taps=TAPS,
    patch=PATCH,
    fast=APPEARANCE,
    slow=APPEARANCE,
    solver=SOLVER,
    eye_model=NETWORK,
    face_model=NETWORK,
    left=EYE,
    right=EYE,
    report=REPORT,
    q=_floats(PARAMETERS),  # the trackers' state
    previous=_floats(PARAMETERS),
    velocity=_floats(POSE),  # a second
    anchored=_floats(PARAMETERS),  # q with its drift taken out
    reading=_floats(PARAMETERS),  # the face model's last word on the pose and the jaw
    unmoved=_floats(PARAMETERS),  # `anchored` as the last frame left it
    jaw_when_read=np.float32,  # the trackers', at the face model's last reading
    led_s=np.float32,  # for which the face model goes on leading
    unlearned_s=np.float32,  # since the appearance models last learned
    misfit=np.float32,  # the usual distance of a patch from the fast model
    jacobian_age_s=np.float32,
    face_age_s=np.float32,
    face_due_s=np.float32,
    confidence=np.float32,
    mouth_visible=np.float32,
    sunglasses=np.float32,
    yawning=np.float32,
    focal_length=np.float32,  # in the frame's longer sides
    trackers=np.int64,  # 2; the benchmarks also try 1 and 0
)
