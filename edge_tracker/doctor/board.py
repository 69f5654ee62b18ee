"""Checks of the board: clock, power and heat."""

from edge_tracker.doctor.finding import Finding
from edge_tracker.service import health

THROTTLING_C = 80  # where a Raspberry Pi begins to slow itself down


def check_clock() -> Finding:
    if health.clock_synced():
        return Finding("clock", "ok", "synchronised")
    observed = "not synchronised: durations are right, but times of day may be wrong and TLS may fail"
    return Finding("clock", "warn", observed, "connect to a network and run `sudo timedatectl set-ntp true`")


def check_power() -> Finding:
    low = health.undervoltage()
    if low is None:
        return Finding("power", "skip", "this machine does not report its supply")
    if low:
        return Finding("power", "fail", "undervoltage", "use a better power supply, and a short, thick cable")
    return Finding("power", "ok", "no undervoltage")


def check_temperature() -> Finding:
    celsius = health.temperature_c()
    if celsius is None:
        return Finding("temperature", "skip", "this machine does not report it")
    if celsius >= THROTTLING_C:
        remedy = "add a heat sink or a fan, and keep the board out of the sun"
        return Finding("temperature", "warn", f"{celsius:.0f} C, at which the board slows down", remedy)
    return Finding("temperature", "ok", f"{celsius:.0f} C")
