"""A headless blink and drowsiness monitor. The build imports this file, so it imports nothing."""

__version__ = "0.1.0"
