"""Noticing another device with this device_id. A broker drops each of the two whenever the other logs in."""

import time

DROPS = 3  # in a row, with the broker up all the while
RETURN_S = 4.0  # within which a namesake has taken its place back, while it has been dropped no more often than that
ALONE_S = 15.0  # a connection that lasts this long has no rival


class Namesake:
    def __init__(self) -> None:
        self._drops = 0
        self._displaced = False
        self._connected_at = 0.0

    def connected(self) -> None:
        self._connected_at, self._displaced = time.monotonic(), False

    def displaced(self) -> None:
        """The broker holds the state of a run that did not stop: a crashed one, or a namesake's."""
        self._displaced = True

    def dropped(self) -> None:
        self._drops = self._drops + 1 if self._age_s() < ALONE_S else 1

    def broker_away(self) -> None:
        self._drops = 0

    @property
    def found(self) -> bool:
        return self._drops >= DROPS and self._age_s() < ALONE_S

    @property
    def suspected_until(self) -> float:
        return self._connected_at + RETURN_S if self._drops or self._displaced else 0.0

    def _age_s(self) -> float:
        return time.monotonic() - self._connected_at
