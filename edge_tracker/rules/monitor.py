"""Face states in, results out: FaceState + Vehicle -> Observation -> Findings -> Result."""

from edge_tracker.config.schema import Config
from edge_tracker.rules.closure import Closure
from edge_tracker.rules.events import Event
from edge_tracker.rules.findings import Findings
from edge_tracker.rules.ledger import Ledger
from edge_tracker.rules.level import level_of
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.pace import Pace
from edge_tracker.rules.person import Person
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.result import NOTHING_YET, Result, Status
from edge_tracker.rules.saved import Saved, save
from edge_tracker.rules.sight import Sight
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.tracking.face_state import FaceState


class Monitor:
    """Times are seconds on the source's clock. Sight and the closure outlast a change of person, so an alarm does."""

    def __init__(self, config: Config) -> None:
        self.policy, self.person, self.result = Policy(config), Person(), NOTHING_YET
        self._pace, self._sight, self._closure, self._ledger = Pace(), Sight(), Closure(), Ledger()
        self.fault: str | None = None  # the camera's

    @property
    def slack_s(self) -> float:
        """For how long after the last frame no closure's alarm can begin or rise."""
        t = self.result.t
        return self._closure.next_step_t(t, self.policy.alerts) - t

    def update(self, t: float, face: FaceState | None, vehicle: Vehicle = UNKNOWN, fault: str | None = None) -> Result:
        """Take one frame's face, or its lack of one. With a camera's `fault`, let time pass with no usable frame."""
        if vehicle is not self.policy.vehicle or vehicle.speed_kmh is not None:
            self.policy.follow(t, vehicle)
        if face and face.person != self.person.number:
            self._meet(face.person)
        self.fault = fault
        return self._judge(self._observe(t, self._pace.tick(t, fault is not None), None if fault else face))

    def stall(self) -> Result:
        """The next frame is overdue. The clock waits, because it may yet come with its true time."""
        self._pace.flow = "stalled"
        return self._again()

    def acknowledge(self, by: str) -> Result:
        """End a running alarm. Eyes that are still shut raise a new one."""
        if self._ledger.alarm:
            self._closure.acknowledge()
            self.person.distraction.acknowledge()
        return self._again(by)

    def pause(self) -> Result:
        """The watching goes on underneath, so whatever is still wrong when the pause ends is raised at once."""
        self.policy.pause(True)
        return self.acknowledge("pause")

    def resume(self) -> Result:
        self.policy.pause(False)
        return self._again()

    def recalibrate(self) -> Result:
        self.person.recalibrate()
        return self._again()

    def save(self) -> Saved:
        return save(self.result.t, self._ledger)

    def restore(self, saved: Saved, recent: bool) -> Result:
        """Take over from an earlier run. What no rule takes up again ends now, `by: restart`."""
        t, warnings = self.result.t, saved.warnings
        self._ledger.changes(t, saved.conditions())
        self.fault = str(warnings["camera_lost"]) if "camera_lost" in warnings else None
        self._sight.unwatched.on = "unwatched" in warnings
        if recent:
            self.person.drowsiness.reasons = tuple(warnings.get("drowsy", ()))
            if saved.alarm:
                self._closure.restore(t, saved.alarm)
        return self._again("restart")

    def _meet(self, number: int) -> None:
        if self.person.number is None:
            self.person.number = number
        else:
            self.person = Person(number)

    def _again(self, by: str | None = None) -> Result:
        """Judge the last frame once more, with no time passed."""
        return self._judge(self._observe(self.result.t, 0.0, self.result.face), by)

    def _observe(self, t: float, dt: float, face: FaceState | None) -> Observation:
        person, sight, policy = self.person, self._sight, self.policy
        reading = person.lids.read(face, dt, policy.eyes) if face else None
        sight.follow(t, dt, face, reading is not None, policy.eyes)
        if not (face or sight.found):
            person.lids.forget()
        if sight.hidden.on:
            reading = None
        return person.observe(t, dt, self._pace.flow, self.fault, face, reading, policy.alerts)

    def _judge(self, seen: Observation, by: str | None = None) -> Result:
        person, policy, ledger, found = self.person, self.policy, self._ledger, Findings()
        self._sight.judge(seen, found, policy)
        self._closure.judge(seen, found, policy)
        person.judge(seen, found, policy)

        if policy.barred:
            policy.admit(found, ledger)
        events = ledger.changes(seen.t, found.conditions, by) + found.moments
        if events:
            events = [_with_vehicle(event, policy.vehicle) for event in events]
        level, reasons = level_of(ledger, found.doubts, policy)
        signs = person.drowsiness.signs
        status = (
            level,
            reasons,
            ledger.alarm,
            seen.openness,
            signs.perclos,
            signs.seen_share,
            signs.blinks_per_minute,
            person.calibration,
            self._sight.found,
        )
        # This takes half the time of `Result(...)` and `Status(...)`.
        self.result = tuple.__new__(Result, (seen.t, seen.face, tuple.__new__(Status, status), events, policy.vehicle))
        return self.result


def _with_vehicle(event: Event, vehicle: Vehicle) -> Event:
    return event._replace(speed_kmh=vehicle.speed_kmh, position=vehicle.position) if event.kind.is_alert else event
