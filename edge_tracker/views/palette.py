"""The colours and wording that every drawing shares."""

from edge_tracker.rules.events import Event
from edge_tracker.rules.kinds import KINDS
from edge_tracker.tracking.face_state import FaceState

RED, AMBER, GREEN, BLUE, GREY = "#e5484d", "#f0a020", "#30a46c", "#3e8fe0", "#8b8d98"
LEVEL_COLOURS = {"awake": GREEN, "drowsy": AMBER, "asleep": RED, "unknown": GREY}
TONE_COLOURS = {"alarm": RED, "warning": AMBER, "all_clear": GREEN, "routine": BLUE}
FULL_SCALE = 1.25  # the openness at the top of a gauge


def event_colour(event_type: str) -> str:
    """Red for an alarm, amber for another alert, green for the end of either, blue for routine."""
    return TONE_COLOURS[KINDS[event_type].tone]


def event_text(event: Event) -> str:
    """Such as `blink 0.20 s` or `drowsy: perclos, yawns`."""
    duration = "" if event.duration_s is None else f" {event.duration_s:.2f} s"
    reasons = event.reason or ", ".join(event.reasons or ())
    return event.event_type + duration + (f": {reasons}" if reasons else "")


def pose_text(face: FaceState) -> str:
    """The head's angles, in whole degrees."""
    return f"yaw {round(face.yaw):+d}  pitch {round(face.pitch):+d}  roll {round(face.roll):+d}"


def gaze_text(face: FaceState) -> str:
    if face.gaze_yaw is None or face.gaze_pitch is None:
        return "no iris seen"
    return f"yaw {round(face.gaze_yaw):+d}  pitch {round(face.gaze_pitch):+d}"


def figure(value: float | None, form: str) -> str:
    """A reading, or a dash while there is none."""
    return "-" if value is None else format(value, form)
