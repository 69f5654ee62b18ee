"""Finding out whether a broker allows retained messages.

One that does not turns down a login whose will is retained. Only some say why; the others just hang up, as a broker
that is restarting may. So a login without retain is at first only a trial, and stands if retain then fails once more.
"""

from enum import Enum, auto

from edge_tracker.outputs.mqtt.endpoint import Cause


class Retention(Enum):
    PRESUMED = auto()
    TRIAL_WITHOUT = auto()
    LAST_TRY = auto()
    FORBIDDEN = auto()

    @property
    def retain(self) -> bool:
        return self in (Retention.PRESUMED, Retention.LAST_TRY)

    def after_login(self) -> "Retention":
        if self is Retention.TRIAL_WITHOUT:
            return Retention.LAST_TRY
        return Retention.PRESUMED if self.retain else self

    def after_refusal(self, cause: Cause) -> "Retention":
        if self is Retention.FORBIDDEN or cause == "retain":
            return Retention.FORBIDDEN
        if cause not in ("login", "protocol") or self is Retention.TRIAL_WITHOUT:
            return Retention.PRESUMED
        return Retention.FORBIDDEN if self is Retention.LAST_TRY else Retention.TRIAL_WITHOUT
