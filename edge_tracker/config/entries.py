"""The settings that a person gave, in a file or by `--set`, each with the place where it was given."""

from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from msgspec import inspect

from edge_tracker.config.document import NO_BREAK_SPACE, compose, read_document
from edge_tracker.config.fields import all_keys
from edge_tracker.config.schema import Config
from edge_tracker.config.values import LONGEST_QUOTE, UNSET, is_blank, read_value

MOST_FAULTS = 50


class Place(NamedTuple):
    """A line of a file, or the command line."""

    file: Path | None = None
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.file else "--set"


class Entries:
    """Gathers values by dotted key, and every fault on the way."""

    def __init__(self) -> None:
        self.keys = all_keys(Config)
        self.values: dict[str, Any] = {}
        self.places: dict[str, Place] = {}
        self.refused: set[str] = set()
        self.faults: list[tuple[Place, str]] = []

    def add_file(self, path: Path) -> None:
        """Take the settings in a YAML file."""
        root = read_document(path)
        if isinstance(root, yaml.MappingNode):
            self._add_section(root, "", path)
        elif root is not None and not is_blank(root):
            self.faults.append((Place(path, root.start_mark.line + 1), "expected lines of `key: value`"))

    def add_override(self, override: str) -> None:
        """Take one `dotted.key=value`. Text is taken as typed, so a path or a password needs no YAML quoting."""
        key, equals, text = override.partition("=")
        key = key.strip()
        if not equals:
            self.faults.append((Place(), f"{_shown(key)}: expected dotted.key=value"))
        elif self._is_known(key, Place()):
            node: yaml.Node | None = yaml.ScalarNode("", text, style=None if text.lower() in UNSET else "'")
            if isinstance(self.keys[key].kind, inspect.TupleType | inspect.CollectionType):
                with suppress(yaml.YAMLError):  # left as text, it is refused with what was expected
                    node = compose(f"[{text.strip().removeprefix('[').removesuffix(']')}]")
            assert node is not None
            self._add_value(key, node, Place())

    def _add_section(self, section: yaml.MappingNode, prefix: str, path: Path) -> None:
        for name, node in section.value:
            if len(self.faults) > MOST_FAULTS:
                return
            place = Place(path, name.start_mark.line + 1)
            key = prefix + (name.value if isinstance(name, yaml.ScalarNode) else "?")
            if not self._is_known(key, place):
                continue
            if key in self.places:
                self.faults.append((place, f"{key}: given twice; it is also on line {self.places[key].line}"))
            elif self.keys[key].section and (isinstance(node, yaml.MappingNode) or is_blank(node)):
                self.places[key] = place
                if isinstance(node, yaml.MappingNode):
                    self._add_section(node, f"{key}.", path)
            else:
                self._add_value(key, node, place)

    def _add_value(self, key: str, node: yaml.Node, place: Place) -> None:
        self.places[key] = place
        try:
            if self.keys[key].section:
                example = next(other for other in self.keys if other.startswith(f"{key}."))
                raise ValueError(f"is a section, which holds `key: value` lines for settings such as {example}")
            self.values[key] = read_value(node, self.keys[key])
        except ValueError as error:
            self.refused.add(key)
            self.faults.append((place, f"{key}: {error}"))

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
        section, _, name = key.rpartition(".")
        namesakes = [other for other in self.keys if other.rpartition(".")[2] == name]
        siblings = {other.rpartition(".")[2]: other for other in self.keys if other.rpartition(".")[0] == section}
        close = [siblings[match] for match in get_close_matches(name, siblings, n=1)]
        guesses = get_close_matches(key, namesakes, n=1, cutoff=0) or close or get_close_matches(key, self.keys, n=1)
        return guesses[0] if guesses else None


def _shown(key: str) -> str:
    """A mistyped key, without any value that ran into it for want of a space: that may be a password."""
    return "".join(letter if letter.isprintable() else " " for letter in key.split(":")[0][: 2 * LONGEST_QUOTE]).strip()
