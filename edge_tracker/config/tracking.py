"""Settings for finding and following the face."""

from typing import Annotated, Literal

from msgspec import Meta

from edge_tracker.config.section import Conflict, Section

Fraction = Annotated[float, Meta(ge=0, le=1)]
SMALLEST_REGION = 0.1
CASCADES = "cascades"
USUAL_FIELD_OF_VIEW_DEG = 62.0


class Face(Section, frozen=True):
    """Finding the watched person."""

    model: Annotated[
        str | None,
        Meta(
            description="A YuNet file, or `cascades`. Unset: the installed YuNet, else OpenCV's built-in cascades.",
            extra={"path": True, "keywords": (CASCADES,)},
        ),
    ] = None
    region: Annotated[
        tuple[Fraction, Fraction, Fraction, Fraction],
        Meta(description="Where the watched person's face is: [left, top, right, bottom], as fractions of the frame."),
    ] = (0.0, 0.0, 1.0, 1.0)

    def conflicts(self) -> list[Conflict]:
        left, top, right, bottom = self.region
        if min(right - left, bottom - top) < SMALLEST_REGION:
            return [Conflict("region", f"must be [left, top, right, bottom], at least {SMALLEST_REGION} wide and high")]
        return []


class Tracker(Section, frozen=True):
    """The hierarchical appearance tracker."""

    patch: Annotated[
        Literal["40x42", "80x84"], Meta(description="Size of the shape-free patch. The large one costs more CPU.")
    ] = "40x42"
    field_of_view_deg: Annotated[
        Annotated[float, Meta(ge=1, le=160)] | None,
        Meta(
            description="Degrees that the picture's longer side spans. Tells a lean from a turn. "
            f"Unset: the Pi camera module's own, else {USUAL_FIELD_OF_VIEW_DEG:g}."
        ),
    ] = None
    mesh: Annotated[
        str | None,
        Meta(description="A Candide-3 `.wfm` file to use in place of the built-in mesh.", extra={"path": True}),
    ] = None
