"""The settings in force as YAML that is safe to print, each with the place that set it."""

import math
from collections.abc import Iterator
from operator import attrgetter

import yaml

from edge_tracker.config.addresses import MASK, shown_source
from edge_tracker.config.fields import Setting, all_keys
from edge_tracker.config.loading import Loaded
from edge_tracker.config.schema import Config


def as_yaml(value: object) -> str:
    """A value on one line."""
    in_a_list = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=math.inf)
    return in_a_list.strip()[1:-1]


def listing(loaded: Loaded) -> Iterator[str]:
    """A line for each key. One without a comment is at its default."""
    for key, setting in all_keys(Config).items():
        line = f"{'  ' * key.count('.')}{setting.name}:"
        if not setting.section:
            line += f" {as_yaml(_masked(attrgetter(key)(loaded.config), setting))}"
        yield f"{line}  # {loaded.places[key]}" if key in loaded.places else line


def _masked(value: object, setting: Setting) -> object:
    if value is not None and setting.extra.get("secret"):
        return MASK
    return shown_source(value) if isinstance(value, str) else value
