"""Settings for the rules that turn face states into events."""

from edge_tracker.config.section import Section


class Eyes(Section, frozen=True):
    """Reading the lids."""


class Alerts(Section, frozen=True):
    """When to raise each alert."""
