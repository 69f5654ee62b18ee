"""A headless blink and drowsiness monitor. docs/python.md describes `Watcher` and `analyze`.

The build and the light commands import this file, so it loads those two, and OpenCV with them, only on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge_tracker.analysis import analyze
    from edge_tracker.watcher import Watcher
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


__all__ = ["Watcher", "analyze"]
__version__ = "0.2.0"
_HOMES = {"Watcher": "edge_tracker.watcher", "analyze": "edge_tracker.analysis"}
