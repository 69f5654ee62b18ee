"""From files, `--set` or Python values to a Config, or to every fault at once."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import structs

from edge_tracker.config import host
from edge_tracker.config.entries import MOST_FAULTS, Entries, Place
from edge_tracker.config.fields import settings as fields_of
from edge_tracker.config.paths import fill_in_device_id, resolve_paths
from edge_tracker.config.schema import Config
from edge_tracker.config.section import Conflict, Section
from edge_tracker.errors import ConfigError

File = str | os.PathLike[str]
Files = File | Sequence[File] | None
AnySection = TypeVar("AnySection", bound=Section)

log = logging.getLogger(__name__)


class Loaded(NamedTuple):
    """A config, and where it came from."""

    config: Config
    places: dict[str, Place]  # of each value that was given, by dotted key
    files: dict[Path, bool]  # each file that was read, in order, and whether it holds any setting


def load_config(files: Files, overrides: Sequence[str] = (), check_files: bool = False) -> Config:
    """The settings in force on this machine. With `check_files`, a setting that names a missing file is a fault."""
    return load(files, overrides, check_files).config


def load(files: Files, overrides: Sequence[str] = (), check_files: bool = False) -> Loaded:
    """Later files win over earlier ones, and `overrides` over all. With no files, the machine's own are read."""
    entries = Entries()
    for file in _listed(files) or host.config_files():
        entries.add_file(file)
    for override in overrides:
        entries.add_override(override)
    config = _finish(entries, check_files)
    config = structs.replace(
        config,
        device_id=config.device_id or host.default_device_id(),
        state_dir=config.state_dir or host.default_state_dir(),
    )
    return Loaded(config, {key: entries.places[key] for key in entries.values}, entries.files)


def build_config(files: Files = None, settings: Mapping[str, object] | None = None) -> Config:
    """These files and Python values alone, whatever the machine's own config says. Keys are dotted or nested."""
    entries = Entries()
    for file in _listed(files):
        entries.add_file(file)
    if settings is not None and not isinstance(settings, Mapping):
        raise ConfigError('settings must be a dict, such as {"alerts.microsleep_s": 1.5}')
    entries.add_python(settings or {})
    return _finish(entries, check_files=False)


def _listed(files: Files) -> list[Path]:
    if isinstance(files, Mapping):
        raise ConfigError("config names a file; a dict of values goes in settings")
    return [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files or ()]


def _finish(entries: Entries, check_files: bool) -> Config:
    if (preset := entries.values.get("preset")) and not entries.add_preset(preset):
        log.warning("preset %s does nothing: every value that it changes is also set by you", preset)
    fill_in_device_id(entries)
    resolve_paths(entries, check_files)
    config = _build(Config, "", entries)
    if entries.faults:
        in_order = sorted(entries.faults, key=lambda fault: (fault[0].layer, fault[0].line))
        lines = [f"{place}: {message}" for place, message in in_order[:MOST_FAULTS]]
        raise ConfigError("\n".join(lines + ["and more"] * (len(in_order) > MOST_FAULTS)))
    return config


def _build(section: type[AnySection], prefix: str, entries: Entries) -> AnySection:
    given = {}
    for name, setting in fields_of(section).items():
        if setting.section:
            given[name] = _build(setting.section, f"{prefix}{name}.", entries)
        elif prefix + name in entries.values:
            given[name] = entries.values[prefix + name]
    built = section(**given)
    for conflict in built.conflicts():
        _report(conflict, prefix, entries)
    return built


def _report(conflict: Conflict, prefix: str, entries: Entries) -> None:
    """Blame whichever of its keys was given last."""
    keys = [prefix + name for name in (conflict.key, *conflict.others)]
    if entries.refused.isdisjoint(keys):  # else a default stands in for the value, and the conflict is not the person's
        places = [entries.places[key] for key in keys if key in entries.places]
        place = max(places, key=lambda place: place.layer, default=Place("the defaults"))
        entries.faults.append((place, f"{keys[0]}: {conflict.message}"))
