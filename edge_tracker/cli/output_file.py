"""Checking a file that a command has been asked to write."""

import os
from pathlib import Path

from edge_tracker.errors import ConfigError


def check_output(path: Path, suffix: str, source: Path | None = None) -> None:
    """Raise unless it can be written. The suffix is required so that swapped arguments cannot destroy a recording."""
    if source and source.exists() and path.exists() and path.samefile(source):
        raise ConfigError(f"{path}: that is the video being read; give the output another name")
    if path.is_dir():
        raise ConfigError(f"{path}: that is a folder; give the name of a {suffix} file")
    if path.suffix.lower() != suffix:
        raise ConfigError(f"{path}: the name must end in {suffix}")
    if not path.parent.is_dir():
        raise ConfigError(f"{path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ConfigError(f"{path}: no permission to write there")
