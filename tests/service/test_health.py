"""The board's readings, from files laid out as the kernel's are."""

from edge_tracker.service import health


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
