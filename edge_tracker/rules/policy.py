"""What may be raised now, by the switches, a pause and the vehicle's speed."""

from edge_tracker.config.schema import Config
from edge_tracker.rules.findings import Findings
from edge_tracker.rules.kinds import KINDS, Activity
from edge_tracker.rules.ledger import Ledger
from edge_tracker.rules.vehicle import FASTEST_KMH, UNKNOWN, Vehicle

# A parked GPS wanders, so a speed between these two ends a standstill only once it has lasted.
STANDSTILL_KMH, SURELY_MOVING_KMH, ROLLING_S = 2.0, 5.0, 2.0


class Policy:
    """Rules also take their settings from here."""

    def __init__(self, config: Config) -> None:
        self.vehicle = UNKNOWN
        self.activity = Activity.DRIVING  # by the speed alone
        self.paused = self.parked = False
        self._still_t = float("-inf")
        self.reconfigure(config)

    def reconfigure(self, config: Config) -> None:
        self.eyes, self.alerts, self._vehicle_settings = config.eyes, config.alerts, config.vehicle
        self._decide()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._decide()

    def follow(self, t: float, vehicle: Vehicle) -> None:
        """Take this frame's reading of the vehicle."""
        if vehicle.speed_kmh is not None and not 0 <= vehicle.speed_kmh <= FASTEST_KMH:
            vehicle = vehicle._replace(speed_kmh=None)
        if vehicle.position and not self._vehicle_settings.position:
            vehicle = vehicle._replace(position=None)
        self.vehicle = vehicle
        if (activity := self._activity(t, vehicle)) is not self.activity:
            self.activity = activity
            self._decide()

    def allows(self, name: str) -> bool:
        """Whether that kind of event may start."""
        return name not in self.barred

    def admit(self, found: Findings, ledger: Ledger) -> None:
        """Take out what may not be raised."""
        found.moments = [event for event in found.moments if self.allows(event.event_type)]
        found.conditions = {
            n: held for n, held in found.conditions.items() if self.allows(n) or self._goes_on(n, ledger)
        }

    def _goes_on(self, name: str, ledger: Ledger) -> bool:
        """A running alarm goes on and escalates, whatever else. A running warning ends only if it is switched off."""
        if KINDS[name].step:
            return ledger.alarm is not None
        return name in ledger.open and name not in self._switched_off

    def _activity(self, t: float, vehicle: Vehicle) -> Activity:
        speed = vehicle.speed_kmh
        if speed is not None:
            if speed < STANDSTILL_KMH:
                self._still_t = t
                return Activity.RESTING
            if self.parked and speed < SURELY_MOVING_KMH and t - self._still_t < ROLLING_S:
                return Activity.RESTING
            if speed < self._vehicle_settings.min_speed_kmh:
                return Activity.CREEPING
        return Activity.CREEPING if vehicle.reverse else Activity.DRIVING

    def _decide(self) -> None:
        self.driving, self.parked = self.activity is Activity.DRIVING, self.activity is Activity.RESTING
        activity = Activity.RESTING if self.paused else self.activity
        self._switched_off = {n for n, kind in KINDS.items() if kind.switch and not getattr(self.alerts, kind.switch)}
        self.barred = self._switched_off | {name for name, kind in KINDS.items() if kind.needs > activity}
