"""Everything that is learned about one person. It is replaced whole when somebody else takes the seat."""

from collections.abc import Callable

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.blinks import Blinks
from edge_tracker.rules.distraction import Distraction
from edge_tracker.rules.drowsiness import Drowsiness
from edge_tracker.rules.findings import Findings
from edge_tracker.rules.gaze import Gazing
from edge_tracker.rules.head import HeadMotion
from edge_tracker.rules.laughter import Laughter
from edge_tracker.rules.lid_scale import LidScale
from edge_tracker.rules.lids import Lids
from edge_tracker.rules.nods import Nods
from edge_tracker.rules.observation import Flow, Gaze, Head, Mouth, Observation
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.speech import Speech
from edge_tracker.rules.usual_pose import UsualPose
from edge_tracker.rules.yawns import Gape, report_yawns
from edge_tracker.tracking.face_state import FaceState

LOOK_EVERY_S = 0.19  # five looks a second, at 10, 15 or 30 fps
LEAVING_S = 0.5  # after the eyes were last read, in which a head shows how it is going out of view

Rule = Callable[[Observation, Findings, Policy], None]


class Person:
    """Turns a face into an `Observation`, and holds the rules that remember something of this person."""

    def __init__(self, number: int | None = None) -> None:
        self.number = number  # the tracker's; None until a face is seen
        self.lids = Lids()
        self.distraction, self.drowsiness = Distraction(), Drowsiness()
        # A rule that holds a condition has to say so on every frame. Drowsiness counts what the others found.
        self._every_frame: list[Rule] = [Blinks().judge, self.distraction.judge, self.drowsiness.judge]
        self._at_a_look: list[Rule] = [report_yawns, Nods().judge, *self._every_frame, self._learn]
        self._motion, self._gape, self._laughter = HeadMotion(), Gape(), Laughter()
        self._speech = Speech()
        self._head: Head | None = None
        self._gaze: Gaze | None = None
        self._mouth = Mouth()
        self._face: FaceState | None = None  # the last that was seen
        self._read_t = float("-inf")  # when an eye last could be
        self._since_look_s = 0.0
        self.recalibrate()

    def recalibrate(self) -> None:
        """Learn the lids and the usual pose anew."""
        self._scale, self._gazing = LidScale(), Gazing()
        self.calibration = 0.0

    @property
    def usual(self) -> UsualPose:
        """Where the head usually points."""
        return self._gazing.usual_head

    def observe(
        self,
        t: float,
        dt: float,
        flow: Flow,
        fault: str | None,
        face: FaceState | None,
        reading: float | None,
        alerts: Alerts,
    ) -> Observation:
        if face:
            self._speech.follow(t, dt, face)
            self._motion.follow(t, face)
        look_s = 0.0
        self._since_look_s += dt
        if self._since_look_s >= LOOK_EVERY_S:
            look_s, self._since_look_s = self._since_look_s, 0.0
            self._look(t, look_s, face, alerts)

        openness = way_out = None
        if reading is not None:
            openness, self._read_t = self._scale.openness(reading), t
        elif self._face and not fault and t - self._read_t <= max(LEAVING_S, dt):
            way_out = self._motion.exit(face or self._face, face is None, alerts)
        self._face = face or self._face
        return Observation(
            t,
            dt,
            look_s,
            flow,
            fault,
            face,
            reading,
            openness,
            self.lids.plain,
            self.lids.sure,
            self.lids.unsure,
            self._speech.spoke_t,
            way_out,
            self._head,
            self._gaze,
            self._mouth,
        )

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        for rule in self._at_a_look if seen.look_s else self._every_frame:
            rule(seen, found, policy)

    def _learn(self, seen: Observation, found: Findings, policy: Policy) -> None:
        """Neither a sleeper nor somebody who is parking shows the usual pose."""
        if seen.face and seen.gaze and not found.shut and policy.driving:
            self._gazing.learn(seen.face, seen.gaze, seen.look_s)
        if seen.reading is not None:
            self._scale.learn(seen.reading, seen.look_s)
        self.calibration = min(self._scale.progress, self.usual.progress)

    def _look(self, t: float, dt: float, face: FaceState | None, alerts: Alerts) -> None:
        self._head = self._motion.look(t, dt, face, alerts) if face else None
        self._gaze = self._gazing.look(t, face) if face else None
        yawned = self._gape.update(t, dt, face, self._speech.spoke_t, alerts)
        self._laughter.update(t, dt, face)
        self._mouth = Mouth(self._gape.phase(t), self._laughter.under_way_s, yawned)
