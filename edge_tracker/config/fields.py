"""The schema as a list of settings, for the loader and for the pages that are generated from it."""

from functools import cache
from typing import Any, NamedTuple

from msgspec import inspect, structs

from edge_tracker.config.section import Section


class Setting(NamedTuple):
    """One field of a section.

    Its Meta's `extra` may mark it `secret`, or a `path`. A path may have `keywords`, values that are not paths, and may
    be `made` by the program, so that it need not exist.
    """

    name: str
    annotation: Any  # as written, for msgspec.convert
    kind: inspect.Type  # without its Meta, and without None
    optional: bool
    default: Any
    description: str
    extra: dict[str, Any]

    @property
    def section(self) -> type[Section] | None:
        """The section that this field holds, if it holds one."""
        return type(self.default) if isinstance(self.default, Section) else None


@cache
def settings(section: type[Section]) -> dict[str, Setting]:
    """A section's fields by name, in their order."""
    return {field.name: _setting(field) for field in structs.fields(section)}


def all_keys(section: type[Section], prefix: str = "") -> dict[str, Setting]:
    """Every field at every depth, sections included, by dotted key."""
    found = {}
    for name, setting in settings(section).items():
        found[prefix + name] = setting
        if setting.section:
            found |= all_keys(setting.section, f"{prefix}{name}.")
    return found


def bare(kind: inspect.Type) -> inspect.Type:
    """A type without its Meta."""
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def _setting(field: structs.FieldInfo) -> Setting:
    if isinstance(field.default, Section):
        summary = (type(field.default).__doc__ or "").strip().splitlines()[0]
        return Setting(field.name, field.type, inspect.AnyType(), False, field.default, summary, {})
    info = inspect.type_info(field.type)
    assert isinstance(info, inspect.Metadata) and info.extra_json_schema, f"{field.name} needs a description"
    choices = info.type.types if isinstance(info.type, inspect.UnionType) else (info.type,)
    (kind,) = (bare(choice) for choice in choices if not isinstance(choice, inspect.NoneType))
    description = info.extra_json_schema["description"]
    return Setting(field.name, field.type, kind, len(choices) > 1, field.default, description, info.extra or {})
