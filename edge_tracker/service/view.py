"""What the watcher sees now, and its form on the local socket."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from edge_tracker.frame import Frame, Image
from edge_tracker.rules.result import Status
from edge_tracker.tracking.face_state import FaceState
from edge_tracker.views.picture import View
from edge_tracker.watcher import Watcher


def take_view(watcher: Watcher, frame: Frame) -> View:
    """The frame that was last processed, and what was made of it."""
    tracker, result = watcher.tracker, watcher.monitor.result
    seen = result.face is not None
    return View(
        t=frame.t,
        image=frame.image,
        face=result.face,
        status=result.status,
        threshold=watcher.config.eyes.closed_threshold,
        vertices=tracker.vertices() if seen else None,
        triangles=tracker.mesh.triangles,
        patches=tracker.patches() if seen else None,
    )


def describe(watcher: Watcher, frame: Frame | None, picture: bool) -> dict[str, Any]:
    """Plain data for JSON. `frame` is None while the camera gives nothing; there is then no picture."""
    result = watcher.monitor.result
    return {
        "t": frame.t if frame else None,
        "frame_size": frame.image.shape[::-1] if frame else None,
        "face": result.face._asdict() if result.face else None,
        "status": result.status._asdict(),
        "threshold": watcher.config.eyes.closed_threshold,
        "picture": _pack_picture(take_view(watcher, frame)) if picture and frame else None,
    }


def read_view(described: dict[str, Any]) -> View | None:
    """The reverse of `describe`. None if it holds no picture."""
    if not (picture := described["picture"]):
        return None
    return View(
        t=described["t"],
        image=_unpack(picture["image"]),
        face=FaceState(**described["face"]) if described["face"] else None,
        status=Status(**described["status"]),
        threshold=described["threshold"],
        vertices=np.array(picture["vertices"]) if picture["vertices"] else None,
        triangles=np.array(picture["triangles"]),
        patches=[_unpack(patch) for patch in picture["patches"]] if picture["patches"] else None,
    )


def _pack_picture(view: View) -> dict[str, Any]:
    return {
        "image": _pack(view.image),
        "vertices": None if view.vertices is None else view.vertices.tolist(),
        "triangles": view.triangles.tolist(),
        "patches": None if view.patches is None else [_pack(patch) for patch in view.patches],
    }


def _pack(image: Image) -> dict[str, Any]:
    """Not compressed, because that would hold up the frame loop for longer than the copy does."""
    return {"shape": image.shape, "pixels": b64encode(image.tobytes()).decode()}


def _unpack(packed: dict[str, Any]) -> Image:
    return np.frombuffer(b64decode(packed["pixels"]), np.uint8).reshape(packed["shape"])
