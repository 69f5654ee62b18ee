"""Fixtures for the records' tests."""

from tests.disk import disk

__all__ = ["disk"]
