"""Runs every rule on each face state, and keeps the level."""

from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.rules.blinks import Blinks
from edge_tracker.rules.closure import Closure
from edge_tracker.rules.distraction import Distraction
from edge_tracker.rules.events import Event
from edge_tracker.rules.laughter import Laughter
from edge_tracker.rules.lid_scale import LidScale
from edge_tracker.rules.lids import Lids
from edge_tracker.rules.nods import Nods
from edge_tracker.rules.result import Level, Status
from edge_tracker.rules.sight import Sight
from edge_tracker.rules.signs import Signs
from edge_tracker.rules.usual_pose import UsualPose
from edge_tracker.rules.verdict import Verdict
from edge_tracker.rules.yawns import Yawns
from edge_tracker.tracking.face_state import FaceState

HEAD_PERIOD_S = 0.19  # head and mouth move slowly: five looks a second, at 10, 15 or 30 fps
SIGNS_PERIOD_S = 0.95
LONGEST_FRAME_S = 0.25  # one frame vouches for no more time than this
BREAK_S = 1.5  # frames further apart than this say nothing of what lay between
AWAY_BLINK_S = 0.7  # a head that turns away and out of view may blink for this long
GLANCE_DEG, GLANCE_S = 12.0, 0.35  # one that swings this far may be glancing down, and gets this much longer
CLOSING_MARGIN = 0.1  # lids within this of `closed_threshold` are closing


class Monitor:
    """Face states in, events out. Times are seconds on the source's clock."""

    def __init__(self, eyes: Eyes, alerts: Alerts) -> None:
        self.level: Level = "unknown"
        self.openness: float | None = None
        self.eyes, self._alerts = eyes, alerts
        self._sight, self._lids, self._closure = Sight(), Lids(), Closure()
        self._blinks, self._yawns, self._laughter, self._nods = Blinks(), Yawns(), Laughter(), Nods()
        self._distraction, self._signs, self._verdict = Distraction(), Signs(), Verdict()
        self._scale, self.usual = LidScale(), UsualPose()
        self._face: FaceState | None = None  # the last that was seen
        self._seen_open = False  # since the eyes were last out of view or long shut
        self._hold_s = 0.0  # for which a yawn or a laugh now excuses shut eyes
        self._t: float | None = None
        self._head_s = self._signs_s = self._seen_s = 0.0  # gathered for the slower rules

    @property
    def alarm(self) -> str | None:
        """The step that a running alarm has reached."""
        return self._closure.alarm

    def update(self, t: float, face: FaceState | None) -> list[Event]:
        """Take one frame's face, or its lack of one."""
        events = self._sight.camera(t, None) if self._sight.fault else []
        self._step(t, face, events)
        return events

    def camera_fault(self, t: float, reason: str) -> list[Event]:
        """Let time pass with no usable frame. The next `update` restores the camera."""
        events = self._sight.camera(t, reason)
        self._step(t, None, events)
        return events

    def acknowledge(self, t: float) -> list[Event]:
        """End a running alarm. Eyes that are still shut raise a new one."""
        if not self.alarm:
            return []
        self._closure.end()
        self._signs.note_closure(t, self._closure, self._alerts)
        self._set_seen_open(False)
        return [Event("alarm_acknowledged", t)]

    def resume_alarm(self, t: float, step: str, shut_for_s: float) -> None:
        """Carry on an alarm that had reached `step` before a restart. Steps already raised are not repeated."""
        self._closure.resume(t, step, shut_for_s)
        self.level = "asleep"

    def recalibrate(self) -> None:
        """Learn the lids and the usual pose anew."""
        self._scale, self.usual = LidScale(), UsualPose()

    def reconfigure(self, eyes: Eyes, alerts: Alerts) -> None:
        """Apply new settings, keeping what was learned and any alarm."""
        self.eyes, self._alerts = eyes, alerts

    def status(self) -> Status:
        signs, calibration = self._signs, min(self._scale.progress, self.usual.progress)
        level, reasons = self._judge()
        return Status(
            level,
            reasons,
            self.alarm,
            self.openness,
            signs.perclos,
            signs.seen_share,
            signs.blinks_per_minute,
            calibration,
        )

    def _step(self, t: float, face: FaceState | None, events: list[Event]) -> None:
        elapsed = t - self._t if self._t is not None and t > self._t else 0.0
        self._t = t
        dt = elapsed if elapsed < LONGEST_FRAME_S else LONGEST_FRAME_S
        if elapsed > BREAK_S:
            self._out_of_view(t, events)

        reading = self._read(t, dt, face, events)
        if face is None or reading is None:
            self._out_of_view(t, events)
        else:
            self._in_view(t, dt, reading, face.eyelid, events)

        self._head_s += elapsed if self._sight.fault else dt
        if self._head_s >= HEAD_PERIOD_S:
            self._slow_rules(t, face, reading, events)
        elif not events:
            return
        for event in events:
            self._signs.note(event)
        self.level = self._judge()[0]

    def _read(self, t: float, dt: float, face: FaceState | None, events: list[Event]) -> float | None:
        """The lids' reading, if it can be trusted."""
        sight = self._sight
        if face is None:
            if event := sight.no_face(t, dt, self.eyes):
                events.append(event)
            if not sight.found:
                self._lids.forget()
            return None
        if self._face is not None and face.person != self._face.person:
            self.recalibrate()
            self._signs, self._nods = Signs(), Nods()
        self._face = face
        reading = self._lids.read(face, dt, self.eyes)
        if event := sight.face(t, dt, face, reading is not None, self.eyes):
            events.append(event)
        return None if sight.hidden.on else reading

    def _in_view(self, t: float, dt: float, reading: float, eyelid: float, events: list[Event]) -> None:
        closure, eyes, alerts = self._closure, self.eyes, self._alerts
        self.openness = openness = self._scale.openness(reading)
        self._seen_s += dt
        if closure.start is not None or openness < eyes.closed_threshold:
            events += closure.seen(t, dt, openness, self._lids.plain, self._hold_s, eyes, alerts)
            self._signs.note_closure(t, closure, alerts)
        if closure.start is None:
            if not self._seen_open:
                self._set_seen_open(True)
        elif self._seen_open and closure.shut_s > alerts.microsleep_s and not closure.excused:
            self._set_seen_open(False)
        if not closure.alarm and (blink := self._blinks.update(t, reading, eyelid, eyes)):
            if alerts.blink_enabled:
                events.append(blink)
            else:
                self._signs.note(blink)

    def _out_of_view(self, t: float, events: list[Event]) -> None:
        closure, alerts, face = self._closure, self._alerts, self._face
        if self.openness is not None and face is not None and not (self._sight.fault or closure.alarm):
            closing = self.openness < self.eyes.closed_threshold + CLOSING_MARGIN
            if self._nods.turning_away(face) and closure.shut_s < AWAY_BLINK_S:
                closure.end()
            elif closing and alerts.slump_enabled and self._nods.dropping(face, alerts):
                closure.slump(t)
        self.openness = None
        if closure.start is not None:
            events += closure.unseen(t, self._hold_s, alerts)
            self._signs.note_closure(t, closure, alerts)
        if self._sight.obstacle:
            self._seen_open = False

    def _slow_rules(self, t: float, face: FaceState | None, reading: float | None, events: list[Event]) -> None:
        dt, self._head_s = self._head_s, 0.0
        closure, alerts = self._closure, self._alerts
        if event := self._yawns.update(t, dt, face, alerts):
            events.append(event)
        self._laughter.update(t, dt, face)
        self._hold_s = max(self._yawns.under_way * alerts.yawn_hold_s, self._laughter.under_way * alerts.laugh_hold_s)
        closure.delay_s = GLANCE_S if face is not None and self._nods.swing_deg(face) > GLANCE_DEG else 0.0
        if face is not None:
            if event := self._nods.update(t, dt, face, 0.0 if closure.excused else closure.shut_s, alerts):
                events.append(event)
            if closure.start is None:
                self.usual.learn(face.yaw, face.pitch, dt)
            if reading is not None:
                self._scale.learn(reading, dt)
        # A sleeper's head is not looking away, and a dead camera cannot tell.
        if not (closure.alarm or self._sight.fault) and (
            event := self._distraction.update(t, dt, face, self.usual, alerts)
        ):
            events.append(event)
        if event := self._sight.watch(t, dt, reading is not None, alerts):
            events.append(event)

        self._signs_s += dt
        if self._signs_s >= SIGNS_PERIOD_S:
            signs = self._signs.measure(t, self._seen_s, alerts)
            if event := self._verdict.update(t, 0.0 if closure.alarm else self._seen_s, signs, alerts):
                events.append(event)
            self._signs_s = self._seen_s = 0.0

    def _set_seen_open(self, seen_open: bool) -> None:
        self._seen_open = seen_open
        self.level = self._judge()[0]

    def _judge(self) -> tuple[Level, tuple[str, ...]]:
        """The level and its reasons. `awake` and `drowsy` are said only of eyes that were seen open."""
        obstacle, alarm = self._sight.obstacle, self._closure.alarm
        if alarm:
            return "asleep", (alarm, obstacle) if obstacle else (alarm,)
        if obstacle or not self._seen_open:
            return "unknown", (obstacle or "eyes_not_seen_open",)
        if self._verdict.reasons:
            return "drowsy", self._verdict.reasons
        return "awake", ("distracted",) if self._distraction.distracted else ()
