"""Settings for what the device remembers."""

from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.section import Section


class History(Section, frozen=True):
    """What the device keeps for `edge-tracker report`. The oldest goes first."""

    keep_days: Annotated[float, Meta(ge=0, le=3660, description="Days that history is kept; 0 keeps none.")] = 14.0
    max_mb: Annotated[float, Meta(ge=1, le=100_000, description="Megabytes that history may take.")] = 100.0
    pictures: Annotated[
        Literal["none", "eyes", "face"],
        Meta(description="Keep a few small pictures of each alarm. They stay on the device and are never published."),
    ] = "none"
