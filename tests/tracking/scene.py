"""Simulated people in front of the real watcher."""

import numpy as np

from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame
from edge_tracker.rules.kinds import ALARM_STEPS
from edge_tracker.rules.vehicle import UNKNOWN
from edge_tracker.simulator import Look, Person, Pose, background, lit, noisy
from edge_tracker.watcher import Watcher


class Scene:
    """Each step plays for some seconds. Keywords are Pose's: a number, or a (from, to) pair for a ramp.

    `pose` lasts from step to step. `person` may be changed or None, `others` are (Person, Pose) pairs behind, and
    `effect(image, t)` is done to each picture.
    """

    def __init__(self, *settings, look=None, fps=30, size=(320, 240), **pose):
        self.watcher = Watcher(load_config(None, list(settings)))
        self.person, self.pose, self.others = Person(look or Look()), Pose(**pose), []
        self.effect, self.vehicle = lambda image, t: image, UNKNOWN
        self.events, self.faces, self.levels = [], [], []
        self._room, self._rng, self._fps, self._frame = background(*size), np.random.default_rng(0), fps, 0

    @property
    def t(self):
        return self._frame / self._fps

    @property
    def face(self):
        return self.watcher.monitor.result.face

    def play(self, seconds, **moves):
        count = max(round(seconds * self._fps), 1)
        for step in range(1, count + 1):
            now = {k: v[0] + (v[1] - v[0]) * step / count if isinstance(v, tuple) else v for k, v in moves.items()}
            image = self._room.copy()
            for person, pose in [*self.others, (self.person, self.pose._replace(**now))]:
                if person:
                    person.draw(image, pose)
            self.events += self.watcher.see(
                Frame(noisy(self.effect(image, self.t), self._rng), self.t), self.vehicle
            ).events
            self.faces.append(self.face)
            self.levels.append(self.watcher.monitor.result.status.level)
            self._frame += 1
        return self

    def blinks(self, count):
        for _ in range(count):
            wide = self.pose.eyelid
            self.play(0.6).play(0.07, eyelid=(wide, 0)).play(0.1, eyelid=0).play(0.13, eyelid=(0, wide)).play(0.4)
        return self

    def empty(self, seconds):
        person, self.person = self.person, None
        self.play(seconds).person = person
        return self

    def times(self, *kinds):
        return [event.t for event in self.events if event.event_type in kinds]

    @property
    def alarms(self):
        return self.times(*ALARM_STEPS)


def passing_lights(image, t):
    return lit(image, 0.3 + 0.7 * max(np.sin(4 * t), 0) ** 4, 0.6 * np.cos(4 * t))
