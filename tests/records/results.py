"""Results written by hand, for what reads only those."""

from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.records.entries import Alarm, Span
from edge_tracker.records.recorder import Recorder
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Result, Status
from edge_tracker.rules.vehicle import Vehicle
from tests.rules.timeline import AWAKE

EPOCH = 1_800_000_000.0  # a Friday, 08:00 UTC
FPS = 30


class Kept(list):
    """A keeper that only remembers."""

    draft = None
    keep = list.append

    def keep_draft(self, alarm):
        self.draft = alarm

    @property
    def spans(self):
        return [entry for entry in self if isinstance(entry, Span)]

    @property
    def alarms(self):
        return [entry for entry in self if isinstance(entry, Alarm)]


class Drive:
    """Plays stretches of results into a recorder, on a clock that starts at `epoch`."""

    def __init__(self, config=None, keeper=None, image=None, epoch=EPOCH, **options):
        self.kept = Kept() if keeper is None else keeper
        self.epoch, self.t, self.face, self.alarms = epoch, 0.0, AWAKE, 0
        self.frame = None if image is None else Frame(image, 0.0)
        self.recorder = Recorder(config or Config(), self.kept, unix_time=lambda t: self.epoch + t, **options)

    def play(self, seconds, level="awake", reason=None, event=None, alarm_id=None, speed_kmh=None, **fields):
        """`event`, with `fields`, comes on the first frame."""
        openness = {"asleep": 0.05, "unknown": None}.get(level, 1.0)
        status = Status(level, (reason,) if reason else (), None, openness, 0.04, 1.0, 12.0, 1.0)
        face, start = None if reason == "no_face" else self.face, self.t
        for frame in range(round(seconds * FPS)):
            t = start + frame / FPS
            events = [Event(event, t, **fields)] if event and not frame else []
            self.recorder.add(Result(t, face, status, events, Vehicle(speed_kmh)), [alarm_id] * len(events), self.frame)
        self.t += seconds
        return self

    def doze(self, seconds=1.5, **fields):
        self.alarms += 1
        alarm_id = f"alarm-{self.epoch}-{self.alarms}"
        self.play(seconds, "asleep", event="microsleep", alarm_id=alarm_id, cause="eyes_shut", **fields)
        return self.play(0.5, event="eyes_opened", alarm_id=alarm_id, duration_s=seconds + 1)

    def stop(self):
        self.play(1 / FPS).recorder.close()
        return self.kept
