"""What holds on any timeline whatever, through restarts, pauses, reloads, stops and changes of person."""

import json
import random

import pytest

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.kinds import ALARM_ENDS, KINDS
from tests.rules.timeline import Timeline

STARTS = {kind.end: name for name, kind in KINDS.items() if kind.end and not kind.step}
SWITCHES = sorted({kind.switch for kind in KINDS.values() if kind.switch})
STEPS = ["absent", "blind", "acknowledge", "pause", "resume", "resume", "restart", "reload", "person", "speed", "stall"]
STEPS += ["sleep", "awake", "away", "anything", "anything"]


class Subscriber(Timeline):
    """Checks every result against what the events so far have said."""

    def __init__(self, *args, **more):
        super().__init__(*args, **more)
        self.open, self.alarm = set(), None

    def take(self, result):
        status, policy = result.status, self.monitor.policy
        assert not self.levels or result.t >= self.levels[-1][0]
        for event in result.events:
            json.dumps(event.payload(), allow_nan=False)
            assert event.t == result.t
            assert event.start is None or event.start <= event.start + event.duration_s <= event.t + 1e-6
            if event.kind.needs and (policy.paused or policy.parked):
                assert event.kind.step and self.alarm, "only a running alarm goes on"
            self._hear(event)
        assert (status.alarm, status.present) == (self.alarm, "face_found" in self.open)
        assert (status.level == "asleep") == bool(self.alarm)
        assert status.reasons or status.level == "awake"
        if status.level in ("awake", "drowsy"):
            assert "face_found" in self.open and not self.open & {"eyes_hidden", "camera_lost"}
            assert (status.level == "drowsy") == ("drowsy" in self.open)
        if status.level == "awake":
            assert (status.reasons == ("distracted",)) == ("distracted" in self.open)
        assert all(0 <= share <= 1 for share in (status.perclos or 0, status.perclos_seen, status.calibration))
        return super().take(result)

    def restart(self, **how):
        self.open = {name for name in self.open if KINDS[name].is_alert}  # routine events are not stored
        return super().restart(**how)

    def _hear(self, event):
        name = event.event_type
        if event.kind.step:
            reached = KINDS[self.alarm].step if self.alarm else 0
            assert event.kind.step == reached + 1 or (event.cause == "looking_away" and event.kind.step > reached)
            self.alarm = name
        elif name in ALARM_ENDS:
            assert self.alarm
            self.alarm = None
        elif name in STARTS:
            self.open.remove(STARTS[name])
        elif event.kind.end:
            assert name not in self.open
            self.open.add(name)


def random_step(run, dice):
    seconds, monitor, alarm_before = dice.choice([0.05, 0.2, 0.6, 1.5, 4, 12]), run.monitor, run.alarm
    match dice.choice(STEPS):
        case "absent" | "blind" as how:
            getattr(run, how)(seconds)
            assert run.alarm or not alarm_before
            assert run.status.level in ("unknown", "asleep") or seconds < 0.6
        case "acknowledge":
            assert run.take(monitor.acknowledge("cli")).alarm is None
        case "pause" | "resume" | "stall" as command:
            run.take(getattr(monitor, command)())
        case "restart":
            run.restart(recent=dice.random() < 0.7)
        case "reload":
            switches = {switch: dice.random() < 0.85 for switch in SWITCHES}
            run.reload(alerts=Alerts(microsleep_s=dice.uniform(0.5, 2), sleep_s=dice.uniform(2, 5), **switches))
        case "person":
            run.usual["person"] = dice.randrange(3)
        case "speed":
            run.at(dice.choice([None, 0, 4, 60, 60, 60]), reverse=dice.random() < 0.1)
        case "sleep":
            run.play(0.1).shut(7, mouth_open=dice.random())
            assert run.alarm or not monitor.policy.allows("microsleep")
            assert run.status.level in ("unknown", "asleep")
        case "awake":
            assert not run.awake(12).alarm or "distracted" in run.open  # from a usual pose that was learned aside
        case "away":
            run.play(seconds, yaw=50)
        case _:
            ramps = {name: (dice.random(), dice.random()) for name in ("lids", "left_visible", "right_visible")}
            pose = {name: (dice.uniform(-60, 60), dice.uniform(-60, 60)) for name in ("yaw", "pitch")}
            run.play(seconds, mouth_open=dice.random(), mouth_visible=dice.random(), **ramps, **pose)


@pytest.mark.parametrize("seed", range(25))
def test_every_start_has_one_end_and_the_status_agrees_with_the_events(seed):
    dice = random.Random(seed)
    run = Subscriber(dice.choice([10, 15, 30]), seed=seed).play(0.5)
    for _ in range(100):
        random_step(run, dice)
    run.usual["person"] = 3
    assert (run.play(5).open, run.alarm) == ({"face_found"}, None)
