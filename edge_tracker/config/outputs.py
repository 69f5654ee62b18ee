"""Settings for where events go."""

from edge_tracker.config.section import Section


class Mqtt(Section, frozen=True):
    """The broker."""


class Buzzer(Section, frozen=True):
    """A buzzer and an acknowledge button on GPIO pins."""
