"""A scripted person in front of a Monitor, with the noise that the tracker's readings have."""

import random

from msgspec.structs import replace

from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.config.schema import Config
from edge_tracker.mesh.model import ORDINARY_LID
from edge_tracker.rules.kinds import ALARM_STEPS
from edge_tracker.rules.monitor import Monitor
from edge_tracker.rules.vehicle import UNKNOWN, Vehicle
from edge_tracker.tracking.face_state import FaceState

NOISE = 0.05
SHUT = 0.1
AWAKE = FaceState(
    person=1, confidence=1.0, pitch=0.0, yaw=0.0, roll=0.0, x=160.0, y=100.0, size=50.0,
    jaw_drop=0.0, lip_stretch=0.0, lip_corner_depress=0.0, upper_lip_raise=0.0, brow_lower=0.0, outer_brow_raise=0.0,
    eyelid=1.0, left_open=0.9, right_open=0.9, left_visible=0.95, right_visible=0.95,
    left_error=0.05, right_error=0.05, mouth_open=0.05, yawning=0.0, mouth_visible=1.0,
)  # fmt: skip


class Timeline:
    """Each step plays for some seconds. Keywords are FaceState's, and `lids` and `visible` for both eyes.

    A value is a number, or a (from, to) pair for a ramp. `usual` holds the values that last from step to step.
    """

    def __init__(self, fps=30, dropped=0.0, seed=1, noise=NOISE, eyes=None, alerts=None, **usual):
        self.config = Config(eyes=eyes or Eyes(), alerts=alerts or Alerts())
        self.monitor, self.vehicle = Monitor(self.config), UNKNOWN
        self.usual = {"lids": 0.9, "visible": 0.95, **usual}
        self.events, self.levels = [], []
        self.t = 0.0
        self.random = random.Random(seed)
        self._fps, self.dropped, self._frame, self._noise = fps, dropped, 0, noise

    def play(self, seconds, **values):
        for t, progress in self._frames(seconds):
            now = {k: v[0] + (v[1] - v[0]) * progress if isinstance(v, tuple) else v for k, v in values.items()}
            self.take(self.monitor.update(t, self._face({**self.usual, **now}), self.vehicle))
        return self

    def shut(self, seconds, **values):
        return self.play(seconds, lids=SHUT, **values)

    def blink(self, bottom=SHUT, held=0.1):
        lids = self.usual["lids"]
        return self.play(0.07, lids=(lids, bottom)).play(held, lids=bottom).play(0.13, lids=(bottom, lids))

    def awake(self, seconds):
        """A blink every four seconds."""
        for _ in range(round(seconds / 4)):
            self.play(2).blink().play(1.7)
        return self

    def yawn(self, shut_s=0.0):
        self.play(0.6, mouth_open=(0.05, 0.7))
        self.play(shut_s or 2.5, mouth_open=(0.7, 0.42), yawning=0.3, **({"lids": SHUT} if shut_s else {}))
        return self.play(0.6, mouth_open=(0.42, 0.05)).play(2)

    def nod(self, lids=SHUT):
        return self.play(0.6, pitch=(0, 20), lids=lids).play(0.2, pitch=20, lids=lids).play(0.3, pitch=(20, 0)).play(3)

    def absent(self, seconds):
        for t, _ in self._frames(seconds):
            self.take(self.monitor.update(t, None, self.vehicle))
        return self

    def blind(self, seconds, reason="no_frames"):
        for t, _ in self._frames(seconds):
            self.take(self.monitor.update(t, None, self.vehicle, reason))
        return self

    def at(self, speed_kmh, **more):
        self.vehicle = Vehicle(speed_kmh, **more)
        return self

    def restart(self, saved=None, recent=True):
        """A new Monitor, at the same time, takes over what this one leaves."""
        saved, t = saved or self.monitor.save(), self.monitor.result.t
        self.monitor = Monitor(self.config)
        self.monitor.result = self.monitor.result._replace(t=t)
        return self.take(self.monitor.restore(saved, recent))

    def reload(self, **sections):
        self.config = replace(self.config, **sections)
        self.monitor.policy.reconfigure(self.config)
        return self

    def take(self, result):
        self.events += result.events
        self.levels.append((result.t, result.status.level))
        return self

    @property
    def status(self):
        return self.monitor.result.status

    def of(self, *kinds):
        return [event for event in self.events if event.event_type in kinds]

    def times(self, *kinds):
        return [event.t for event in self.of(*kinds)]

    @property
    def alarms(self):
        return self.times(*ALARM_STEPS)

    @property
    def alerts(self):
        return [event.event_type for event in self.events if event.kind.is_alert]

    def levels_between(self, start, end):
        return {level for t, level in self.levels if start <= t < end}

    def _frames(self, seconds):
        start, self.t = self.t, self.t + seconds
        while (t := self._frame / self._fps) < self.t - 1e-9:
            self._frame += 1
            if self.random.random() >= self.dropped:
                yield t, (t - start) / seconds

    def _face(self, values):
        lids, visible, gauss = values.pop("lids"), values.pop("visible"), self.random.gauss
        for side in ("left", "right"):
            values[f"{side}_open"] = max(gauss(values.get(f"{side}_open", lids), self._noise), 0.0)
            seen = values.get(f"{side}_visible", visible)
            values[f"{side}_visible"] = 1 - seen if self.random.random() < 0.05 else seen
        values["eyelid"] = min(ORDINARY_LID * (values["left_open"] + values["right_open"]) / 2, 1.0)
        for angle in ("pitch", "yaw"):
            values[angle] = gauss(values.get(angle, 0.0), 1.0)
        return AWAKE._replace(**values)


def talk(run, seconds, **values):
    for _ in range(round(seconds / 0.3)):
        run.play(0.15, mouth_open=(0.03, 0.2), **values).play(0.15, mouth_open=(0.2, 0.03), **values)
    return run
