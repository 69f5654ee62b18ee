"""The base of every group of settings."""

from msgspec import Struct


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field is `Annotated[type, Meta(description=..., bounds)]` with a default."""

    def conflicts(self) -> list[tuple[str, str]]:
        """Faults between fields that are each valid alone, as (field name, message)."""
        return []
