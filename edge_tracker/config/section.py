"""The base of every group of settings."""

from typing import NamedTuple

from msgspec import Struct


class Conflict(NamedTuple):
    """A fault between settings that are each valid alone. Keys are relative to the section that reports it."""

    key: str
    message: str
    others: tuple[str, ...] = ()  # the keys that it conflicts with


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field is `Annotated[type, Meta(description=..., bounds)]` with a default."""

    def conflicts(self) -> list[Conflict]:
        return []
