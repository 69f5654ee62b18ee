"""Shut eyes, and the alarm that they raise.

    open --eyes shut, or a slump--> closing --`microsleep_s`, with no excuse--> alarm

Open eyes lead back from either. Losing sight of them leads back only from `closing`.
"""

from math import inf

from msgspec import Struct

from edge_tracker.config.rules import Alerts, Eyes
from edge_tracker.rules.events import Cause
from edge_tracker.rules.excuses import DOUBTFUL, INNOCENT, Budget
from edge_tracker.rules.findings import Condition, Findings, Shut
from edge_tracker.rules.kinds import ALARM_STEPS
from edge_tracker.rules.level import UNCLEAR
from edge_tracker.rules.observation import Observation
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.saved import SavedAlarm
from edge_tracker.rules.sight import TURNED_YAW_DEG
from edge_tracker.rules.timing import Latch

CLEAR_MARGIN = 0.05  # openness this far from the threshold is full evidence
STRAY_S = 0.15  # of open readings that a closure survives: one frame at 10 fps
PEEK_S, PEEK_SHARE = 0.33, 0.6  # a longer closure survives a peek of up to this share of its length
REOPENING_S = 0.35  # of open eyes that end an alarm
WELL_OPEN = 0.25  # over the threshold; lids that part less than this take longer to end an alarm
GLIMPSED = 0.3  # and so, by this factor, do eyes that are not in plain view
RELAPSE = 0.3  # what shut eyes then count for, because somebody who has just woken blinks a lot
AJAR, AJAR_S = 0.12, 0.4  # lids that stay this far over their lowest may have blinked into a look down: a little longer
SHORT_GAP_S = 0.4  # a closure outlasts this much time out of view, or as much as was seen of it
AWAY_BLINK_S = 0.7  # a head that turns away and out of view may blink for this long
GLIMPSE_S = 0.2  # a face that comes with its eyes shut this soon, and goes as quickly, may have been hair
FALL_SEEN_S, FALL_S = 0.12, 1.5  # one that leaves aside or backward may only be leaning, so it gets this much longer
SYLLABLES, BREATH_S = 3, 1.0  # so many within a closure make it a look down, which may pause for this much longer
# The first, or an early one after a pause, may be only the jaw falling slack, and moves the start by no more.
LAST_WORD_S, PAUSE_S = 0.3, 0.7
# Eyes that may be shut have to read this much wider to count as open, if they are known not to be merely narrow:
# the head lies back, or the eye model has been sure of them before and is not now seeing them from the side.
UNSURE_MARGIN, LYING_BACK_DEG = 0.07, -20.0
UNSURE_S = 0.6  # of eyes that cannot be told from shut ones, before the level says so
VOUCHED_S = 5.0  # for which surely open eyes vouch for narrow ones, as which a sleeper's can be misread
CLOSING_MARGIN = 0.1  # lids within this of `closed_threshold` are closing
LAST_LOOK_S = 0.05  # smooths the lids for that, because the last frame of a face that leaves is often misread
LEAST_FRAMES = 3  # when frames are few, two in a row may each have caught a blink
ROUNDING_S = 1e-6


class Spell(Struct):
    """One closure. It is `closing` while `steps` is 0, and an alarm after that."""

    start: float
    last_shut: float
    steps: int = 0
    cause: Cause = "eyes_shut"
    seen_s: float = 0.0  # for which the eyes were seen shut
    frames: int = 0  # in which they were
    most_seen_s: float = 0.0  # speech takes from `seen_s`, but must not make two closures of one
    lowest: float = inf  # of the readings
    ajar_s: float = 0.0  # for which they were well over that, less the time for which they were not
    evidence_s: float = 0.0  # for shut eyes over open ones: a capped cumulative sum
    peeked_s: float = 0.0  # puts off the first step: lids that hover about the threshold are a glance down
    excused: bool = False  # it is part of a yawn or a laugh
    in_speech: bool = False
    syllables: int = 0
    spoke_t: float = 0.0  # the last of them
    talked_s: float = 0.0  # by which they have moved `start` on
    grace_s: float = 0.0  # puts off the first step
    slumped: bool = False  # the eyes count as shut until they are seen again


class Closure:
    """A closure lasts while its evidence does: a stray frame does not end it, nor noise on lowered lids sustain it."""

    def __init__(self) -> None:
        self._spell: Spell | None = None  # None while the eyes are open
        self._budget = Budget()
        self._last_openness = 1.0
        self._seen_open = False  # since the eyes were last out of sight or long shut
        self._unsure, self._known = Latch(), False  # whether the eye model has ever been sure of these eyes
        self._vouched_s = 0.0  # what is left of VOUCHED_S
        self._blind_t = -inf

    def next_step_t(self, t: float, alerts: Alerts) -> float:
        """The soonest that an alarm can begin or rise."""
        start, steps = (self._spell.start, self._spell.steps) if self._spell else (t, 0)
        return start + (*_limits(alerts), inf)[steps]

    def judge(self, seen: Observation, found: Findings, policy: Policy) -> None:
        if seen.openness is None or (seen.flow == "after_a_break" and seen.dt):
            self._out_of_view(seen, policy)
        if seen.openness is not None and seen.reading is not None:
            self._in_view(seen, seen.openness, seen.reading, policy)
        elif found.doubts:  # the eyes are out of sight for more than a moment
            self._seen_open, self._vouched_s, self._blind_t = False, 0.0, seen.t

        spell = self._spell
        if spell:
            found.shut = Shut(spell.most_seen_s, spell.excused, spell.steps > 0, spell.in_speech)
        if spell and spell.steps:
            span = {"start": spell.start, "duration_s": spell.last_shut - spell.start, "seen_shut_s": spell.seen_s}
            for step in ALARM_STEPS[: spell.steps]:
                found.hold(Condition(step, {"cause": spell.cause}, span))
        elif not self._seen_open:
            found.doubts.append("eyes_not_seen_open")
        elif self._unsure.on or self._vouched_s <= 0:
            found.doubts.append(UNCLEAR)

    def acknowledge(self) -> None:
        """Eyes that are still shut start a new closure."""
        self._spell, self._seen_open = None, False

    def restore(self, t: float, alarm: SavedAlarm) -> None:
        steps = ALARM_STEPS.index(alarm.step) + 1
        self._spell = Spell(t - alarm.lasted_s, t, steps, alarm.cause, alarm.seen_shut_s, evidence_s=REOPENING_S)
        self._spell.most_seen_s = alarm.seen_shut_s

    def _in_view(self, seen: Observation, openness: float, reading: float, policy: Policy) -> None:
        face = seen.face
        if seen.unsure and face and (face.pitch < LYING_BACK_DEG or (self._known and abs(face.yaw) < TURNED_YAW_DEG)):
            openness -= UNSURE_MARGIN
        self._known = self._known or not seen.unsure
        self._vouched_s = VOUCHED_S if seen.sure else self._vouched_s - seen.dt
        self._last_openness += (openness - self._last_openness) * seen.dt / (seen.dt + LAST_LOOK_S)
        spell = self._spell
        if spell is None:
            if openness >= policy.eyes.closed_threshold:
                self._unsure.update(seen.unsure, seen.dt, UNSURE_S, UNSURE_S)
                self._seen_open = self._seen_open or not seen.unsure
                self._budget.refill(seen.dt)
                return
            spell = self._spell = Spell(seen.t, seen.t, spoke_t=seen.t)

        if seen.spoke_t > spell.spoke_t and not spell.steps and spell.talked_s < policy.alerts.speech_hold_s:
            _hear(spell, seen.spoke_t)
        spell.in_speech |= seen.t - seen.spoke_t < BREATH_S
        weight = _weight(spell, openness, seen.plain, policy.eyes)
        spell.evidence_s = min(spell.evidence_s + weight * seen.dt, _most_evidence_s(spell))
        if spell.slumped:
            spell.slumped, spell.grace_s = False, 0.0
        if weight > 0:
            _add_shut_frame(spell, seen, reading)
            self._escalate(spell, seen.t - spell.start, seen, policy)
        elif spell.evidence_s > ROUNDING_S:
            spell.peeked_s -= weight * seen.dt
        else:
            self._spell, self._seen_open = None, self._seen_open or not seen.unsure
            return
        if spell.seen_s > policy.alerts.microsleep_s and not spell.excused:
            self._seen_open, self._vouched_s = False, 0.0

    def _out_of_view(self, seen: Observation, policy: Policy) -> None:
        if seen.exit and not (self._spell and self._spell.steps):
            self._leave_view(seen, policy)
        spell = self._spell
        if spell is None:
            return
        if spell.steps or spell.slumped:
            spell.last_shut = seen.t
        until = spell.last_shut + max(spell.seen_s, SHORT_GAP_S)
        self._escalate(spell, min(seen.t, until) - spell.start, seen, policy)
        if seen.t > until and not spell.steps:
            self._spell = None

    def _leave_view(self, seen: Observation, policy: Policy) -> None:
        """The eyes have just gone out of view, with no alarm running."""
        closing = self._seen_open and self._last_openness < policy.eyes.closed_threshold + CLOSING_MARGIN
        spell = self._spell
        fell = spell is not None and spell.seen_s >= FALL_SEEN_S and seen.exit != "turned_away"
        glimpsed = spell is not None and 0 < spell.start - self._blind_t < GLIMPSE_S
        if spell and spell.seen_s < AWAY_BLINK_S and (seen.exit == "turned_away" or glimpsed):
            self._spell = None
        elif (fell or (seen.exit == "dropped" and closing)) and policy.alerts.slump_enabled:
            spell = self._spell = spell or Spell(seen.t, seen.t, spoke_t=seen.t)
            spell.slumped, spell.evidence_s = True, max(spell.evidence_s, STRAY_S)
            spell.grace_s = FALL_S if seen.exit == "fell_aside" and spell.seen_s < AWAY_BLINK_S else 0.0

    def _escalate(self, spell: Spell, lasted_s: float, seen: Observation, policy: Policy) -> None:
        alerts = policy.alerts
        if not spell.steps:
            if self._waits(spell, lasted_s, seen, alerts) or not policy.allows(ALARM_STEPS[0]):
                return
            spell.cause = "slump" if spell.slumped else "eyes_shut"
        due = sum(lasted_s + ROUNDING_S >= limit for limit in _limits(alerts))
        if due > spell.steps:
            spell.steps, spell.evidence_s = due, REOPENING_S

    def _waits(self, spell: Spell, lasted_s: float, seen: Observation, alerts: Alerts) -> bool:
        """Whether it is too soon for the first step."""
        innocent = any(lasted_s < excuse(seen, alerts) for excuse in INNOCENT)
        spell.excused = innocent and self._budget.spend(seen.dt, alerts)
        grace_s = max(spell.grace_s, min(spell.ajar_s, AJAR_S))
        if spell.excused or lasted_s + ROUNDING_S < alerts.microsleep_s + spell.peeked_s + grace_s:
            return True
        if seen.flow == "few" and spell.frames < LEAST_FRAMES and not spell.slumped:
            return True
        doubtful = any(lasted_s + ROUNDING_S < excuse(seen, alerts) for excuse in DOUBTFUL)
        return doubtful and self._budget.spend(seen.dt, alerts)


def _limits(alerts: Alerts) -> tuple[float, float, float]:
    """How long a closure lasts before each of ALARM_STEPS."""
    return alerts.microsleep_s, alerts.sleep_s, alerts.unresponsive_s


def _add_shut_frame(spell: Spell, seen: Observation, reading: float) -> None:
    spell.last_shut, spell.seen_s, spell.frames = seen.t, spell.seen_s + seen.dt, spell.frames + 1
    spell.most_seen_s, spell.lowest = max(spell.most_seen_s, spell.seen_s), min(spell.lowest, reading)
    spell.ajar_s = max(spell.ajar_s + (seen.dt if reading > spell.lowest + AJAR else -seen.dt), 0.0)


def _hear(spell: Spell, spoke_t: float) -> None:
    """Speech shows waking as well as open eyes do, so the closure counts from the last syllable."""
    later_s = max(spoke_t - spell.start, 0.0)
    if not spell.syllables or (spell.syllables < SYLLABLES and spoke_t - spell.spoke_t > PAUSE_S):
        later_s = min(later_s, LAST_WORD_S)
    spell.start, spell.talked_s = spell.start + later_s, spell.talked_s + later_s
    spell.seen_s, spell.peeked_s = max(spell.seen_s - later_s, 0.0), 0.0
    spell.syllables, spell.spoke_t = spell.syllables + 1, spoke_t
    spell.grace_s = BREATH_S if spell.syllables >= SYLLABLES else 0.0


def _weight(spell: Spell, openness: float, plain: bool, eyes: Eyes) -> float:
    """What one frame says: from 1 for surely shut to -1 for surely open."""
    above = openness - eyes.closed_threshold - (eyes.reopen_margin if spell.steps else 0.0)
    if spell.steps and above > 0:
        return -min(above / WELL_OPEN, 1.0) * (1.0 if plain else GLIMPSED)
    return max(-1.0, min(-above / CLEAR_MARGIN, RELAPSE if spell.steps else 1.0))


def _most_evidence_s(spell: Spell) -> float:
    """The cap on the evidence, which is how long open eyes take to end the closure."""
    if spell.steps:
        return REOPENING_S
    return STRAY_S if spell.excused else max(STRAY_S, min(PEEK_SHARE * spell.seen_s, PEEK_S))
