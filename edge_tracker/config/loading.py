"""From a file and `--set` to a Config, or to every fault at once."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from msgspec import structs

from edge_tracker.config import host
from edge_tracker.config.entries import MOST_FAULTS, Entries, Place
from edge_tracker.config.fields import settings
from edge_tracker.config.schema import Config
from edge_tracker.config.section import Section
from edge_tracker.errors import ConfigError

MASK = "********"
AnySection = TypeVar("AnySection", bound=Section)


def load_config(path: Path | None, overrides: Sequence[str] = (), check_files: bool = False) -> Config:
    """The settings in force. With `check_files`, a setting that names a missing file is a fault too."""
    entries = Entries()
    if file := config_file(path):
        entries.add_file(file)
    for override in overrides:
        entries.add_override(override)
    _resolve_paths(entries, check_files)
    config = _build(Config, "", entries)
    if entries.faults:
        in_order = sorted(entries.faults, key=lambda fault: (fault[0].file is None, fault[0].line))
        lines = [f"{place}: {message}" for place, message in in_order[:MOST_FAULTS]]
        raise ConfigError("\n".join(lines + ["and more"] * (len(in_order) > MOST_FAULTS)))
    return structs.replace(
        config,
        device_id=config.device_id or host.default_device_id(),
        state_dir=config.state_dir or host.default_state_dir(),
    )


def config_file(path: Path | None) -> Path | None:
    """The file that `load_config` reads: the named one, else the machine's if there is one."""
    default = host.default_config_file()
    return path or (default if os.path.lexists(default) else None)


def masked(section: Section) -> dict[str, Any]:
    """The settings as plain data that is safe to print."""
    shown: dict[str, Any] = {}
    for name, setting in settings(type(section)).items():
        value = getattr(section, name)
        if isinstance(value, Section):
            value = masked(value)
        elif value is not None and setting.extra.get("secret"):
            value = MASK
        elif isinstance(value, str):
            value = without_login(value)
        shown[name] = list(value) if isinstance(value, tuple) else value
    return shown


def without_login(text: str) -> str:
    """An address with its user, password and query masked. Some cameras take the password in the path."""
    if "://" not in text:
        return text
    text = re.sub(r"://.*@", f"://{MASK}@", text)
    return re.sub(r"(\?|(?:password|passwd|pwd|token)=).*", rf"\1{MASK}", text, flags=re.IGNORECASE)


def _resolve_paths(entries: Entries, check_files: bool) -> None:
    """A relative path in a file is taken from that file's folder, unless only the working folder has it."""
    for key, value in entries.values.items():
        extra, place = entries.keys[key].extra, entries.places[key]
        if not extra.get("path") or value is None or "://" in value:
            continue
        if value.lower() in extra.get("keywords", ()):
            entries.values[key] = value.lower()
            continue
        typed = Path(os.path.expanduser(value))  # noqa: PTH111 - Path.expanduser raises on an unknown user
        candidates = [place.file.parent / typed, typed] if place.file else [typed]
        path = next(filter(os.path.lexists, candidates), candidates[0]).absolute()
        entries.values[key] = str(path)
        may_come_later = extra.get("made") or path.is_relative_to("/dev")
        if check_files and not may_come_later and not os.path.lexists(path):
            others = "".join(
                f"; did you mean {word}?" for word in get_close_matches(value, extra.get("keywords", ()), n=1)
            )
            entries.faults.append((place, f"{key}: cannot find {path}{others}"))


def _build(section: type[AnySection], prefix: str, entries: Entries) -> AnySection:
    given = {}
    for name, setting in settings(section).items():
        if setting.section:
            given[name] = _build(setting.section, f"{prefix}{name}.", entries)
        elif prefix + name in entries.values:
            given[name] = entries.values[prefix + name]
    built = section(**given)
    refused = {key.removeprefix(prefix) for key in entries.refused if key.startswith(prefix)}
    for name, message, *_ in built.conflicts():
        # A refused value has been replaced by its default, so a conflict with it is not the person's.
        if not refused & {name, *re.findall(r"\w+", message)}:
            entries.faults.append((_blame(name, message, prefix, entries), f"{prefix}{name}: {message}"))
    return built


def _blame(name: str, message: str, prefix: str, entries: Entries) -> Place:
    """Where the key was given; if it was left at its default, where the key that it conflicts with was."""
    named = [prefix + word for word in (name, *re.findall(r"\w+", message))]
    nearby = [key for key in reversed(entries.places) if key.startswith(prefix)]
    return next((entries.places[key] for key in named + nearby if key in entries.places), Place())
