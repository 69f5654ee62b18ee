"""Finding a Pi 5's header. lgpio needs a board, so a stand-in with its calls is under the real gpiozero."""

import sys
from unittest.mock import MagicMock

import gpiozero
import pytest

from edge_tracker import gpio


@pytest.mark.parametrize(
    ("labels", "chip"), [({0: "gpio-brcmstb", 15: "pinctrl-rp1"}, 15), ({0: "pinctrl-bcm2711"}, None)]
)
def test_the_header_is_found_by_its_label(monkeypatch, tmp_path, labels, chip):
    lgpio = MagicMock(error=OSError)
    lgpio.gpiochip_open = lambda number: 100 + number
    lgpio.gpio_get_chip_info = lambda handle: [0, 54, f"gpiochip{handle - 100}", labels[handle - 100]]
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setattr(gpio, "CHIPS", tmp_path)
    monkeypatch.setattr(gpiozero.Device, "pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    try:
        factory = gpio.open_gpiozero().Device.pin_factory
    finally:
        del sys.modules["gpiozero.pins.lgpio"]
    assert (factory and factory.chip) == chip
    lgpio.gpiochip_close.assert_called_once_with(100)
