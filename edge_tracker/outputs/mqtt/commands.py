"""Reading what arrives on the `command` topic."""

from typing import Annotated, Literal

import msgspec

LARGEST_COMMAND = 1024  # bytes

_Id = Annotated[str, msgspec.Meta(max_length=128)] | int | None


class Command(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    command: Literal["pause", "resume", "acknowledge", "recalibrate"]
    id: _Id = None
    duration_s: Annotated[float, msgspec.Meta(gt=0)] | None = None


class Refusal(msgspec.Struct, frozen=True):
    """The response to something that is not a command."""

    id: _Id = None
    ok: bool = False
    error: str = ""


def parse(payload: bytes | bytearray) -> Command | Refusal:
    if len(payload) > LARGEST_COMMAND:
        return Refusal(error=f"a command is at most {LARGEST_COMMAND} bytes")
    try:
        return msgspec.json.decode(payload, type=Command)
    except ValueError as error:
        return Refusal(_id_of(payload), error=str(error))


def _id_of(payload: bytes | bytearray) -> str | int | None:
    try:
        return msgspec.json.decode(payload, type=Refusal).id
    except (ValueError, RecursionError):
        return None
