"""What a `watch` has yet to be told."""

from collections import deque

from edge_tracker.rules.events import Event

MOST_BUFFERED = 1000  # for a follower that has stopped reading


class Follower:
    """Used by the frame loop alone."""

    def __init__(self) -> None:
        self.trace: deque[tuple[float, float | None]] = deque(maxlen=MOST_BUFFERED)
        self.events: deque[Event] = deque(maxlen=MOST_BUFFERED)

    def news(self) -> dict[str, object]:
        news: dict[str, object] = {"trace": list(self.trace), "events": [event.payload() for event in self.events]}
        self.trace.clear()
        self.events.clear()
        return news
