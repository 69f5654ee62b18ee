"""A scripted shift through the daemon, on a fast clock. benchmarks/shift.py runs it at full length.

The faces, the vehicle and the clocks are scripted; all that follows them is the product's own, with a real broker and
disk. Run as a module, this is the daemon's process: it waits at each mishap until it is told to go on.
"""

import json
import math
import subprocess
import sys
import time
from bisect import bisect
from collections import Counter
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from paho.mqtt.client import Client

from edge_tracker import watcher
from edge_tracker.config.loading import load_config
from edge_tracker.frame import Frame
from edge_tracker.records import clock, outbox
from edge_tracker.rules.kinds import ALARM_STEPS, KINDS
from edge_tracker.rules.vehicle import Vehicle
from edge_tracker.service import daemon, feed
from edge_tracker.simulator import background, noisy
from tests.broker import Broker, until
from tests.service import scripted

MINUTE = 60
CATCH_UP_S = 4  # under the interval between states
POSITION = {"lat": 51.98765, "lon": 4.12345}
BLINK_EVERY_S, BLINK_S = 4.0, 0.2
AWAKE, ASLEEP, _ = scripted.FACES
YAWNING = AWAKE._replace(mouth_open=0.7, yawning=1.0, jaw_drop=0.9)
SUNGLASSES = AWAKE._replace(left_visible=0.05, right_visible=0.05)


class Scene(NamedTuple):
    seconds: float
    what: str  # drive, doze, yawn, sunglasses; at a standstill: wait, nap, away
    speed_kmh: float = 0.0
    person: int = 1
    mishap: str | None = None  # at its start


def script(hours):
    """Ten hours of two drivers. A shorter one shrinks the long scenes alone."""

    def first(minutes, what, speed_kmh=0.0, **more):
        return Scene(minutes * MINUTE, what, speed_kmh, **more)

    def second(*scene, **more):
        return first(*scene, person=2, **more)

    yawns = [Scene(4, "yawn", 84), Scene(40, "drive", 84)] * 3
    scenes = [
        *(first(10, "wait"), first(25, "drive", 45), first(70, "drive", 86), Scene(2, "doze", 86)),
        *(
            first(20, "drive", 70),
            first(13, "away"),
            first(2, "wait"),
            first(30, "drive", 84),
            first(12, "sunglasses", 84),
        ),
        *(first(40, "drive", 88), *yawns, first(8, "drive", 84), Scene(4, "doze", 84), first(14, "drive", 60)),
        *(first(40, "nap"), first(10, "away")),
        *(second(5, "wait"), second(20, "drive", 38), second(35, "drive", 85, mishap="broker down")),
        *(Scene(4, "doze", 85, 2), Scene(4, "doze", 85, 2, "kill"), second(30, "drive", 80)),
        *(second(35, "drive", 88, mishap="broker up"), second(20, "wait"), second(49.5, "drive", 82)),
        *(second(45, "drive", 87, mishap="kill"), Scene(2.5, "doze", 87, 2), second(38, "drive", 75)),
        *(second(20, "drive", 30), second(5, "wait")),
    ]
    long_s = sum(scene.seconds for scene in scenes if scene.seconds >= MINUTE)
    shrink = (hours * 3600 - sum(scene.seconds for scene in scenes if scene.seconds < MINUTE)) / long_s
    return [s._replace(seconds=4 * round(s.seconds * shrink / 4)) if s.seconds >= MINUTE else s for s in scenes]


def face_in(scene, second):
    if scene.what == "away":
        return None
    face = {"doze": ASLEEP, "nap": ASLEEP, "yawn": YAWNING, "sunglasses": SUNGLASSES}.get(scene.what, AWAKE)
    if face is AWAKE and 2 <= second % BLINK_EVERY_S < 2 + BLINK_S:
        face = ASLEEP
    nodding = 14 * min(second / 3, 1) if scene.what == "doze" else 0
    return face._replace(person=scene.person, yaw=5 * math.sin(second / 2), pitch=2 * math.sin(second) + nodding)


class Cab(scripted.Camera):
    """The camera, the tracker and the vehicle in one, from a scene on."""

    detector_name = "yunet"

    def __init__(self, scenes, first, fps):
        super().__init__()
        self.scenes, self.number, self.fps, self.frames = scenes, first, fps, 0
        self.starts = [0, *accumulate(scene.seconds for scene in scenes)]
        self.offset_s = self.starts[first]
        self.face = None
        self.pictures = [noisy(background(), np.random.default_rng(seed)) for seed in range(7)]
        self.traffic = Counter()

    def read(self, timeout):
        self.t, self.frames = self.frames / self.fps, self.frames + 1
        if self.frames % (CATCH_UP_S * self.fps) == 0:
            self.catch_up()
        number = bisect(self.starts, self.offset_s + self.t) - 1
        if number == len(self.scenes):
            raise EOFError
        if number != self.number and self.scenes[number].mishap:
            self.tell(number)
            input()
        self.number = number
        self.face = face_in(self.scenes[number], self.offset_s + self.t - self.starts[number])
        return Frame(self.pictures[self.frames % len(self.pictures)], self.t)

    def catch_up(self):
        """Give the other threads the turn that real seconds would, so that no message or write is merged away."""
        publisher, desk = self.reporter.publisher, self.reporter.publisher._desk
        while desk.outbox._changed.is_set() or (
            (session := publisher._session) and (desk.messages or desk.state is not session._state_sent)
        ):
            time.sleep(0.0002)

    def tell(self, number):
        time.sleep(0.5)  # what was raised before the mishap is not what this measures
        io = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
        print(json.dumps([number, {**self.traffic, "written": int(io["write_bytes"])}]), flush=True)


def run_daemon(hours, fps, first, epoch, settings):
    cab = Cab(script(hours), first, fps)

    class Tracker(scripted.Tracker):
        def track(self, _):
            return cab.face

    class Speedometer:
        fault = None

        def read(self):
            return Vehicle(cab.scenes[cab.number].speed_kmh, False, POSITION)

        def close(self):
            pass

    def counting(name, method, size):
        def counted(*arguments):
            cab.traffic[name] += size(result := method(*arguments))
            return result

        return counted

    Client._sock_send = counting("sent", Client._sock_send, int)
    Client._sock_recv = counting("received", Client._sock_recv, len)
    watcher.FaceTracker, feed.open_live, daemon.open_source = Tracker, lambda _: cab, lambda _: Speedometer()
    time.time, clock.kernel_error_us = lambda: epoch + cab.offset_s + cab.t, lambda: 0
    outbox.GATHER_S = 0.0  # half a real second would gather minutes of the shift into one write
    running = daemon.Daemon(load_config(None, settings), clock=cab.now)
    cab.reporter = running.reporter
    running.run()
    running.close()
    cab.tell(None)


def drive_shift(folder, hours, fps, epoch, settings=()):
    """Returns all that a subscriber heard, and the bytes that the daemon sent, received and wrote."""
    scenes, number, totals = script(hours), 0, Counter()
    with Broker(folder) as broker:
        heard = broker.listen()
        settings = ["device_id=cab-7", *broker.settings, f"state_dir={folder}/state", *settings]
        while number is not None:
            command = [sys.executable, "-m", "tests.service.shift", json.dumps([hours, fps, number, epoch, settings])]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as process:
                try:
                    number, counts = _follow(process, scenes, broker)
                finally:
                    process.kill()
            totals.update(counts)
        heard.sync()
    return heard, totals


def _follow(process, scenes, broker):
    """Bring about the script's mishaps, until it is time to kill the daemon or the shift is over."""
    while True:
        number, counts = json.loads(process.stdout.readline())
        mishap = None if number is None else scenes[number].mishap
        if mishap == "broker down":
            broker.stop()
        elif mishap == "broker up":
            logins = broker.log().count("as cab-7")
            broker.start()
            until(lambda: broker.log().count("as cab-7") > logins)  # noqa: B023 - called at once
        else:
            return number, counts
        print(file=process.stdin, flush=True)


def once(messages):
    return list({message["id"]: message for message in messages}.values())


def compare(heard, hours):
    """Each figure of the script, and what the summaries add up to."""
    scenes, summaries = script(hours), once(heard.on("summary"))
    events = sum((Counter(summary["events"]) for summary in summaries), Counter())

    def scripted_s(*whats):
        return sum(scene.seconds for scene in scenes if scene.what in whats)

    def summed(*fields):
        return sum(summary[field] or 0 for summary in summaries for field in fields)

    closures = [after for before, after in pairwise(scenes) if after.what == "doze" != before.what]
    return {
        "duration_s": (sum(scene.seconds for scene in scenes), summed("duration_s")),
        "watched_s": (scripted_s("drive", "doze", "yawn"), summed("awake_s", "drowsy_s", "asleep_s")),
        "parked_s": (scripted_s("wait", "nap", "away"), summed("parked_s")),
        "unknown_s": (scripted_s("sunglasses"), summed("unknown_s")),
        "distance_km": (sum(scene.seconds * scene.speed_kmh for scene in scenes) / 3600, summed("distance_km")),
        "blinks": (scripted_s("drive", "wait") / BLINK_EVERY_S, events["blink"]),
        "yawns": (sum(scene.what == "yawn" for scene in scenes), events["yawn"]),
        "alarms": (len(closures), events["microsleep"]),
        "changes_of_driver": (1, sum(summary["ended_by"] == "person" for summary in summaries)),
    }


def faults(heard, folder):
    """What must not be, each as a count."""
    alerts, summaries = once(heard.on("alert")), sorted(once(heard.on("summary")), key=lambda summary: summary["end"])
    alarms = {alert["alarm_id"] for alert in alerts if alert["event_type"] in ALARM_STEPS}
    evidence = Counter(message["alarm_id"] for message in once(heard.on("evidence")))
    raised = [alert for alert in alerts if KINDS[alert["event_type"]].tone != "all_clear"]
    everything = [json.dumps(message.value).encode() for message in heard.heard]
    everything += [path.read_bytes() for path in (folder / "state").rglob("*") if path.is_file()]
    return {
        "alarms_without_one_evidence": sum(evidence[alarm_id] != 1 for alarm_id in alarms | set(evidence)),
        "overlapping_summaries": sum(before["end"] > after["start"] for before, after in pairwise(summaries)),
        "raised_while_parked": sum(not alert["speed_kmh"] for alert in raised),
        "positions": sum(b"position" in data or (b"51.98" in data and b"4.123" in data) for data in everything),
        "pictures": sum(b"jpeg" in data or b"JFIF" in data for data in everything),
    }


if __name__ == "__main__":
    run_daemon(*json.loads(sys.argv[1]))
