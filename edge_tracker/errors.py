"""Faults that a person can mend. Each message is one line that names the cause."""


class EdgeTrackerError(Exception):
    """The command line prints the message and exits with `exit_code`."""

    exit_code = 1


class ConfigError(EdgeTrackerError):
    """Bad settings or usage. Several faults are given a line each."""

    exit_code = 2


class CameraError(EdgeTrackerError):
    """A camera or video file that gives no usable frames."""


class ImageError(EdgeTrackerError, TypeError, ValueError):
    """Something that a program gave `Watcher` as a picture, and is not one."""
