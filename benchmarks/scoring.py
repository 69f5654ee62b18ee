"""Judges one clip's events against its labels. docs/accuracy.md gives the labels' format and the rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from edge_tracker.config.rules import Alerts
from edge_tracker.rules.events import Event
from edge_tracker.rules.kinds import ALARM_STEPS

Span = Sequence[float]
Labels = dict[str, Any]

DUE_S = {step: getattr(Alerts(), f"{step}_s") for step in ALARM_STEPS}
EARLY_S, LATE_S, ENDS_WITHIN_S = 0.4, 0.5, 1.0
BLURRED_S, TOUCHING_S, CLIP_EDGE_S = 0.3, 0.05, 0.25
HIDDEN_WITHIN_S, MOSTLY = 10.0, 0.9
STRICT_OVERLAP = 0.2
STILL_GROUPS = ("zju", "stretched")
HARD_GROUPS = ("dashcam", "wild", "nap")  # scored apart, so that they hide no fault in the others
HARD_CAB_CLIPS = ("wanxin_8676", "wanxin_8686")


class Timeline:
    """One clip's events."""

    def __init__(self, events: list[Event]) -> None:
        self._events = events

    def moments(self, kind: str, start: float = 0.0, end: float = float("inf")) -> list[float]:
        return [event.t for event in self._events if event.event_type == kind and start <= event.t <= end]

    def spans(self, kind: str) -> list[Span]:
        return [(e.start, e.start + e.duration_s) for e in self._events if e.event_type == kind]

    def watched_s(self, start: float, end: float) -> float:
        """Seconds with a face found and its eyes not hidden."""
        obstacles, total = {"face"}, 0.0
        for event, until in zip(self._events, [*(later.t for later in self._events[1:]), end], strict=False):
            part = event.event_type.partition("_")[0]
            if event.event_type in ("face_lost", "eyes_hidden"):
                obstacles.add(part)
            elif event.event_type in ("face_found", "eyes_visible"):
                obstacles.discard(part)
            if not obstacles:
                total += max(min(until, end) - max(event.t, start), 0)
        return total


def _shared(a: Span, b: Span) -> float:
    """Intersection over union."""
    edges = sorted([*a, *b])
    return (edges[2] - edges[1]) / (edges[3] - edges[0]) if a[0] < b[1] and b[0] < a[1] else 0.0


def _paired(found: list[Span], truth: list[Span], excused: list[Span], least: float = 0.0) -> Counter:
    unclaimed, extra = list(truth), []
    for span in found:
        rivals = sorted((other for other in unclaimed if _shared(span, other) > least), key=lambda o: -_shared(span, o))
        if rivals:
            unclaimed.remove(rivals[0])
        else:
            extra.append(span)
    false, missed = (sum(not any(_shared(a, b) for b in excused) for a in spans) for spans in (extra, unclaimed))
    return Counter(right=len(truth) - len(unclaimed), false=false, missed=missed)


def _closure_handled(timeline: Timeline, shut: Span, labels: Labels) -> bool:
    start, end = shut
    first, last = start, end
    for a, b in labels.get("unsure", []):
        first = min(first, a) if a < start <= b + TOUCHING_S else first
        last = max(last, b) if a - TOUCHING_S <= end < b else last
    if timeline.moments("eyes_opened", start + BLURRED_S, end - BLURRED_S):
        return False
    since = max([first, *timeline.moments("eyes_opened", end=start + BLURRED_S)])
    for step, due_s in DUE_S.items():
        raised, deadline = timeline.moments(step, since, end), start + due_s + LATE_S
        on_time = [t for t in raised if first + due_s - EARLY_S <= t <= deadline]
        if raised != on_time or len(raised) > 1 or (deadline <= end and not raised):
            return False
    last += ENDS_WITHIN_S
    return labels["seconds"] <= last or bool(timeline.moments("eyes_opened", end - BLURRED_S, last))


def _false_alarms(timeline: Timeline, labels: Labels) -> int:
    allowed = labels.get("shut", []) + labels.get("unsure", []) + labels.get("lowered", [])
    strays = (
        [t for t in timeline.moments(step) if not any(a <= t <= b + LATE_S for a, b in allowed)] for step in DUE_S
    )
    banned = {"camera_lost": True, "drowsy": not allowed, "distracted": labels["group"] in STILL_GROUPS}
    return max(map(len, strays)) + sum(len(timeline.moments(kind)) for kind in banned if banned[kind])


def _verdict(right: bool) -> Counter:
    return Counter(right=int(right), missed=int(not right))


def tallies(events: list[Event], labels: Labels) -> Iterator[tuple[str, Counter]]:
    """What this clip adds to each figure."""
    timeline, group, seconds = Timeline(events), labels["group"], labels["seconds"]
    if labels["name"] in HARD_CAB_CLIPS:
        group = "hard_cab"
    apart = f"_{group}" if group in (*HARD_GROUPS, "hard_cab") else ""
    ending = (seconds - CLIP_EDGE_S, seconds + 1)
    if "blinks" in labels:
        excused = [(0, CLIP_EDGE_S), ending, *labels.get("maybe_blinks", []), *labels.get("unsure", [])]
        yield f"blink_{group}", _paired(timeline.spans("blink"), labels["blinks"], excused)
        if labels["labelled_by"] == "data set":
            yield f"blink_{group}_iou", _paired(timeline.spans("blink"), labels["blinks"], excused, STRICT_OVERLAP)
    if "yawns" in labels:
        yield f"yawn{apart}", _paired(timeline.spans("yawn"), labels["yawns"], [ending])
    for yawn in labels.get("yawns", []):
        yield f"quiet_in_yawns{apart}", _verdict(not timeline.moments("microsleep", *yawn))
    for start, end in labels.get("lowered", []):
        yield "quiet_looking_down", _verdict(not timeline.moments("microsleep", start, end + LATE_S))
    for shut in labels.get("shut", []):
        name = "closure_stretched" if group == "stretched" else f"closure_real{apart}"
        yield name, _verdict(_closure_handled(timeline, shut, labels))
    for start, end in labels.get("no_face", []):
        yield (
            "no_face",
            _verdict(not timeline.watched_s(start + 1, end) and not timeline.moments("face_found", start, end)),
        )
    yield f"false_alarms{apart}", Counter(false=_false_alarms(timeline, labels))
    if labels.get("eyes_hidden"):
        stayed = timeline.watched_s(HIDDEN_WITHIN_S, seconds) <= (1 - MOSTLY) * (seconds - HIDDEN_WITHIN_S)
        yield "sunglasses", _verdict(stayed and bool(timeline.moments("eyes_hidden", end=HIDDEN_WITHIN_S)))
    elif not labels.get("leaves_view"):
        watched_s = timeline.watched_s(0, seconds)
        yield f"watched{apart}", Counter(right=watched_s, missed=seconds - watched_s)


def figure(name: str, tally: Counter) -> float:
    """A count for false alarms, F1 for blinks and yawns, and otherwise the share that was right."""
    if name.startswith("false_alarms"):
        return tally["false"]
    faults = (tally["false"] + tally["missed"]) / (2 if name.startswith(("blink", "yawn")) else 1)
    return tally["right"] / (tally["right"] + faults) if faults else 1.0
