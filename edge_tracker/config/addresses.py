"""Network cameras' addresses. A password may stand anywhere in one, so only its scheme, host and port are shown."""

import re

MASK = "********"
STREAM_SCHEMES = ("rtsp", "rtsps", "http")
ADDRESS = re.compile(r"(?P<scheme>[a-z]+)://(?P<authority>[^/?#]*)(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
HOST_AND_PORT = re.compile(r"(?P<host>[\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?")
SURELY_A_HOST = re.compile(r"\d+(\.\d+){3}|\[.*\]|localhost")
ADDRESS_LIKE = re.compile(r"[:@=&?]|^[\w-]+(\.[\w-]+)+/")  # a login, a port or a query; or a host's name first


def scheme_of(source: str) -> str | None:
    """An address's scheme, in lower case. A path has none."""
    parts = ADDRESS.fullmatch(source)
    return parts["scheme"].lower() if parts else None


def lacks_its_scheme(typed: str) -> bool:
    """Whether a `camera.source` that names no file reads like the rest of an address."""
    is_absolute_path = typed.startswith("/") and not typed.startswith("//")
    return not is_absolute_path and bool(ADDRESS_LIKE.search(typed))


def shown_source(source: str) -> str:
    """A camera or a file, named so that it is safe to print and to publish."""
    parts = ADDRESS.fullmatch(source)
    if not parts:
        return source.encode(errors="surrogateescape").decode(errors="replace")  # a file's name may be any bytes
    server = HOST_AND_PORT.fullmatch(parts["authority"].rpartition("@")[2])
    # With a later `@`, what stands in the host's place may be a login that holds a `/`: rtsp://admin:12/34@camera
    may_be_a_login = "@" in parts["rest"] and ":" in parts["authority"]
    if not server or (may_be_a_login and not SURELY_A_HOST.fullmatch(server["host"])):
        return f"{parts['scheme']}://{MASK}"
    return f"{parts['scheme']}://{server[0]}"
