"""The daemon's end of the unix socket. While nobody is connected, its one thread sleeps in the kernel."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec

from edge_tracker.records.store import PRIVATE_FOLDER
from edge_tracker.service.daemon import Daemon
from edge_tracker.service.follower import Follower
from edge_tracker.service.local import SOCKET_NAME, Message, address_in, connect
from edge_tracker.service.view import describe

SERVICE_MODE = 0o660  # root, and the service's user and group
BY_HAND_MODE = 0o600  # a person's own group may be shared with others
LONGEST_REQUEST = 1024
MOST_FOLLOWERS = 8
FOLLOW_S = 0.1
PATIENCE_S = 4.0  # for a request, for the frame loop, and for the broker

T = TypeVar("T")
log = logging.getLogger(__name__)


class Request(msgspec.Struct):
    command: Literal["acknowledge", "test-alert", "snapshot", "status", "follow", "pause", "resume", "save-history"]
    duration_s: Annotated[float, msgspec.Meta(gt=0)] | None = None


class LocalServer:
    """A socket that cannot be made is logged, and the daemon runs without it."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._listener = socket.socket(socket.AF_UNIX)
        self._path: Path | None = None
        runtime = os.environ.get("RUNTIME_DIRECTORY")
        folder = Path(runtime or str(daemon.config.state_dir))
        try:
            self._listen(folder, SERVICE_MODE if runtime else BY_HAND_MODE)
        except OSError as error:
            log.error("watch and acknowledge will not work: no socket in %s: %s", folder, error.strerror or error)
        else:
            threading.Thread(target=self._accept, name="local", daemon=True).start()

    def close(self) -> None:
        if self._path:
            with suppress(OSError):
                self._listener.shutdown(socket.SHUT_RDWR)  # wakes the thread
                self._path.unlink()
        self._listener.close()

    def _listen(self, folder: Path, mode: int) -> None:
        folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        path = folder / SOCKET_NAME
        try:
            connect(str(folder)).close()
        except OSError:
            path.unlink(missing_ok=True)
        else:
            raise OSError("another edge-tracker has it")
        with address_in(str(folder)) as address:
            self._listener.bind(address)
        path.chmod(mode)  # nobody can connect before `listen`
        self._listener.listen()
        self._path = path

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[connection], name="local client", daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as lines:
            connection.settimeout(PATIENCE_S)
            line = lines.readline(LONGEST_REQUEST)
            connection.settimeout(None)
            with closing(self._answers(line)) as answers:
                for answer in answers:
                    connection.sendall(msgspec.json.encode(answer) + b"\n")

    def _answers(self, line: bytes) -> Generator[Message, None, None]:
        try:
            request = msgspec.json.decode(line, type=Request)
        except (ValueError, RecursionError) as error:
            yield {"error": f"bad request: {error}"}
            return
        command, daemon = request.command, self._daemon
        try:
            if command == "follow":
                yield from self._follow()
            elif command == "acknowledge":
                yield {"acknowledged": self._in_loop(partial(daemon.acknowledge, "cli"))}
            elif command == "pause":
                yield {"duration_s": self._in_loop(partial(daemon.pause, request.duration_s, "cli"))}
            elif command == "resume":
                yield {"resumed": self._in_loop(daemon.resume)}
            elif command == "save-history":
                self._in_loop(daemon.reporter.recorder.flush)
                daemon.reporter.archive.history.flush()
                yield {}
            elif command == "test-alert":
                yield self._test_alert()
            else:
                yield self._in_loop(partial(self._view, picture=command == "snapshot"))
        except TimeoutError:
            yield {"error": "edge-tracker's frame loop is not answering"}

    def _follow(self) -> Iterator[Message]:
        followers, follower = self._daemon.followers, Follower()
        if len(followers) >= MOST_FOLLOWERS:
            yield {"error": f"{MOST_FOLLOWERS} are watching already"}
            return
        self._daemon.post(partial(followers.append, follower))
        try:
            while True:
                yield self._in_loop(lambda: self._view(picture=False) | follower.news())
                time.sleep(FOLLOW_S)
        finally:
            self._daemon.post(partial(followers.remove, follower))

    def _test_alert(self) -> Message:
        reporter = self._daemon.reporter
        receipt = self._in_loop(self._daemon.test_alert)
        accepted = receipt is not None and receipt.wait(PATIENCE_S)
        broker = str(reporter.publisher.endpoint) if receipt else None
        return {"broker": broker, "accepted": accepted, "buzzer": reporter.buzzer.present, "faults": reporter.faults()}

    def _view(self, picture: bool) -> Message:
        daemon = self._daemon
        vehicle = {"speed_kmh": daemon.watcher.monitor.result.vehicle.speed_kmh, "fault": daemon.vehicle.fault}
        view = describe(daemon.watcher, daemon.frame, picture)
        return {**view, "health": daemon.heartbeat.health(), "vehicle": vehicle}

    def _in_loop(self, job: Callable[[], T]) -> T:
        result: Future[T] = Future()

        def run() -> None:
            try:
                result.set_result(job())
            except Exception as error:  # looking at the daemon must never stop it
                result.set_exception(error)

        self._daemon.post(run)
        return result.result(PATIENCE_S)
