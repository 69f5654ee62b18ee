"""The settings that a person gave, in files, by `--set` or from Python, each with the place where it was given."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from msgspec import inspect

from edge_tracker.config.document import NO_BREAK_SPACE, compose, read_document
from edge_tracker.config.fields import all_keys
from edge_tracker.config.schema import Config
from edge_tracker.config.values import LONGEST_QUOTE, UNSET, as_node, is_blank, read_value

MOST_FAULTS = 50
PRESETS = Path(__file__).with_name("presets")


class Place(NamedTuple):
    """A line of a file, or another source of settings."""

    name: str
    layer: int = 0  # a higher one wins
    file: Path | None = None
    line: int = 0

    def __str__(self) -> str:
        return f"{self.name}:{self.line}" if self.file else self.name


class Entries:
    """Gathers values by dotted key, and every fault on the way. What is added later wins."""

    def __init__(self) -> None:
        self.keys = all_keys(Config)
        self.values: dict[str, Any] = {}
        self.places: dict[str, Place] = {}
        self.files: dict[Path, bool] = {}  # whether each holds any setting
        self.refused: set[str] = set()
        self.faults: list[tuple[Place, str]] = []
        self._layers = 0

    def add_file(self, path: Path) -> None:
        """Take the settings in a YAML file."""
        root, start = read_document(path), self._next_layer(str(path), path)
        if isinstance(root, yaml.MappingNode):
            self._add_section(root, "", start)
        elif root is not None and not is_blank(root):
            self.faults.append((start._replace(line=root.start_mark.line + 1), "expected lines of `key: value`"))
        self.files[path] = any(self.places[key].layer == start.layer for key in self.values)

    def add_override(self, override: str) -> None:
        """Take one `dotted.key=value`. Text is taken as typed, so a path or a password needs no YAML quoting."""
        key, equals, text = override.partition("=")
        key, place = key.strip(), self._next_layer("--set")
        if not equals:
            self.faults.append((place, f"{_shown(key)}: expected dotted.key=value"))
        elif self._is_known(key, place):
            node: yaml.Node | None = yaml.ScalarNode("", text, style=None if text.lower() in UNSET else "'")
            if isinstance(self.keys[key].kind, inspect.TupleType | inspect.CollectionType):
                with suppress(yaml.YAMLError):  # left as text, it is refused with what was expected
                    node = compose(f"[{text.strip().removeprefix('[').removesuffix(']')}]")
            assert node is not None
            self._add_value(key, node, place)

    def add_python(self, settings: Mapping[str, object], prefix: str = "") -> None:
        """Take Python values, by dotted keys or in nested dicts."""
        for name, value in settings.items():
            key, place = f"{prefix}{name}", self._next_layer("settings")
            if not self._is_known(key, place):
                continue
            if self.keys[key].section and isinstance(value, Mapping):
                self.add_python(value, f"{key}.")
            else:
                self._add_value(key, as_node(value), place)

    def add_preset(self, name: str) -> bool:
        """Put a preset's values under all the others. Returns whether any of them is left to change a default."""
        preset = Entries()
        preset.add_file(PRESETS / f"{name}.yaml")
        self.faults += preset.faults
        left = {key: value for key, value in preset.values.items() if key not in self.places}
        self.values |= left
        self.places |= dict.fromkeys(left, Place(f"preset {name}"))
        return any(value != self.keys[key].default for key, value in left.items())

    def refuse(self, key: str, message: str) -> None:
        """Record a fault in the value that was given for a key."""
        self.refused.add(key)
        self.faults.append((self.places[key], f"{key}: {message}"))

    def _next_layer(self, name: str, file: Path | None = None) -> Place:
        self._layers += 1
        return Place(name, self._layers, file)

    def _add_section(self, section: yaml.MappingNode, prefix: str, start: Place) -> None:
        for name, node in section.value:
            if len(self.faults) > MOST_FAULTS:
                return
            place = start._replace(line=name.start_mark.line + 1)
            key = prefix + (name.value if isinstance(name, yaml.ScalarNode) else "?")
            if not self._is_known(key, place):
                continue
            if key in self.places and self.places[key].layer == place.layer:
                self.faults.append((place, f"{key}: given twice; it is also on line {self.places[key].line}"))
            elif self.keys[key].section and (isinstance(node, yaml.MappingNode) or is_blank(node)):
                self.places[key] = place
                if isinstance(node, yaml.MappingNode):
                    self._add_section(node, f"{key}.", start)
            else:
                self._add_value(key, node, place)

    def _add_value(self, key: str, node: yaml.Node, place: Place) -> None:
        self.places[key] = place
        if self.keys[key].section:
            example = next(other for other in self.keys if other.startswith(f"{key}."))
            self.refuse(key, f"is a section, which holds `key: value` lines for settings such as {example}")
            return
        try:
            self.values[key] = read_value(node, self.keys[key])
        except ValueError as error:
            self.refuse(key, str(error))

    def _is_known(self, key: str, place: Place) -> bool:
        if key in self.keys:
            return True
        nearest = self._nearest(_shown(key).lower().replace("-", "_"))
        advice = f"did you mean {nearest}?" if nearest else "`edge-tracker check-config` lists the keys"
        if "\xa0" in key:
            advice = NO_BREAK_SPACE
        self.faults.append((place, f"{_shown(key)}: unknown key; {advice}"))
        return False

    def _nearest(self, key: str) -> str | None:
        """The same name in another section, which is a slip of indentation; else the closest spelling."""
        from difflib import get_close_matches

        section, _, name = key.rpartition(".")
        namesakes = [other for other in self.keys if other.rpartition(".")[2] == name]
        siblings = {other.rpartition(".")[2]: other for other in self.keys if other.rpartition(".")[0] == section}
        close = [siblings[match] for match in get_close_matches(name, siblings, n=1)]
        guesses = get_close_matches(key, namesakes, n=1, cutoff=0) or close or get_close_matches(key, self.keys, n=1)
        return guesses[0] if guesses else None


def _shown(key: str) -> str:
    """A mistyped key, without any value that ran into it for want of a space: that may be a password."""
    return "".join(letter if letter.isprintable() else " " for letter in key.split(":")[0][: 2 * LONGEST_QUOTE]).strip()
