"""The frame loop. Everything that touches the watcher runs in it; other threads leave it jobs."""

import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from threading import Event as Flag
from typing import NamedTuple

from msgspec import structs

from edge_tracker.config.schema import Config
from edge_tracker.errors import CameraError, EdgeTrackerError
from edge_tracker.frame import Frame
from edge_tracker.outputs.mqtt import topics
from edge_tracker.outputs.mqtt.commands import Command
from edge_tracker.records.payloads import Payload
from edge_tracker.rules.events import Event
from edge_tracker.rules.result import Result, Status
from edge_tracker.rules.saved import Saved
from edge_tracker.service.feed import Feed
from edge_tracker.service.follower import Follower
from edge_tracker.service.heartbeat import Heartbeat
from edge_tracker.service.reporter import Reporter, endpoint_of
from edge_tracker.service.seat_memory import SeatMemory
from edge_tracker.service.systemd import Notifier
from edge_tracker.service.timer import Timer
from edge_tracker.service.unfinished import REFRESH_S
from edge_tracker.vehicle.sources import open_source
from edge_tracker.watcher import Watcher

CAMERA_CARE_S = 1.0
STALL_S = 0.5  # of empty reads, after which the last level no longer stands

log = logging.getLogger(__name__)


class Pause(NamedTuple):
    until: float
    by: str


class Daemon:
    """`stop` and `post` may be called from any thread, and from a signal handler; the rest only as a job."""

    def __init__(self, config: Config, clock: Callable[[], float] = time.monotonic) -> None:
        self.frame: Frame | None = None
        self.followers: list[Follower] = []
        self._clock = clock
        self._jobs: deque[Callable[[], object]] = deque()
        self._stopping = False
        self._config_fault: str | None = None
        self._pause: Pause | None = None
        self._waiting_since: float | None = None  # for the next frame
        self._notifier = Notifier()
        self.watcher = Watcher(config)
        self._monitor = self.watcher.monitor
        with ExitStack() as parts:
            self._feed = parts.enter_context(closing(Feed(config.camera)))
            self.vehicle = open_source(config.vehicle)
            parts.callback(lambda: self.vehicle.close())
            on_press = partial(self.post, partial(self.acknowledge, "button"))
            self.reporter = parts.enter_context(
                closing(Reporter(config, self._post_command, on_press, self._hear_vehicle))
            )
            self._seat_memory = SeatMemory(self.watcher.tracker.seat, self.reporter.outbox)
            self._seat_memory.look_through(self._feed.source, config)
            parts.callback(self._seat_memory.store)
            self.close = parts.pop_all().close
        now = clock()
        self.heartbeat = Heartbeat(self._feed, self.watcher, self.reporter, self._notifier, self._faults, now)
        self._camera_care = Timer(now + CAMERA_CARE_S)
        self._refresh = Timer()

    @property
    def config(self) -> Config:
        return self.watcher.config

    def stop(self) -> None:
        self._stopping = True

    def post(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)

    def run(self) -> None:
        """Watch until stopped, or until a file has been played and its alerts delivered."""
        self._take_over()
        log.info("watching %s with %s", self._feed.source.name, self.watcher.tracker.detector_name)
        self._notifier.say("READY=1")
        try:
            self._loop()
        except EOFError:
            self.reporter.keep(Saved())  # whatever is unfinished belonged to the recording
            self.reporter.drain(lambda: self._stopping)
        finally:
            self._notifier.say("STOPPING=1")

    def status(self) -> Status:
        return self._monitor.result.status

    def acknowledge(self, by: str) -> bool:
        """Returns whether there was an alarm to end."""
        running = self.status().alarm is not None
        self._report(self._monitor.acknowledge(by))
        return running

    def pause(self, duration_s: float | None, by: str) -> float:
        """Returns the seconds granted."""
        longest_s = self.config.mqtt.max_pause_s
        duration_s = min(duration_s or longest_s, longest_s)
        log.info("paused for %g s by %s", duration_s, by)
        self._pause = Pause(self._clock() + duration_s, by)
        self._report(self._monitor.pause())
        return duration_s

    def resume(self) -> bool:
        """Returns whether there was a pause to end."""
        pause, self._pause = self._pause, None
        if pause:
            log.info("the pause is over")
            self._report(self._monitor.resume())
        return pause is not None

    def test_alert(self) -> Flag | None:
        """Returns the receipt, if there is a broker."""
        event = Event("test", self._monitor.result.t)
        self._show([event])
        receipt = self.reporter.event(event)
        self.reporter.keep(self._monitor.save())
        return receipt

    def reload(self, load: Callable[[], Config]) -> None:
        """Apply a new config whole, or not at all."""
        self._notifier.say("RELOADING=1")
        try:
            self._reconfigure(load())
        except (EdgeTrackerError, OSError) as error:
            self._config_fault = "reload refused: " + "; ".join(str(error).splitlines())
            log.error("%s; the old config stays in force", self._config_fault)
        else:
            self._config_fault = None
            log.info("config reloaded")
        self._notifier.say("READY=1")

    def _take_over(self) -> None:
        unfinished = self.reporter.unfinished
        result = self._monitor.restore(unfinished.inherited, unfinished.recent)
        self._report(result)
        if step := result.status.alarm:
            log.warning("carrying on the %s alarm that was running before the restart", step)
            self.reporter.buzzer.hear(step)

    def _loop(self) -> None:
        read, see, clock, jobs = self._feed.read, self.watcher.see, self._clock, self._jobs
        said, due = None, 0.0
        while not self._stopping:
            if frame := read(0.0 if self.followers else self._monitor.slack_s):
                self.frame, self._waiting_since = frame, None
                result = see(frame, self.vehicle.read())
                for follower in self.followers:
                    follower.trace.append((frame.t, result.status.openness))
            else:
                result = self._no_frame()
            self._report(result, frame)
            if result.events or jobs or result.status[:2] != said or clock() >= due:
                while jobs:
                    jobs.popleft()()
                said, due = self.status()[:2], self._attend(clock())

    def _no_frame(self) -> Result:
        monitor, feed = self._monitor, self._feed
        if fault := feed.fault:  # time passes, so that a running alarm goes on escalating
            self.frame = None
            return monitor.update(max(monitor.result.t, feed.now()), None, self.vehicle.read(), fault)
        if self._waiting_since is None:
            self._waiting_since = self._clock()
        stalled = self._clock() - self._waiting_since > STALL_S
        return monitor.stall() if stalled else monitor.result._replace(events=[])

    def _report(self, result: Result, frame: Frame | None = None) -> None:
        """Every result comes through here, with its frame if that has just been read."""
        alarm_ids: Sequence[str | None] = ()
        if result.events:
            alarm_ids = self.reporter.events(result.events)
            self._show(result.events)
        self.reporter.recorder.add(result, alarm_ids, frame)
        if result.events and any(event.kind.is_alert for event in result.events):
            self.reporter.keep(self._monitor.save())

    def _show(self, events: list[Event]) -> None:
        for follower in self.followers:
            follower.events.extend(events)

    def _attend(self, now: float) -> float:
        """Do what is not done for every frame, and return when to come back."""
        if self._pause and now >= self._pause.until:
            self.resume()
        if self._camera_care.fires(now, CAMERA_CARE_S):
            self._care_for_camera()
            self._seat_memory.attend(now)
        if self._refresh.fires(now, REFRESH_S) and self.status().level in ("asleep", "drowsy"):
            self.reporter.keep(self._monitor.save())
        due = min(self.heartbeat.beat(now, self._monitor.result), self._camera_care.due)
        return min(due, self._pause.until) if self._pause else due

    def _faults(self) -> dict[str, str]:
        found = {"camera": self._monitor.fault, "vehicle": self.vehicle.fault, "config": self._config_fault}
        return {part: fault for part, fault in found.items() if fault} | self.reporter.faults()

    def _care_for_camera(self) -> None:
        source = self._feed.source
        if source.stuck:
            raise CameraError(f"{source.name} has hung, and only a restart can free it")
        self.watcher.tracker.camera_field_of_view_deg = source.field_of_view_deg
        if face := self._monitor.result.face:
            source.steer_exposure(face.x, face.y, face.size)

    def _hear_vehicle(self, payload: bytes) -> None:
        self.vehicle.receive(payload)

    def _post_command(self, command: Command) -> None:
        self.post(partial(self._obey, command))

    def _obey(self, command: Command) -> None:
        log.info("command: %s", command.command)
        response: Payload = {"id": command.id, "command": command.command, "ok": True}
        if command.command == "pause":
            response["duration_s"] = self.pause(command.duration_s, "mqtt")
        elif command.command == "resume":
            self.resume()
        elif command.command == "acknowledge":
            response["acknowledged"] = self.acknowledge("mqtt")
        else:
            self._report(self._monitor.recalibrate())
        self.reporter.send(topics.RESPONSE, response)

    def _reconfigure(self, config: Config) -> None:
        if config.state_dir != self.config.state_dir:
            log.warning("state_dir changes only on a restart")
            config = structs.replace(config, state_dir=self.config.state_dir)
        endpoint = endpoint_of(config)
        before = self.config
        self.watcher.reconfigure(config)
        try:
            self._feed.reconfigure(config.camera, self._monitor.result.t)
        except (EdgeTrackerError, OSError):
            self.watcher.reconfigure(before)
            raise
        self._seat_memory.look_through(self._feed.source, config)
        reopen = config.vehicle != before.vehicle
        if reopen:
            self.vehicle.close()  # first, because the buzzer may be taking its pin
        self.reporter.reconfigure(config, endpoint, self.status().alarm)
        if reopen:
            self.vehicle = open_source(config.vehicle)
        if self._pause and self._pause.by == "mqtt" and not config.mqtt.commands:
            self.resume()  # whoever asked for it could not end it any more
