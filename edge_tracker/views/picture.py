"""The camera's frame with the mesh on it, beside the two patches, the eyes and the readings."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.frame import Image
from edge_tracker.mesh.model import Floats
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Status
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.views import palette
from edge_tracker.views.palette import figure

Canvas = NDArray[np.uint8]  # (height, width, 3), blue first
Region = tuple[float, float, float, float]

HEIGHT, WIDEST, PANEL = 480, 854, 256  # pixels; the frame is scaled to fit beside the panel
MARGIN, LINE, BANNER, GAUGE = 12, 19, 38, 10
PATCH, CLOSE_UP = (110, 116), (232, 64)
CLOSE_UP_SIZE = 116  # pixels between the eyes
BACKGROUND, INK, TRACK, MESH = "#18191b", "#edeef0", "#3a3d42", "#4ff0c0"
MESH_OPACITY = 0.45
GAZE_LENGTH = 2.0  # of the gaze's arrow seen from the side, in distances between the eyes
FONT, SMALL, LARGE = cv2.FONT_HERSHEY_SIMPLEX, 0.45, 0.75
SHIFT = 4  # fractional bits of the mesh's points
EVENTS_SHOWN = 3
WHOLE_FRAME = (0.0, 0.0, 1.0, 1.0)


class View(NamedTuple):
    """One frame and what was made of it."""

    t: float
    image: Image
    face: FaceState | None
    status: Status
    threshold: float
    vertices: Floats | None  # (vertices, 2), in the frame's pixels
    triangles: NDArray[np.int64]
    patches: Sequence[Image] | None


def draw_view(view: View, region: Region = WHOLE_FRAME, events: Sequence[Event] = ()) -> Canvas:
    """A colour picture, whose size depends only on the frame's proportions. `events` are in order of time."""
    height, width = view.image.shape
    scale = min(HEIGHT / height, WIDEST / width)
    size = 2 * max(round(width * scale / 2), 1), max(round(height * scale), 1)  # encoders need an even width
    canvas = np.empty((HEIGHT, size[0] + PANEL, 3), np.uint8)
    canvas[:, size[0] :], canvas[size[1] :] = _blank(PANEL), _blank(size[0] + PANEL)[size[1] :]
    scene = canvas[: size[1], : size[0]]
    cv2.cvtColor(_resized(view.image, size), cv2.COLOR_GRAY2BGR, dst=scene)
    if view.vertices is not None:
        _draw_mesh(scene, (view.vertices + 0.5) * size / (width, height) - 0.5, view.triangles)
    if view.face:
        _draw_gaze(scene, view.face, scale)
    if region != WHOLE_FRAME:
        left, top, right, bottom = (round(share * (side - 1)) for share, side in zip(region, size * 2, strict=True))
        cv2.rectangle(scene, (left, top), (right, bottom), _bgr(palette.AMBER))
        _write(scene, "face.region", left + MARGIN // 2, top + LINE, palette.AMBER)
    _draw_panel(canvas[:, size[0] :], view, events)
    return canvas


def _resized(image: Image, size: tuple[int, int]) -> cv2.typing.MatLike:
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR if size[1] * 2 > len(image) else cv2.INTER_AREA)


def _draw_mesh(scene: Canvas, points: Floats, triangles: NDArray[np.int64]) -> None:
    """Blends only the box around the mesh."""
    left, top = np.maximum(points.min(axis=0) - 2, 0).astype(int)
    right, bottom = np.maximum(points.max(axis=0) + 3, 0).astype(int)
    if (box := scene[top:bottom, left:right]).size:
        lined = box.copy()
        outlines = np.rint((points - (left, top)) * (1 << SHIFT)).astype(np.int32)[triangles]
        cv2.polylines(lined, list(outlines), True, _bgr(MESH), 1, cv2.LINE_AA, SHIFT)
        cv2.addWeighted(lined, MESH_OPACITY, box, 1 - MESH_OPACITY, 0, dst=box)


def _draw_gaze(scene: Canvas, face: FaceState, scale: float) -> None:
    if face.gaze_yaw is None or face.gaze_pitch is None:
        return
    yaw, pitch, length = math.radians(face.gaze_yaw), math.radians(face.gaze_pitch), GAZE_LENGTH * face.size
    tip = face.x + length * math.sin(yaw) * math.cos(pitch), face.y + length * math.sin(pitch)
    start, end = ((round(x * scale), round(y * scale)) for x, y in ((face.x, face.y), tip))
    cv2.circle(scene, start, 3, _bgr(palette.AMBER), cv2.FILLED, cv2.LINE_AA)
    cv2.arrowedLine(scene, start, end, _bgr(palette.AMBER), 2, cv2.LINE_AA, tipLength=0.2)


def _draw_panel(panel: Canvas, view: View, events: Sequence[Event]) -> None:
    status, face = view.status, view.face
    cv2.rectangle(panel, (0, 0), (PANEL, BANNER), _bgr(palette.LEVEL_COLOURS[status.level]), cv2.FILLED)
    _write(panel, status.level.upper(), MARGIN, BANNER - MARGIN + 1, BACKGROUND, LARGE)
    _write(panel, f"{view.t:.2f} s", PANEL * 5 // 8, BANNER - MARGIN - 2, BACKGROUND)
    y = BANNER + LINE
    _write(panel, ", ".join(status.reasons), MARGIN, y)

    y += MARGIN
    for number in range(2):
        x = MARGIN + number * (PATCH[0] + MARGIN)
        if view.patches is not None:
            enlarged = cv2.resize(view.patches[number], PATCH, interpolation=cv2.INTER_NEAREST_EXACT)
            panel[y : y + PATCH[1], x : x + PATCH[0]] = cv2.cvtColor(enlarged, cv2.COLOR_GRAY2BGR)
        cv2.rectangle(panel, (x - 1, y - 1), (x + PATCH[0], y + PATCH[1]), _bgr(TRACK))
        _write(panel, f"tracker {number + 1}", x, y + PATCH[1] + LINE - 2, palette.GREY)

    y += PATCH[1] + LINE + MARGIN // 2
    if face:
        panel[y : y + CLOSE_UP[1], MARGIN : MARGIN + CLOSE_UP[0]] = _close_up(view.image, face)

    y += CLOSE_UP[1] + LINE
    _write(panel, f"openness {figure(status.openness, '.2f')}", MARGIN, y)
    _write(panel, f"shut < {view.threshold:.2f}", PANEL * 5 // 8 - MARGIN // 2, y, palette.GREY)
    _draw_gauge(panel, y + MARGIN // 2, status.openness, view.threshold)

    y += GAUGE + MARGIN // 2
    for line in (
        palette.pose_text(face) if face else "no face",
        f"gaze: {palette.gaze_text(face)}" if face else "",
        f"eyes {face.size:.0f} px apart" if face else "",
        f"PERCLOS {figure(status.perclos, '.1%')}",
        f"calibration {status.calibration:.0%}",
    ):
        y += LINE
        _write(panel, line, MARGIN, y)
    y += MARGIN // 2
    for event in reversed(events[-EVENTS_SHOWN:]):
        y += LINE
        _write(panel, f"{event.t:.1f}  {palette.event_text(event)}", MARGIN, y, palette.event_colour(event.event_type))


def _close_up(image: Image, face: FaceState) -> cv2.typing.MatLike:
    """The eyes, upright and with no mesh over them, to check a reading against."""
    placing = cv2.getRotationMatrix2D((face.x, face.y), face.roll, CLOSE_UP_SIZE / face.size)
    placing[:, 2] += np.array(CLOSE_UP) / 2 - (face.x, face.y)
    return cv2.cvtColor(cv2.warpAffine(image, placing, CLOSE_UP), cv2.COLOR_GRAY2BGR)


def _draw_gauge(panel: Canvas, y: int, openness: float | None, threshold: float) -> None:
    def place(value: float) -> int:
        return MARGIN + round((PANEL - 2 * MARGIN) * min(max(value / palette.FULL_SCALE, 0), 1))

    cv2.rectangle(panel, (MARGIN, y), (PANEL - MARGIN, y + GAUGE), _bgr(TRACK), cv2.FILLED)
    if openness is not None:
        colour = palette.RED if openness < threshold else palette.GREEN
        cv2.rectangle(panel, (MARGIN, y), (place(openness), y + GAUGE), _bgr(colour), cv2.FILLED)
    cv2.line(panel, (place(threshold), y - 2), (place(threshold), y + GAUGE + 2), _bgr(INK))


def _write(canvas: Canvas, text: str, x: int, y: int, colour: str = INK, scale: float = SMALL) -> None:
    cv2.putText(canvas, text, (x, y), FONT, scale, _bgr(colour), round(scale / SMALL), cv2.LINE_AA)


@cache
def _blank(width: int) -> Canvas:
    return np.full((HEIGHT, width, 3), _bgr(BACKGROUND), np.uint8)


@cache
def _bgr(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:])[::-1])
