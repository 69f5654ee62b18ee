"""When to repeat something."""


class Timer:
    """Fires every interval, and at once when what it watches has changed."""

    def __init__(self, due: float = 0.0) -> None:
        self.due = due
        self._watched: object = None

    def fires(self, now: float, interval_s: float, watched: object = None) -> bool:
        if now < self.due and watched == self._watched:
            return False
        # Counting from the last due time keeps the rate, although the loop looks only once a frame.
        on_time = self.due <= now < self.due + interval_s
        self.due, self._watched = (self.due if on_time else now) + interval_s, watched
        return True
