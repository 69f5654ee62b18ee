"""Settings that name files: `{device_id}` filled in, and relative paths made absolute."""

import os
import re
from pathlib import Path

from edge_tracker.config import host
from edge_tracker.config.addresses import lacks_its_scheme, scheme_of
from edge_tracker.config.camera import NOT_AN_ADDRESS
from edge_tracker.config.entries import Entries
from edge_tracker.config.values import DEVICE_ID

TEMPLATES = ("mqtt.username",)  # besides the paths
CAMERA_NUMBER = re.compile(r"[0-9]{1,3}")


def fill_in_device_id(entries: Entries) -> None:
    """So that one file can serve a fleet."""
    for key, value in entries.values.items():
        if (key in TEMPLATES or entries.keys[key].extra.get("path")) and DEVICE_ID in (value or ""):
            entries.values[key] = value.replace(DEVICE_ID, entries.values.get("device_id") or host.default_device_id())


def resolve_paths(entries: Entries, check_files: bool) -> None:
    """With `check_files`, a setting that names a missing file is a fault."""
    for key, typed in entries.values.items():
        extra = entries.keys[key].extra
        is_camera = extra.get("camera")
        if not extra.get("path") or typed is None or (is_camera and scheme_of(typed)):
            continue
        keywords = extra.get("keywords", ())
        if typed.lower() in keywords:
            entries.values[key] = typed.lower()
            continue
        path = _located(
            f"/dev/video{int(typed)}" if is_camera and CAMERA_NUMBER.fullmatch(typed) else typed, entries, key
        )
        entries.values[key] = str(path)
        if os.path.lexists(path) or extra.get("made") or path.is_relative_to("/dev"):  # a camera may come later
            continue
        if is_camera and lacks_its_scheme(typed):
            entries.refuse(key, f"names no file, and {NOT_AN_ADDRESS}")
        elif check_files:
            from difflib import get_close_matches

            guess = "".join(f"; did you mean {word}?" for word in get_close_matches(typed, keywords, n=1))
            entries.refuse(key, f"cannot find {path}{guess}")


def _located(typed: str, entries: Entries, key: str) -> Path:
    """A relative path in a file is taken from that file's folder, unless only the working folder has it."""
    path, file = Path(os.path.expanduser(typed)), entries.places[key].file  # noqa: PTH111 - Path's own can raise
    candidates = [file.parent / path, path] if file else [path]
    return next(filter(os.path.lexists, candidates), candidates[0]).absolute()
