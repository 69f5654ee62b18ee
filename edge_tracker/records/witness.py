"""Gathering the evidence of each alarm."""

from collections import deque

from msgspec import Struct

from edge_tracker.config.schema import Config
from edge_tracker.frame import Frame
from edge_tracker.records.entries import Alarm, EventFields, Evidence, Picture, Series
from edge_tracker.records.pictures import Photographer
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Result

SAMPLE_S = 0.1
BEFORE_S = 10.0
AFTER_END_S = 2.0
LONGEST_S = 20.0  # from the alarm's start, so that the evidence of one that never ends still goes out
MOST_SAMPLES = 512
LOOK_S = 1.0
ALERT_LIMITS = (
    *("microsleep_s", "sleep_s", "unresponsive_s", "yawn_hold_s", "laugh_hold_s"),
    *("distracted_s", "distracted_yaw_deg", "distracted_pitch_deg"),
)

Sample = tuple[float, float | None, float | None, float | None, float | None, float | None]


class Case(Struct):
    alarm_id: str
    first: Event
    limits: dict[str, float]
    closes_at: float
    events: list[EventFields] = []
    pictures: list[Picture] = []


class Witness:
    def __init__(self, config: Config) -> None:
        self.case: Case | None = None
        self._samples: deque[Sample] = deque(maxlen=MOST_SAMPLES)
        self._photographer: Photographer | None = None
        self._look_at = 0.0
        self.reconfigure(config)

    def reconfigure(self, config: Config) -> None:
        self._config, subject = config, config.history.pictures
        if subject != (self._photographer.subject if self._photographer else "none"):
            self._photographer = None if subject == "none" else Photographer(subject)
            if self.case:
                self.case.pictures.clear()

    def sample(self, result: Result, frame: Frame | None) -> None:
        t, face, openness = result.t, result.face, result.status.openness
        if face:
            self._samples.append((t, openness, face.pitch, face.yaw, face.gaze_pitch, face.gaze_yaw))
        else:
            self._samples.append((t, openness, None, None, None, None))
        if self._photographer and t >= self._look_at:
            self._look_at = t + LOOK_S
            self._photographer.look(t, frame, face)

    def open(self, alarm_id: str, first: Event) -> None:
        config = self._config
        limits = {name: getattr(config.alerts, name) for name in ALERT_LIMITS}
        limits |= {"closed_threshold": config.eyes.closed_threshold, "min_speed_kmh": config.vehicle.min_speed_kmh}
        self.case = Case(alarm_id, first, limits, closes_at=first.t + LONGEST_S)
        if self._photographer:
            self.case.pictures += self._photographer.earlier(since=first.t - BEFORE_S)

    def note(self, case: Case, event: Event, result: Result, frame: Frame | None) -> None:
        """Take a step of the open alarm, or its end."""
        case.events.append(event.payload())
        if not event.kind.step:
            case.closes_at = min(case.closes_at, event.t + AFTER_END_S)
        if self._photographer:
            case.pictures += self._photographer.take(result.t, frame, result.face)

    def testify(self, case: Case) -> Alarm:
        """The evidence so far."""
        began, samples = case.first.t, list(self._samples)
        first = max(sum(sample[0] <= began - BEFORE_S for sample in samples) - 1, 0)
        t, openness, *angles = zip(*samples[first:], strict=True)
        head = case.alarm_id, case.first.cause, round(began, 3), case.limits, list(case.events)
        times = [round(second, 3) for second in t]
        evidence = Evidence(*head, times, _rounded(openness, 2), *(_rounded(angle, 1) for angle in angles))
        return Alarm(t=evidence.alarm_t, evidence=evidence, pictures=list(case.pictures))


def _rounded(values: tuple[float | None, ...], decimals: int) -> Series:
    return [None if value is None else round(float(value), decimals) for value in values]
