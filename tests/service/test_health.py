"""The board's readings, from files laid out as the kernel's are."""

import ctypes

from edge_tracker.records import clock
from edge_tracker.service import health


def test_the_clock_is_synced_once_the_kernel_says_so_whoever_set_it(monkeypatch, tmp_path):
    monkeypatch.setattr(clock, "TIMESYNCD_MARK", tmp_path / "absent")
    monkeypatch.setattr(clock, "_seen_synced", False)
    answers = []
    for error_us in (16_000_000, 3500, 16_000_000):  # at boot, under chrony, and after a night without a network
        monkeypatch.setattr(clock, "kernel_error_us", lambda error_us=error_us: error_us)
        answers.append(health.clock_synced())
    assert answers == [False, True, True]


def test_the_kernels_error_bound_is_the_one_that_ntp_gettime_reads():
    seconds_microseconds_and_bound = (ctypes.c_long * 16)()
    if ctypes.CDLL(None).ntp_gettime(seconds_microseconds_and_bound) < 0:
        assert clock.kernel_error_us() == clock.UNSET_ERROR_US
    else:
        assert abs(clock.kernel_error_us() - seconds_microseconds_and_bound[2]) < 100_000


def test_temperature(monkeypatch, tmp_path):
    monkeypatch.setattr(health, "THERMAL_ZONE", tmp_path / "temp")
    assert health.temperature_c() is None
    (tmp_path / "temp").write_text("61835\n")
    assert health.temperature_c() == 61.8


def test_undervoltage_is_read_from_the_pi_monitor_alone(monkeypatch, tmp_path):
    def monitor(folder, name, alarm):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "name").write_text(f"{name}\n")
        (tmp_path / folder / "in0_lcrit_alarm").write_text(f"{alarm}\n")
        return health.undervoltage()

    monkeypatch.setattr(health, "MONITORS", tmp_path)
    assert monitor("hwmon0", "cpu_thermal", 1) is None
    assert monitor("hwmon1", "rpi_volt", 0) is False
    assert monitor("hwmon1", "rpi_volt", 1) is True


def test_the_frame_rate_is_the_recent_one():
    load = health.Load(0.0)
    for second in range(1, 31):
        load.sample(second, frames=30 * min(second, 10) + 10 * max(second - 10, 0))
    assert (load.figures()["fps"], load.figures()["uptime_s"]) == (10, 30)
