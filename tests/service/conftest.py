"""Fixtures for the daemon's tests."""

from contextlib import ExitStack

import pytest

from edge_tracker import watcher
from edge_tracker.config.loading import load_config
from edge_tracker.service import feed
from edge_tracker.service.daemon import Daemon
from tests.broker import Broker
from tests.service import scripted


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


@pytest.fixture
def heard(broker):
    return broker.listen()


@pytest.fixture
def camera(monkeypatch):
    """Puts the scripted camera and tracker in every daemon of this test."""
    camera = scripted.Camera()
    monkeypatch.setattr(feed, "open_live", lambda _: camera)
    monkeypatch.setattr(watcher, "FaceTracker", scripted.Tracker)
    return camera


@pytest.fixture
def start(camera, broker):
    """Starts a daemon in a thread, as `cab-7` on the test's broker. `start.stop()` ends it early."""
    with ExitStack() as running:

        def start(*settings):
            config = load_config(None, ["device_id=cab-7", *broker.settings, *settings])
            return running.enter_context(scripted.serving(Daemon(config)))

        start.stop = running.close
        yield start
        camera.running.set()


@pytest.fixture
def spawn():
    """Starts `run` in a process of its own, on the scripted camera."""
    with ExitStack() as running:
        yield lambda *args, **options: running.enter_context(scripted.spawned(*args, **options))
