"""Holding back the alerts about the person, for a limited time."""

from edge_tracker.outputs.conditions import CONDITIONS
from edge_tracker.rules.events import Event
from edge_tracker.rules.kinds import ALARM_ENDS, ALARM_STEPS

ALARM = "alarm"
_ABOUT_THE_PERSON = {opener: closer for opener, closer in CONDITIONS.items() if opener != "camera_lost"}
_OPENS = {opener: opener for opener in _ABOUT_THE_PERSON} | dict.fromkeys(ALARM_STEPS, ALARM)
_CLOSES = {closer: opener for opener, closer in _ABOUT_THE_PERSON.items()} | dict.fromkeys(ALARM_ENDS, ALARM)


class Pause:
    """The watching goes on underneath, so whatever is still wrong when the pause ends is raised at once."""

    def __init__(self) -> None:
        self.until = 0.0
        self._held: dict[str, Event] = {}

    def passes(self, event: Event) -> bool:
        """Whether to report it now. The end of something that was reported before the pause is."""
        if event.event_type in _OPENS:
            self._held[_OPENS[event.event_type]] = event
            return False
        return self._held.pop(_CLOSES.get(event.event_type, ""), None) is None

    def release(self, t: float) -> list[Event]:
        return [event._replace(t=t) for event in self._held.values()]
