"""Asking the running daemon, over its unix socket: one line of JSON each way."""

import os
import socket
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from edge_tracker.config.schema import Config
from edge_tracker.errors import EdgeTrackerError

SOCKET_NAME = "control.sock"
SERVICE_FOLDER = "/run/edge-tracker"
ANSWER_S = 10.0

Message = dict[str, Any]


class NotRunning(EdgeTrackerError):
    """No daemon answers."""


def ask(config: Config, request: Message) -> Message:
    """Send one request, and return its answer."""
    with closing(_answers(config, request)) as answers:
        return next(answers)


def follow(config: Config) -> Iterator[Message]:
    """The daemon's view, about ten times a second. Raises `NotRunning` when it stops."""
    return _answers(config, {"command": "follow"})


@contextmanager
def address_in(folder: str) -> Iterator[str]:
    """The socket's address. Going through a descriptor lifts the kernel's limit of 107 bytes on the path."""
    handle = os.open(folder, os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{handle}/{SOCKET_NAME}"
    finally:
        os.close(handle)


def connect(folder: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(ANSWER_S)
    try:
        with address_in(folder) as address:
            connection.connect(address)
    except OSError:
        connection.close()
        raise
    return connection


def _find(config: Config) -> socket.socket:
    """A daemon that was started by hand with this state_dir, else the service."""
    closed_to_us = None
    for folder in (str(config.state_dir), os.environ.get("RUNTIME_DIRECTORY", SERVICE_FOLDER)):
        try:
            return connect(folder)
        except PermissionError:
            closed_to_us = Path(folder, SOCKET_NAME)
        except OSError:
            continue
    if closed_to_us:
        raise EdgeTrackerError(f"not allowed to open {closed_to_us}: use sudo, or join the group edge-tracker")
    raise NotRunning("edge-tracker is not running: start the service, or `edge-tracker run` with the same config")


def _answers(config: Config, request: Message) -> Generator[Message, None, None]:
    with _find(config) as connection, connection.makefile("rb") as lines:
        try:
            connection.sendall(msgspec.json.encode(request) + b"\n")
            while (line := lines.readline()).endswith(b"\n"):
                answer = msgspec.json.decode(line)
                if "error" in answer:
                    raise EdgeTrackerError(answer["error"])
                yield answer
        except TimeoutError as error:
            raise EdgeTrackerError(f"edge-tracker has not answered for {ANSWER_S:.0f} s") from error
        except ConnectionError:
            pass
    raise NotRunning("edge-tracker has stopped")
