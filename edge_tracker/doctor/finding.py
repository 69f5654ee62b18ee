"""The result of one check."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """`fail` stops the device from doing its job, `warn` makes it do it worse, `skip` could not be checked."""

    check: str
    outcome: Literal["ok", "warn", "fail", "skip"]
    observed: str
    remedy: str | None = None
