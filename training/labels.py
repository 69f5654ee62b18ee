"""Turn the teacher's landmarks, and what a clip's own labels know better, into the quantities the networks learn."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge_tracker.mesh.builtin import POINTS

# Angles are radians; `x`, `y` and `size` are pixels; the other lengths are shares of `size`.
LABEL = np.dtype(
    [
        *[(name, np.float32) for name in ("x", "y", "size", "roll", "yaw", "pitch", "mouth_open")],
        *[(name, np.float32) for name in ("brow_y", "nose_y", "mouth_y", "mouth_x")],
        ("seam", np.float32, 2),  # the middle of the lips' seam as seen, with the roll taken out
        ("openness", np.float32, 2),  # left and right in the picture; NaN: unknown; negative: at least that much
        ("yawn", np.float32),  # 1, 0 or NaN
        ("sunglasses", bool),
        ("masked", bool),
        ("mouth_doubtful", bool),  # shut, to the teacher, in the middle of a yawn: a hand may be over it
        ("sideways", bool),  # turned too far for either eye to be read
        ("person", "U24"),
    ]
)

# MediaPipe's landmark numbers, left and right in the picture.
EYE_CORNERS = ([33, 133], [263, 362])
UPPER_LIDS = ([160, 159, 158], [387, 386, 385])
LOWER_LIDS = ([144, 145, 153], [373, 374, 380])
BROWS, MOUTH_CORNERS, NOSE_TIP, LIP_SEAM = [105, 334, 52, 282], [61, 291], 4, (13, 14)
PROFILE = {"forehead": 151, "glabella": 9, "nasion": 168, "nose_tip": 4, "nose_base": 2, "upper_lip": 0}

TRUSTED_YAW = np.radians(18)  # past this only the nearer eye's landmarks follow its lids
PROFILE_YAW = np.radians(42)  # and past this neither does
SIDEWAYS_YAW = np.radians(49)  # the teacher's yaw levels off here, in faces that are near full profile
LOWERED_AT_MOST = 0.55
LOWERED, LOWERED_S, NEARLY_SHUT = 0.35, 0.9, 0.12
PARTED = 0.14  # a narrower gap between the lips is no yawn
PEEK = 0.4  # a labelled closure may hold moments in which the eyes part
WINK = 0.55  # a smaller difference between the eyes is the teacher's noise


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
    # Behind glasses the teacher leaves a gap between shut lids, so a known closure sets the zero where there is one.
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


def _awake_lids(openness: np.ndarray, t: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    """Lids that stay low where the clip has no closure are a glance down or a squint: not shut, whatever the gap."""
    half = int(LOWERED_S / np.median(np.diff(t)) / 2)
    usual = np.median(sliding_window_view(np.pad(openness, half, "edge"), 2 * half + 1), axis=1)
    lowered = (usual < LOWERED) & (openness < LOWERED)
    lowered &= ~_inside(t, clip.get("shut", []) + clip.get("unsure", []) + clip.get("blinks", []), 0.2)
    return np.where(lowered, np.where(openness < NEARLY_SHUT, np.nan, LOWERED), openness)


def _yawns(gap: np.ndarray, t: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    yawns = clip.get("yawns", [])
    quiet = ~_inside(t, yawns + clip.get("unsure", [])) & (clip["group"] != "dashcam") & (clip["group"] != "desk")
    return np.select([_inside(t, yawns, -0.4) & (gap > PARTED), quiet | (gap < PARTED)], [1.0, 0.0], np.nan)


def label_clip(t: np.ndarray, points: np.ndarray, clip: dict[str, Any]) -> np.ndarray:
    """A LABEL for each frame; `size` is NaN where the teacher found no face."""
    labels = np.zeros(len(t), LABEL)
    face = _pose(points, labels)
    labels["mouth_open"] = np.linalg.norm(face[:, LIP_SEAM[1]] - face[:, LIP_SEAM[0]], axis=1)
    labels["brow_y"], labels["nose_y"] = face[:, BROWS, 1].mean(1), face[:, NOSE_TIP, 1]
    labels["mouth_y"] = face[:, MOUTH_CORNERS, 1].mean(1)
    labels["mouth_x"] = np.abs(face[:, MOUTH_CORNERS, 0]).mean(1)
    level = rotation(labels["pitch"], labels["yaw"], 0 * labels["yaw"])
    labels["seam"] = np.einsum("nij,nj->ni", level, face[:, list(LIP_SEAM)].mean(1))[:, :2]
    labels["person"], labels["sunglasses"] = clip["person"], clip.get("eyes_hidden", False)

    gaps = (
        face[:, lower, 1].mean(1) - face[:, upper, 1].mean(1)
        for upper, lower in zip(UPPER_LIDS, LOWER_LIDS, strict=True)
    )
    left, right = (_openness(gap, t, clip) for gap in gaps)
    left_share = np.clip(0.5 + labels["yaw"] / TRUSTED_YAW / 2, 0.15, 0.85)
    both = _awake_lids(left_share * left + (1 - left_share) * right, t, clip)
    profile = (np.abs(labels["yaw"]) > PROFILE_YAW) & ~_inside(t, clip.get("shut", []) + clip.get("blinks", []))
    both[profile] = np.where(both[profile] > NEARLY_SHUT, -LOWERED_AT_MOST, np.nan)
    labels["sideways"] = np.abs(labels["yaw"]) > SIDEWAYS_YAW
    wink = (np.abs(left - right) > WINK) & (np.abs(labels["yaw"]) < TRUSTED_YAW)
    labels["openness"] = np.where(wink[:, None], np.stack([left, right], 1), both[:, None])
    labels["yawn"] = _yawns(labels["mouth_open"], t, clip)
    labels["mouth_doubtful"] = _inside(t, clip.get("yawns", []), -0.4) & (labels["mouth_open"] < PARTED)
    return labels
