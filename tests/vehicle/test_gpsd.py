"""The real gpsd on loopback, fed NMEA sentences by gpsfake."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager
from functools import reduce
from itertools import count
from operator import xor

import pytest

from edge_tracker.config.schema import Config
from edge_tracker.config.vehicle import Vehicle as Settings
from edge_tracker.rules.policy import Policy
from edge_tracker.rules.vehicle import UNKNOWN
from edge_tracker.vehicle.sources import open_source
from tests.broker import HOST, until

PATH = f"{os.environ['PATH']}:/usr/sbin"
KMH_PER_KNOT = 1.852
pytestmark = pytest.mark.skipif(not shutil.which("gpsfake"), reason="needs gpsd and gpsd-clients")


def nmea(speeds):
    """A receiver's output, a second for each speed. None is a second with no fix."""
    for second, kmh in enumerate(speeds):
        clock, fix = f"12{second // 60:02}{second % 60:02}.00", kmh is not None
        place, knots = ("4807.038,N,01131.000,E", f"{kmh / KMH_PER_KNOT:.3f}") if fix else (",,,", "")
        for body in (
            f"GPRMC,{clock},{'A' if fix else 'V'},{place},{knots},84.4,150626,,,{'A' if fix else 'N'}",
            f"GPGGA,{clock},{place},{int(fix)},08,0.9,545.4,M,46.9,M,,",
        ):
            yield f"${body}*{reduce(xor, body.encode()):02X}\r\n"


@contextmanager
def running(*command):
    process = subprocess.Popen(command, env={"PATH": PATH}, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)  # with the gpsd that gpsfake started
        process.wait()


@pytest.fixture
def port():
    with socket.create_server((HOST, 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def gpsfake(tmp_path, port):
    def start(speeds):
        (tmp_path / "drive.nmea").write_text("".join(nmea(speeds)), newline="")
        return running("gpsfake", "-q", "-n", "-c", "0.02", "-P", str(port), tmp_path / "drive.nmea")

    return start


@pytest.fixture
def source(port):
    with closing(open_source(Settings(source="gpsd", gpsd_port=port, stale_s=0.5))) as source:
        yield source


def test_a_drive_with_a_stop_and_a_tunnel(gpsfake, source):
    with gpsfake([63] * 25 + [0] * 25 + [None] * 40):
        until(
            lambda: (
                source.read() == (pytest.approx(63, abs=0.05), False, pytest.approx({"lat": 48.1173, "lon": 11.516667}))
            )
        )
        until(lambda: source.read().speed_kmh == 0 and not source.fault)
        until(lambda: "no fix" in (source.fault or "") and source.read() == UNKNOWN)


def test_a_gpsd_that_starts_late_hangs_and_dies_never_leaves_the_vehicle_parked(gpsfake, source):
    until(lambda: "Connection refused" in (source.fault or ""))
    with gpsfake([0] * 600) as fake:
        until(lambda: source.read().speed_kmh == 0)
        os.killpg(fake.pid, signal.SIGSTOP)
        until(lambda: source.read() == UNKNOWN and source.fault)
        os.killpg(fake.pid, signal.SIGCONT)
        until(lambda: source.read().speed_kmh == 0)
    until(lambda: "cannot reach gpsd" in (source.fault or ""))
    assert source.read() == UNKNOWN


def test_a_parked_receivers_jitter_is_no_movement_and_creeping_is(gpsfake, source):
    policy, seconds, parked = Policy(Config()), count(), {}

    def follow():
        reading = source.read()
        if reading.speed_kmh is not None and reading != policy.vehicle:
            policy.follow(next(seconds), reading)
            parked.setdefault(round(reading.speed_kmh), set()).add(policy.parked)
        return {0, 1, 4, 6} <= parked.keys() and True in parked[4]

    with gpsfake([speed for speed in (0.2, 1.3, 0.1, 3.9, 0.4, 6) for _ in range(5)]):
        until(follow)
    assert (parked[0], parked[1], parked[6]) == ({True}, {True}, {False})


def test_an_absurd_speed_is_a_fault(gpsfake, source):
    with gpsfake([900] * 100):
        until(lambda: "not between 0 and 300" in (source.fault or ""))
        assert source.read() == UNKNOWN


def test_a_gpsd_with_no_receiver_says_so(source, port, tmp_path):
    with running("gpsd", "-N", "-S", str(port), "-F", tmp_path / "control"):
        until(lambda: "has no receiver" in (source.fault or ""))


def test_another_server_on_the_port_is_a_fault(source, port):
    with socket.create_server((HOST, port)) as server, server.accept()[0] as client:
        client.sendall(b"SSH-2.0-OpenSSH_9.2\r\n")
        until(lambda: "vehicle.gpsd_port" in (source.fault or ""))
