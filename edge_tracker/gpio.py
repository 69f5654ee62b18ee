"""Opening gpiozero on the board's header. The buzzer, its button and the vehicle's pin share this."""

import os
from pathlib import Path
from typing import Any

CHIPS = Path("/dev")
PI_5_HEADER = "pinctrl-rp1"


def open_gpiozero() -> Any:
    """The module. It takes a Pi 5's header for chip 4 or 0, but some kernels give that another number."""
    import gpiozero

    if gpiozero.Device.pin_factory is None and "GPIOZERO_PIN_FACTORY" not in os.environ:
        gpiozero.Device.pin_factory = _pi_5_factory()
    return gpiozero


def _pi_5_factory() -> Any:
    """None on any other board, which leaves the choice to gpiozero."""
    try:
        import lgpio  # type: ignore[import-not-found,unused-ignore]
        from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    except ImportError:
        return None

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        def __init__(self, chip: int, handle: int) -> None:
            super(LGPIOFactory, self).__init__()  # gpiozero 2.0.1's own ignores `chip`
            self._chip, self._handle, self.pin_class = chip, handle, LGPIOPin

    for chip in sorted(int(node.name.removeprefix("gpiochip")) for node in CHIPS.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        if label == PI_5_HEADER:
            return HeaderFactory(chip, handle)
        lgpio.gpiochip_close(handle)
    return None
