"""Alerts through a broker and a daemon that fail at random. benchmarks/outbox.py runs it at full length."""

import math
import random
import re
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, closing

import msgspec

from tests.broker import Broker, until
from tests.service.scripted import spawned

BROKER_FAULTS = ("down", "frozen", "restarted", "sound")


def stored_ids(state_dir):
    with closing(sqlite3.connect(state_dir / "outbox.sqlite3")) as database:
        return {msgspec.json.decode(payload)["id"] for (payload,) in database.execute("SELECT payload FROM alerts")}


def ordeal(folder, alerts, seed, disk=None):
    """Each life of the daemon meets one fault of the broker's, and ends by SIGKILL or, every third, by SIGTERM.

    The subscriber keeps no session, and comes back late whenever the broker has been away. If the state is on a `disk`,
    that is full from the second life on.
    """
    chance, state_dir, log = random.Random(seed), (disk.path if disk else folder) / "state", folder / "daemon.log"
    stored, stops_s, kills, lives = set(), [], [], Counter()
    log.touch()

    def logged(start):
        return [line.split() for line in log.read_text().splitlines(keepends=True) if re.match(f"{start} .*\n", line)]

    def raised():
        return len(logged("raised"))

    with Broker(folder) as broker, log.open("a") as stderr:
        settings = [*broker.settings, "device_id=cab-7", f"state_dir={state_dir}", "mqtt.keepalive_s=2"]

        def subscribe():
            broker.listen(lasting=False)

        def stop_broker():
            """The subscriber leaves first, with all that it was sent: a broker that dies holding a message loses it."""
            broker.listeners[-1].leave()
            broker.stop()

        subscribe()
        while raised() < alerts or lives.total() < len(BROKER_FAULTS):
            fault, before = BROKER_FAULTS[lives.total() % len(BROKER_FAULTS)], raised()
            gentle = lives.total() % 3 == 1
            if disk and lives.total():
                disk.fill()
            lives["SIGTERM" if gentle else "SIGKILL"] += 1
            with ExitStack() as mend:
                if fault == "down":
                    stop_broker()
                    mend.callback(subscribe)
                    mend.callback(broker.start)
                daemon = mend.enter_context(spawned("dozing", settings, speed=40, stderr=stderr))
                until(lambda: raised() > before + 2)  # noqa: B023 - called at once
                if fault == "frozen":
                    broker.freeze()
                    mend.callback(broker.thaw)
                elif fault == "restarted":
                    stop_broker()
                    time.sleep(chance.uniform(0, 0.5))
                    broker.start()
                    until(lambda: "cab-7" in broker.log().rpartition(" running")[2])
                    time.sleep(chance.uniform(0.2, 1))
                    subscribe()
                time.sleep(chance.uniform(0, 1))
                asked = time.monotonic()
                daemon.send_signal(signal.SIGTERM if gentle else signal.SIGKILL)
                assert daemon.wait() == (0 if gentle else -signal.SIGKILL)
                if gentle:
                    stops_s.append(time.monotonic() - asked)
                else:
                    kills.append((asked, time.monotonic()))
                stored |= stored_ids(state_dir)

        with spawned("absent", settings, speed=0.1, stderr=subprocess.DEVNULL):
            until(lambda: not stored_ids(state_dir))
        broker.listeners[-1].sync()

    heard = [alert for subscriber in broker.listeners for alert in subscriber.on("alert")]
    arrived = {alert["id"] for alert in heard}
    numbers = {alert["seq"] for alert in heard}
    lost_at = [float(at) for _, seq, at in logged("raised") if int(seq) not in numbers]
    # An alert is lost only if a kill comes before its write has finished.
    ages_s = [min((max(sent - at, 0) for sent, dead in kills if dead > at), default=math.inf) for at in lost_at]
    waits = [float(line[-1]) for line in logged("longest wait")]
    return {
        **lives,
        "raised": raised(),
        "arrived": len(arrived),
        "found_stored": len(stored),
        "stored_but_lost": len(stored - arrived),
        "killed_unstored": len(lost_at),
        "oldest_unstored_ms": round(1000 * max(ages_s, default=0), 1),
        "late": len({alert["id"] for alert in heard if alert["late"]}),
        "duplicates": len(heard) - len(arrived),
        "slowest_stop_s": round(max(stops_s), 2),
        "longest_frame_wait_ms": round(1000 * max(waits), 1),
    }
