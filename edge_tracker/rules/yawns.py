"""Yawns: a mouth that opens wider than speech opens it, stays so for a moment, and closes again."""

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event
from edge_tracker.rules.findings import Findings
from edge_tracker.rules.observation import Observation, YawnPhase
from edge_tracker.rules.policy import Policy
from edge_tracker.tracking.face_state import FaceState

# Shares of `alerts.yawn_opening`.
PARTED = 0.6  # the span runs while the mouth is wider than this
BEYOND_SPEECH = 0.8
UNLIKE, LIKE = 0.7, 2.8  # the gap counts for less in a face that laughs or sings, and for more in one that yawns
EBBED, RISEN = 0.33, 0.6  # shares of a yawn's widest: a mouth that goes under one and over the other yawns again
MOUTH_VISIBLE = 0.5
LEAST_LIKENESS = 0.25  # on average; a shout looks like a yawn only in passing
CHATTER = 1.6  # syllables a second, which no yawn has, whatever it looks like
# So soon after speech, a wide mouth must often look like a yawn's, and all but stop talking.
SPOKE_S, SURE_LIKENESS, TALKING_ON = 2.0, 0.4, 0.6
CLOSED_S = 0.3  # of a closed mouth ends the span
LONGEST_HIDDEN_S = 5.5
LIKENESS_S = 1.0  # for which the look of a yawn fades
HAND_S = 1.2  # a hand before the mouth makes it seem shut, for this long before and after it is known as a hand
LONGEST_S = 12.0
AFTERMATH_S = 1.0  # the eyes often open after the mouth has closed
MOVED_SHARE, LEAST_MOVE = 0.12, 0.035  # of the gap, and in eye distances
WIDENING_S, NARROWING_S = 0.45, 1.5  # for which such a move counts; a sleeper's jaw also falls, but does not rise
HANGING_S = 3.0  # a mouth that has kept still for this long just hangs open


class Gape:
    """A mouth that goes behind a hand while it is opening wide is taken to stay wide, for a while."""

    def __init__(self) -> None:
        self._start: float | None = None
        self._wide_s = self._likeness = 0.0
        self._likeness_s = self._alike_s = 0.0  # sums over the span: of that, which a hand holds, and of what is seen
        self._syllables, self._was_talking = 0, False  # in the span, and just before it
        self._spoke_t = float("-inf")  # at the last look
        self._opening = 0.0  # when last seen, as a share of a yawn's
        self._widest, self._ebbed = 0.0, False  # in the span, since it was last hidden
        self._told = False  # the last span was a yawn, and one that begins at a hand is only the rest of it
        self._hidden_t = float("-inf")  # when the mouth was last taken to be open behind one
        self._gap = 0.0  # after its last move
        self._seen_t = self._parted_t = 0.0
        self._under_way_until = self._moving_until = self._gaped_t = self._widened_t = float("-inf")

    def phase(self, t: float) -> YawnPhase | None:
        """None unless a yawn may be under way."""
        if t >= self._under_way_until or t >= self._moving_until + HANGING_S:
            return None
        return "moving" if t < self._moving_until else "at_its_widest"

    def update(
        self, t: float, dt: float, face: FaceState | None, spoke_t: float, alerts: Alerts
    ) -> tuple[float, float] | None:
        """Take one look. Gives the start and duration of a yawn that has just ended."""
        if face is not None and face.mouth_visible > MOUTH_VISIBLE:
            self._likeness = max(face.yawning, self._likeness - dt / LIKENESS_S)
            self._opening, self._seen_t = face.mouth_open * (UNLIKE + LIKE * self._likeness) / alerts.yawn_opening, t
            if self._opening >= BEYOND_SPEECH:
                self._gaped_t = t
            self._note_move(t, face.mouth_open)
            wide, self._widest = self._opening >= 1, max(self._widest, self._opening)
            self._ebbed |= self._opening < EBBED * self._widest and self._wide_s >= alerts.yawn_s
        else:
            self._widest, self._ebbed = 0.0, False
            gaping = self._seen_t - self._gaped_t < HAND_S
            self._opening = max(self._opening, BEYOND_SPEECH * gaping) if t - self._seen_t < LONGEST_HIDDEN_S else 0.0
            wide = face is not None and self._opening >= BEYOND_SPEECH
            if self._opening >= PARTED:
                self._hidden_t = t
            if wide:  # a hand before the mouth is a waking movement
                self._moving_until = t + NARROWING_S

        closed = self._opening < PARTED and t - self._parted_t >= CLOSED_S
        again = self._ebbed and self._opening > RISEN * self._widest
        yawned = self._end(self._start, alerts) if self._start is not None and (closed or again) else None
        if self._opening >= PARTED:
            if self._start is None:
                self._start, self._syllables, self._widest, self._ebbed = t - dt, 0, self._opening, False
                self._wide_s = self._likeness_s = self._alike_s = 0.0
                self._told &= t - self._hidden_t < HAND_S
                self._was_talking = self._spoke_t > self._start - SPOKE_S
            self._parted_t = t
            self._syllables += spoke_t > max(self._spoke_t, self._start)
            self._likeness_s += dt * self._likeness
            self._alike_s += dt * face.yawning if face else 0.0
            self._wide_s += dt * wide
            if (self._opening >= BEYOND_SPEECH or self._wide_s >= alerts.yawn_s) and t - self._start < LONGEST_S:
                self._under_way_until = t + AFTERMATH_S
        self._spoke_t = spoke_t
        return yawned

    def _end(self, start: float, alerts: Alerts) -> tuple[float, float] | None:
        self._start, lasted_s = None, self._parted_t - start
        least_alike, most_syllables = (SURE_LIKENESS, TALKING_ON) if self._was_talking else (0.0, CHATTER)
        voiced = self._alike_s < least_alike * lasted_s or self._syllables >= most_syllables * lasted_s
        like_one = self._likeness_s >= LEAST_LIKENESS * lasted_s and not voiced
        if self._told or not (like_one and self._wide_s >= alerts.yawn_s and lasted_s < LONGEST_S):
            return None
        self._told = True
        return start, lasted_s

    def _note_move(self, t: float, gap: float) -> None:
        if abs(gap - self._gap) > max(MOVED_SHARE * self._gap, LEAST_MOVE):
            settling = t - self._widened_t < WIDENING_S  # the reading overshoots a jaw that falls
            self._moving_until = t + (WIDENING_S if gap > self._gap or settling else NARROWING_S)
            self._widened_t = t if gap > self._gap else self._widened_t
            self._gap = gap


def report_yawns(seen: Observation, found: Findings, policy: Policy) -> None:
    if seen.mouth.yawned:
        found.moments.append(Event("yawn", seen.t, *seen.mouth.yawned))
