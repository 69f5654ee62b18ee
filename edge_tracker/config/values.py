"""One setting's text, turned into the value that the schema asks for."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import yaml
from msgspec import inspect

from edge_tracker.config.fields import Setting, bare

BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
UNSET = {"", "~", "null", "none"}
LONGEST_QUOTE = 40
LONGEST_VALUE = 4096
DEVICE_ID = "{device_id}"
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
MAY_BE_AN_ADDRESS = re.compile(r"[@=/]")
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
PERCENT = 100


def is_blank(node: yaml.Node) -> bool:
    """Whether the node says that there is no value."""
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value.lower() in UNSET


def as_node(value: object, nested: bool = False) -> yaml.Node:
    """A Python value as YAML would give it, so that both are read and refused alike."""
    if value is None:
        return yaml.ScalarNode("", "")
    if isinstance(value, os.PathLike | bytes):
        value = os.fsdecode(value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        return yaml.ScalarNode("", str(value), style="'")
    if nested or isinstance(value, Mapping):
        return yaml.MappingNode("", [])  # no setting takes either
    return yaml.SequenceNode("", [as_node(item, nested=True) for item in value])


def read_value(node: yaml.Node, setting: Setting) -> Any:
    """The node's value. Raises ValueError with what was expected."""
    if node.tag.startswith("!"):
        raise ValueError("a value that starts with `!` needs quotes")
    if isinstance(node, yaml.ScalarNode) and len(node.value) > LONGEST_VALUE:
        raise ValueError(f"is longer than {LONGEST_VALUE} characters")
    if setting.optional and (is_blank(node) or node.value == ""):
        return None
    try:
        return msgspec.convert(_typed(node, setting.kind, bool(setting.extra.get("path"))), setting.annotation)
    except (ValueError, msgspec.ValidationError):
        raise ValueError(f"must be {expected(setting.kind)}{_found(node, setting)}") from None


def expected(kind: inspect.Type) -> str:
    """What a type admits, in words."""
    match bare(kind):
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType(values=values):
            return "one of " + ", ".join(map(str, values))
        case inspect.IntType() as number:
            return "a whole number" + _bounds(number)
        case inspect.FloatType() as number:
            return "a number" + _bounds(number)
        case inspect.TupleType(item_types=items):
            return f"a list of {len(items)}, each {expected(items[0])}"
        case inspect.CollectionType(item_type=item):
            return f"a list, each {expected(item)}"
        case inspect.StrType(pattern=str(pattern)):
            return f"text that matches {pattern}"
        case inspect.StrType(max_length=int(longest)):
            return f"text of at most {longest} characters"
    return "text"


def _bounds(number: inspect.IntType | inspect.FloatType) -> str:
    if number.ge is not None and number.le is not None:
        return f" from {number.ge:.10g} to {number.le:.10g}"
    limits = {"above": number.gt, "at least": number.ge, "under": number.lt, "at most": number.le}
    return " and".join(f" {word} {limit:.10g}" for word, limit in limits.items() if limit is not None)


def _typed(node: yaml.Node, kind: inspect.Type, is_path: bool = False) -> Any:
    match bare(kind), node:
        case inspect.TupleType(item_types=items), yaml.SequenceNode():
            return [_typed(child, item) for child, item in zip(node.value, items, strict=True)]
        case inspect.CollectionType(item_type=item), yaml.SequenceNode():
            return [_typed(child, item) for child in node.value]
        case inspect.LiteralType(values=values), yaml.ScalarNode():
            return next((value for value in values if _same(node.value, value)), node.value)
        case inspect.BoolType(), yaml.ScalarNode():
            return BOOLEANS.get(node.value.strip().lower(), node.value)
        case inspect.IntType(), yaml.ScalarNode():
            number = _number(node.value)
            return int(number) if number.is_integer() else number
        case inspect.FloatType(), yaml.ScalarNode():
            return _number(node.value)
        case inspect.StrType(), yaml.ScalarNode() if not is_blank(node):
            text = node.value.rstrip("\n")
            if text.isprintable() or (is_path and not CONTROL.search(text) and os.fsencode(text)):
                return text
        case inspect.StrType(), yaml.MappingNode(value=[(name, value)]) if name.value == "device_id" and is_blank(
            value
        ):
            return DEVICE_ID  # unquoted, YAML takes it for a mapping
    raise ValueError


def _same(text: str, choice: object) -> bool:
    text = text.strip().lower()
    return text == str(choice).lower() or (bool(NUMBER.fullmatch(text)) and float(text) == choice)


def _number(text: str) -> float:
    if not NUMBER.fullmatch(text.strip()) or not math.isfinite(number := float(text)):
        raise ValueError
    return number


def _found(node: yaml.Node, setting: Setting) -> str:
    """What stood there instead, with a guess at what was meant."""
    if not isinstance(node, yaml.ScalarNode) or setting.extra.get("secret") or MAY_BE_AN_ADDRESS.search(node.value):
        return ""
    text = node.value.strip()
    if not text:
        return ", but has no value"
    found = f", not {text[:LONGEST_QUOTE]!r}"
    if not text.isprintable():
        return f"{found}, which holds an invisible character"
    if isinstance(setting.kind, inspect.FloatType):
        share = text.rstrip("% ")
        is_share = (setting.kind.le or setting.kind.lt or math.inf) <= 1 and not setting.name.endswith("_s")
        if is_share and NUMBER.fullmatch(share) and 1 < float(share) <= PERCENT:
            return f"{found}; for {share}% write {float(share) / PERCENT:g}"
        if NUMBER.fullmatch(text.replace(",", ".")) and "," in text:
            return f"{found}; write decimals with a point"
    return found
