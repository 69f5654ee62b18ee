"""Prints a vehicle's speed from its CAN bus, as lines for the `vehicle` topic. It needs python-can.

python can_speed.py j1939 | mosquitto_pub -l -t edge-tracker/cab-7/vehicle
"""

import argparse
import json
import time
from collections.abc import Iterator

import can

PRINT_EVERY_S = 0.25
GEAR_STALE_S = 1.0

# J1939-71. The parameter group is bits 8 to 25 of an identifier; the others are its priority and its sender.
GROUP_MASK = 0x3FFFF00
CCVS, ETC2 = 0xFEF1 << 8, 0xF005 << 8  # cruise control and vehicle speed; the transmission
STEPS_PER_KMH, HIGHEST_SPEED = 256, 0xFAFF  # higher values mean "error" and "not available"
NEUTRAL = 125  # reverse gears lie under it

# OBD-II, service 1, parameter 0x0D.
OBD_ANY_UNIT, OBD_ANSWERS, OBD_MASK = 0x7DF, 0x7E8, 0x7F8
OBD_QUESTION, OBD_ANSWER = bytes.fromhex("02 01 0d 55 55 55 55 55"), bytes.fromhex("03 41 0d")


def j1939(bus: can.BusABC) -> Iterator[dict[str, float | bool]]:
    """Only listens: a truck broadcasts both groups ten times a second."""
    bus.set_filters([{"can_id": group, "can_mask": GROUP_MASK, "extended": True} for group in (CCVS, ETC2)])
    reverse_until = 0.0
    for frame in bus:
        if len(frame.data) < 8 or frame.is_error_frame:
            continue
        if frame.arbitration_id & GROUP_MASK == ETC2:
            reverse_until = time.monotonic() + GEAR_STALE_S if frame.data[3] < NEUTRAL else 0.0
        elif (speed := int.from_bytes(frame.data[1:3], "little")) <= HIGHEST_SPEED:
            yield {"speed_kmh": round(speed / STEPS_PER_KMH, 1), "reverse": time.monotonic() < reverse_until}


def obd(bus: can.BusABC) -> Iterator[dict[str, float | bool]]:
    """A car answers only when it is asked, and does not tell its gear."""
    bus.set_filters([{"can_id": OBD_ANSWERS, "can_mask": OBD_MASK, "extended": False}])
    bus.send_periodic(can.Message(arbitration_id=OBD_ANY_UNIT, data=OBD_QUESTION, is_extended_id=False), PRINT_EVERY_S)
    for frame in bus:
        if frame.data.startswith(OBD_ANSWER) and len(frame.data) > len(OBD_ANSWER):
            yield {"speed_kmh": frame.data[len(OBD_ANSWER)]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("protocol", choices=["j1939", "obd"])
    parser.add_argument("--interface", default="socketcan")
    parser.add_argument("--channel", default="can0")
    args = parser.parse_args()
    with can.Bus(interface=args.interface, channel=args.channel) as bus:
        due = 0.0
        # A silent bus prints nothing, so the last speed goes stale and is never repeated as if it were new.
        for reading in {"j1939": j1939, "obd": obd}[args.protocol](bus):
            if time.monotonic() >= due:
                due = time.monotonic() + PRINT_EVERY_S
                print(json.dumps(reading), flush=True)


if __name__ == "__main__":
    main()
