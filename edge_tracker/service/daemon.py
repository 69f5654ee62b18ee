"""The frame loop. Everything that touches the pipeline runs in it; other threads leave it jobs."""

import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from threading import Event as Flag

from msgspec import structs

from edge_tracker.config.schema import Config
from edge_tracker.errors import CameraError, EdgeTrackerError
from edge_tracker.frame import Frame
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.commands import Command
from edge_tracker.records.payloads import Payload
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Status
from edge_tracker.service.feed import Feed
from edge_tracker.service.follower import Follower
from edge_tracker.service.heartbeat import Heartbeat
from edge_tracker.service.pause import Pause
from edge_tracker.service.pipeline import Pipeline
from edge_tracker.service.reporter import Reporter, endpoint_of
from edge_tracker.service.systemd import Notifier
from edge_tracker.service.timer import Timer

CAMERA_CARE_S = 1.0

log = logging.getLogger(__name__)


class Daemon:
    """`stop` and `post` may be called from any thread, and from a signal handler; the rest only as a job."""

    def __init__(self, config: Config, clock: Callable[[], float] = time.monotonic) -> None:
        self.config = config
        self.frame: Frame | None = None
        self.followers: list[Follower] = []
        self._clock = clock
        self._jobs: deque[Callable[[], object]] = deque()
        self._stopping = False
        self._t = 0.0
        self._pause: Pause | None = None
        self._notifier = Notifier()
        self.pipeline = Pipeline(config)
        with ExitStack() as parts:
            self._feed = parts.enter_context(closing(Feed(config.camera)))
            on_press = partial(self.post, self.acknowledge)
            self.reporter = parts.enter_context(closing(Reporter(config, self._post_command, on_press)))
            self.close = parts.pop_all().close
        now = clock()
        self.heartbeat = Heartbeat(self._feed, self.pipeline, self.reporter, self._notifier, now)
        self._camera_care = Timer(now + CAMERA_CARE_S)

    def stop(self) -> None:
        self._stopping = True

    def post(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)

    def run(self) -> None:
        """Watch until stopped, or until a file has been played and its alerts delivered."""
        if alarm := self.reporter.alarm.running:
            log.warning("carrying on the %s alarm that was running before the restart", alarm.step)
            self.pipeline.monitor.resume_alarm(self._t, alarm.step, alarm.shut_until_now_s())
        log.info("watching %s with %s", self._feed.source.name, self.pipeline.tracker.detector_name)
        self._notifier.say("READY=1")
        try:
            self._loop()
        except EOFError:
            self.reporter.alarm.forget()  # it belonged to the recording
            self.reporter.drain(lambda: self._stopping)
        finally:
            self._notifier.say("STOPPING=1")

    def status(self) -> Status:
        status = self.pipeline.monitor.status()
        return status._replace(level="unknown", reasons=("paused",), alarm=None) if self._pause else status

    def acknowledge(self) -> bool:
        """Returns whether there was an alarm to end."""
        events = self.pipeline.monitor.acknowledge(self._t)
        self._report(events)
        return bool(events)

    def test_alert(self) -> Flag | None:
        """Returns the receipt, if there is a broker."""
        event = Event("test", self._t)
        self._show([event])
        return self.reporter.event(event)

    def reload(self, load: Callable[[], Config]) -> None:
        """Apply a new config whole, or not at all."""
        self._notifier.say("RELOADING=1")
        try:
            self._reconfigure(load())
        except (EdgeTrackerError, OSError) as error:
            self.heartbeat.config_fault = "reload refused: " + "; ".join(str(error).splitlines())
            log.error("%s; the old config stays in force", self.heartbeat.config_fault)
        else:
            self.heartbeat.config_fault = None
            log.info("config reloaded")
        self._notifier.say("READY=1")

    def _loop(self) -> None:
        read, process, monitor = self._feed.read, self.pipeline.process, self.pipeline.monitor
        clock, jobs, followers = self._clock, self._jobs, self.followers
        level, due = None, 0.0
        while not self._stopping:
            frame = read()
            if frame is None:
                events = self._no_frame()
            else:
                events = process(frame)
                self.frame, self._t = frame, frame.t
            if events:
                self._report(events)
            if followers and frame:
                for follower in followers:
                    follower.trace.append((frame.t, monitor.openness))
            if events or jobs or monitor.level != level or clock() >= due:
                while jobs:
                    jobs.popleft()()
                level, due = monitor.level, self._attend(clock())

    def _no_frame(self) -> list[Event]:
        fault = self._feed.fault
        if fault is None:
            return []
        self.frame, self._t = None, max(self._t, self._feed.now())
        return self.pipeline.blind(self._t, fault)

    def _report(self, events: list[Event]) -> None:
        if pause := self._pause:
            events = [event for event in events if pause.passes(event)]
        for event in events:
            self.reporter.event(event)
        self._show(events)

    def _show(self, events: list[Event]) -> None:
        for follower in self.followers:
            follower.events.extend(events)

    def _attend(self, now: float) -> float:
        """Do what is not done for every frame, and return when to come back."""
        if self._pause and now >= self._pause.until:
            self._resume()
        if self._camera_care.fires(now, CAMERA_CARE_S):
            self._care_for_camera()
        due = min(self.heartbeat.beat(now, self._t, self.status(), self.config.mqtt), self._camera_care.due)
        return min(due, self._pause.until) if self._pause else due

    def _care_for_camera(self) -> None:
        source, unended = self._feed.source, self.reporter.inherited_camera_fault
        if source.stuck:
            raise CameraError(f"{source.name} has hung, and only a restart can free it")
        if face := self.pipeline.face:
            source.steer_exposure(face.x, face.y, face.size)
        if unended and self.frame:
            self._report([Event("camera_restored", self._t, reason=unended)])

    def _post_command(self, command: Command) -> None:
        self.post(partial(self._obey, command))

    def _obey(self, command: Command) -> None:
        log.info("command: %s", command.command)
        response: Payload = {"id": command.id, "command": command.command, "ok": True}
        if command.command == "pause":
            longest_s = self.config.mqtt.max_pause_s
            response["duration_s"] = duration_s = min(command.duration_s or longest_s, longest_s)
            self.acknowledge()
            self._pause = self._pause or Pause()
            self._pause.until = self._clock() + duration_s
        elif command.command == "resume":
            self._resume()
        elif command.command == "acknowledge":
            response["acknowledged"] = self.acknowledge()
        else:
            self.pipeline.monitor.recalibrate()
        self.reporter.send(topics.RESPONSE, response)

    def _resume(self) -> None:
        pause, self._pause = self._pause, None
        if pause:
            self._report(pause.release(self._t))

    def _reconfigure(self, config: Config) -> None:
        if config.state_dir != self.config.state_dir:
            log.warning("state_dir changes only on a restart")
            config = structs.replace(config, state_dir=self.config.state_dir)
        endpoint = endpoint_of(config)
        self.pipeline.reconfigure(config)
        try:
            self._feed.reconfigure(config.camera, self._t)
        except (EdgeTrackerError, OSError):
            self.pipeline.reconfigure(self.config)
            raise
        self.reporter.reconfigure(config, endpoint)
        self.config = config
        if not config.mqtt.commands:
            self._resume()  # nobody could end it any more
