"""Turn MediaPipe's landmarks, and what a clip's own labels know better, into the quantities the networks learn."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge_tracker.mesh.builtin import POINTS

EDGE_POINTS = 7
# Angles are radians; `x`, `y` and `size` are pixels; the other lengths are shares of `size`.
LABEL = np.dtype(
    [
        *[(name, np.float32) for name in ("x", "y", "size", "roll", "yaw", "pitch", "mouth_open")],
        *[(name, np.float32) for name in ("brow_y", "nose_y", "mouth_y", "mouth_x")],
        ("seam", np.float32, 2),  # the middle of the lips' seam as seen, with the roll taken out
        ("lips", np.float32, (2, 2, EDGE_POINTS, 2)),  # the top and bottom edge of each, likewise. NaN is unknown
        # Each eye's, left and right in the picture. NaN is unknown.
        ("shut", np.float32, 2),  # the chance that the lids meet
        ("aperture", np.float32, 2),  # 1 for an ordinary open eye; negative: at least that much
        ("lids", np.float32, (2, 2, EDGE_POINTS, 2)),  # the upper and lower lid's edge as seen, from left to right
        ("gaze", np.float32, 2),  # the eyes' yaw and pitch in the head
        ("yawn", np.float32),  # 1, 0 or NaN
        ("sunglasses", bool),
        ("masked", bool),
        ("mouth_doubtful", bool),  # shut, to MediaPipe, in the middle of a yawn: a hand may be over it
        ("eyes_doubtful", bool),  # they may be hidden
        ("person", "U24"),
    ]
)

# MediaPipe's landmark numbers, left and right in the picture.
EYE_CORNERS = ([33, 133], [263, 362])
UPPER_LIDS = ([160, 159, 158], [387, 386, 385])
LOWER_LIDS = ([144, 145, 153], [373, 374, 380])
LID_EDGES = (
    ([33, 161, 160, 159, 158, 157, 133], [33, 163, 144, 145, 153, 154, 133]),
    ([362, 384, 385, 386, 387, 388, 263], [362, 381, 380, 374, 373, 390, 263]),
)
LIP_EDGES = (
    ([61, 40, 37, 0, 267, 270, 291], [78, 80, 82, 13, 312, 310, 308]),
    ([78, 88, 87, 14, 317, 318, 308], [61, 91, 84, 17, 314, 321, 291]),
)
IRISES = [468, 473]
BROWS, MOUTH_CORNERS, NOSE_TIP, LIP_SEAM = [105, 334, 52, 282], [61, 291], 4, (13, 14)
PROFILE = {"forehead": 151, "glabella": 9, "nasion": 168, "nose_tip": 4, "nose_base": 2, "upper_lip": 0}

TRUSTED_YAW = np.radians(18)  # past this only the nearer eye's landmarks follow its lids
PROFILE_YAW = np.radians(42)  # and past this neither does
ORDINARY_GAP, NARROWEST = 0.125, 0.35  # between an ordinary eye's lids, and the aperture of one that is barely open
SURELY_SHUT, SURELY_OPEN = 0.12, 0.32  # shares of a person's own opening
LOWERED_AT_MOST = 0.45
LOWERED, LOWERED_S = 0.35, 0.9
# Radians that the eyes turn for each size that the irises move, and where they rest. Fitted on Pointing'04.
GAZE_GAIN, IRIS_AT_REST = np.array([3.1, 7.0]), np.array([0.0, -0.03])
STEADY_GAZE_S = 0.7
PARTED = 0.14  # a narrower gap between the lips is no yawn
PEEK = 0.4  # a labelled closure may hold moments in which the eyes part
WINK = 0.55  # a smaller difference between the eyes is MediaPipe's noise


def rotation(pitch: np.ndarray, yaw: np.ndarray, roll: np.ndarray) -> np.ndarray:
    """(n, 3, 3), by the mesh's convention."""

    def turn(angle: np.ndarray, a: int, b: int) -> np.ndarray:
        matrix = np.tile(np.eye(3), (len(angle), 1, 1))
        matrix[:, a, a] = matrix[:, b, b] = np.cos(angle)
        matrix[:, a, b], matrix[:, b, a] = -np.sin(angle), np.sin(angle)
        return matrix

    return turn(roll, 0, 1) @ turn(yaw, 0, 2) @ turn(pitch, 1, 2)


def _pose(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Fill in the pose, and give back the landmarks in the mesh's axes."""
    left, right = (points[:, corners].mean(1) for corners in EYE_CORNERS)
    across, origin = right - left, (left + right) / 2
    size = np.linalg.norm(across, axis=1)
    roll, yaw = np.arctan2(across[:, 1], across[:, 0]), np.arcsin(across[:, 2] / size)
    centred = (points - origin[:, None]) / size[:, None, None]
    line = (centred @ rotation(0 * yaw, yaw, roll))[:, list(PROFILE.values())]
    seen = line[..., 1] + 1j * line[..., 2]
    upright = np.array([complex(*POINTS[name][1:]) for name in PROFILE])
    pitch = np.angle((seen * (upright - upright.mean()).conj()).sum(1))
    labels["x"], labels["y"], labels["size"] = origin[:, 0], origin[:, 1], size
    labels["roll"], labels["yaw"], labels["pitch"] = roll, yaw, pitch
    return centred @ rotation(pitch, yaw, roll)


def _inside(t: np.ndarray, spans: list[list[float]], margin: float = 0.0) -> np.ndarray:
    inside = np.zeros(len(t), bool)
    for start, end in spans:
        inside |= (t >= start - margin) & (t <= end + margin)
    return inside


def _openness(gap: np.ndarray, t: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    """One eye's lid gap as a share of the way from this person's shut to their open."""
    shut = _inside(t, clip.get("shut", []), -0.05)
    awake = ~_inside(t, clip.get("shut", []) + clip.get("unsure", []))
    if np.isfinite(gap[awake]).sum() < 10:
        return np.where(shut, 0.0, np.nan)
    wide = np.nanpercentile(gap[awake], 70)
    # Behind glasses MediaPipe leaves a gap between shut lids, so a known closure sets the zero where there is one.
    dips = [np.nanmin(gap[_inside(t, [blink])], initial=wide) for blink in clip.get("blinks", [])]
    if np.isfinite(gap[shut]).any():
        zero = np.nanmedian(gap[shut])
    elif clip["labelled_by"] == "data set" and dips:
        zero = np.percentile(dips, 35)
    else:
        zero = np.clip(np.nanpercentile(gap, 1), 0.1 * wide, 0.25 * wide)
    zero = min(zero, 0.6 * wide)
    openness = np.clip((gap - zero) / (wide - zero), 0, 1.2)
    return np.where(shut, np.where(openness > PEEK, np.nan, 0.0), openness)


def _running_median(values: np.ndarray, t: np.ndarray, seconds: float) -> np.ndarray:
    half = int(seconds / np.median(np.diff(t)) / 2)
    return np.median(sliding_window_view(np.pad(values, half, "edge"), 2 * half + 1), axis=1)


def _lowered(openness: np.ndarray, t: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    """Lids that stay low where the clip has no closure are a glance down or a squint: not shut, whatever the gap."""
    low = (_running_median(openness, t, LOWERED_S) < LOWERED) & (openness < LOWERED)
    return low & ~_inside(t, clip.get("shut", []) + clip.get("unsure", []) + clip.get("blinks", []), 0.2)


def _yawns(gap: np.ndarray, t: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    yawns = clip.get("yawns", [])
    quiet = ~_inside(t, yawns + clip.get("unsure", [])) & ("yawns" in clip or clip["group"] in ("cab", "zju"))
    return np.select([_inside(t, yawns, -0.4) & (gap > PARTED), quiet | (gap < PARTED)], [1.0, 0.0], np.nan)


def aperture(gap: np.ndarray) -> np.ndarray:
    """Of an eye that is known to be open."""
    return NARROWEST + (1 - NARROWEST) * np.clip(gap / ORDINARY_GAP, 0, 1.4)


def label_faces(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What the landmarks say by themselves: a LABEL for each face, and the gaps between its lids.

    `size` is NaN where MediaPipe found no face.
    """
    labels = np.zeros(len(points), LABEL)
    face = _pose(points, labels)
    labels["mouth_open"] = np.linalg.norm(face[:, LIP_SEAM[1]] - face[:, LIP_SEAM[0]], axis=1)
    labels["brow_y"], labels["nose_y"] = face[:, BROWS, 1].mean(1), face[:, NOSE_TIP, 1]
    labels["mouth_y"] = face[:, MOUTH_CORNERS, 1].mean(1)
    labels["mouth_x"] = np.abs(face[:, MOUTH_CORNERS, 0]).mean(1)
    seen = (face @ rotation(labels["pitch"], labels["yaw"], 0 * labels["yaw"]).transpose(0, 2, 1))[..., :2]
    labels["seam"], labels["lids"] = seen[:, list(LIP_SEAM)].mean(1), seen[:, np.array(LID_EDGES)]
    labels["lips"] = seen[:, np.array(LIP_EDGES)]
    irises = (face[:, IRISES].mean(1) - face[:, np.ravel(EYE_CORNERS)].mean(1))[:, :2]
    labels["gaze"] = GAZE_GAIN * (irises - IRIS_AT_REST)
    return labels, face[:, LOWER_LIDS, 1].mean(2) - face[:, UPPER_LIDS, 1].mean(2)


def label_clip(t: np.ndarray, points: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    """A LABEL for each frame."""
    labels, gaps = label_faces(points)
    labels["person"], labels["sunglasses"] = clip["person"], clip.get("eyes_hidden", False)
    labels["yawn"] = _yawns(labels["mouth_open"], t, clip)
    labels["mouth_doubtful"] = _inside(t, clip.get("yawns", []), -0.4) & (labels["mouth_open"] < PARTED)

    left, right = (_openness(gap, t, clip) for gap in gaps.T)
    left_share = np.clip(0.5 + labels["yaw"] / TRUSTED_YAW / 2, 0.15, 0.85)
    both = left_share * left + (1 - left_share) * right
    wink = (np.abs(left - right) > WINK) & (np.abs(labels["yaw"]) < TRUSTED_YAW)
    openness = np.where(wink[:, None], np.stack([left, right], 1), both[:, None])
    labels["shut"] = np.clip((SURELY_OPEN - openness) / (SURELY_OPEN - SURELY_SHUT), 0, 1)
    labels["aperture"] = np.maximum(openness * aperture(np.nanpercentile([0, *gaps.mean(1)], 70)), SURELY_OPEN)

    profile = (np.abs(labels["yaw"]) > PROFILE_YAW) & ~_inside(t, clip.get("shut", []) + clip.get("blinks", []))
    lowered = _lowered(both, t, clip)
    labels["shut"][lowered | profile] = np.where(both > SURELY_SHUT, 0, np.nan)[lowered | profile, None]
    labels["shut"][_inside(t, clip.get("narrow", [])) & (lowered | (both > SURELY_SHUT))] = 0
    labels["aperture"][lowered] = LOWERED_AT_MOST
    labels["aperture"][profile] = -LOWERED_AT_MOST

    # MediaPipe's irises sink with the lids in a blink, so a blink takes the gaze of the frames about it.
    steady = np.stack([_running_median(angle, t, STEADY_GAZE_S) for angle in labels["gaze"].T], 1)
    blinking = both < _running_median(both, t, STEADY_GAZE_S) - SURELY_SHUT
    labels["gaze"][blinking] = steady[blinking]
    labels["gaze"][_inside(t, clip.get("shut", []) + clip.get("unsure", []))] = np.nan
    return labels
