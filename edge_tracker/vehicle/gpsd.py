"""Speed and position from gpsd, by the protocol in gpsd_json(5)."""

import socket
import threading
from contextlib import suppress

import msgspec

from edge_tracker.config import vehicle
from edge_tracker.vehicle.source import Latest

WATCH = b'?WATCH={"enable":true,"json":true}\n'
LONGEST_LINE = 64 * 1024
RETRY_S = 1.0
SILENT_S = 30.0  # after which the connection is made anew, in case its other end has vanished
FIXED = 2  # the least `mode` that is a fix
KMH_PER_M_S = 3.6


class Report(msgspec.Struct):
    """The fields that are read, of any class of report."""

    kind: str = msgspec.field(name="class")
    mode: int = 0
    speed: float | None = None
    lat: float | None = None
    lon: float | None = None
    devices: list[object] | None = None


class Gpsd(Latest):
    """A thread follows gpsd, and connects again for ever. A GPS cannot tell reverse."""

    def __init__(self, settings: vehicle.Vehicle) -> None:
        self._address = (settings.gpsd_host, settings.gpsd_port)
        self._name = f"gpsd at {settings.gpsd_host}:{settings.gpsd_port}"
        super().__init__(settings.stale_s, f"{self._name} reports no speed")
        self._closing = threading.Event()
        self._socket: socket.socket | None = None
        threading.Thread(target=self._run, name="gpsd", daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._follow()
            except TimeoutError:
                pass  # the reading is stale by now, and the last cause stands
            except (OSError, UnicodeError) as error:  # UnicodeError: a host's name that cannot be looked up
                self._fail(f"cannot reach {self._name}: {getattr(error, 'strerror', None) or error}")
            except (msgspec.DecodeError, RecursionError):
                self._fail(f"{self._name} does not answer as gpsd does; check vehicle.gpsd_port")
            self._closing.wait(RETRY_S)

    def _follow(self) -> None:
        decode = msgspec.json.Decoder(Report).decode
        with socket.create_connection(self._address, SILENT_S) as self._socket, self._socket.makefile("rb") as lines:
            self._socket.sendall(WATCH)
            while not self._closing.is_set():
                if not (line := lines.readline(LONGEST_LINE)):
                    raise OSError("it closed the connection")
                self._hear(decode(line))

    def _hear(self, report: Report) -> None:
        """A receiver's cycle may hold reports with no speed, so these only explain a reading that goes stale."""
        if report.kind == "DEVICES" and not report.devices:
            self._trouble = f"{self._name} has no receiver: check its cable, and DEVICES in /etc/default/gpsd"
        elif report.kind == "TPV" and report.mode < FIXED:
            self._trouble = "the GPS has no fix: its aerial needs a view of the sky"
        elif report.kind == "TPV" and report.speed is not None:
            self._take(round(report.speed * KMH_PER_M_S, 2), False, report.lat, report.lon)
