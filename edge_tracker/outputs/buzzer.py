"""The alarm that needs no network: a buzzer, and a button that acknowledges it."""

import logging
import math
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from edge_tracker.config import outputs
from edge_tracker.gpio import open_gpiozero
from edge_tracker.rules.kinds import ALARM_ENDS, KINDS

CHIRP = (0.08, 0.12)  # seconds on and off
CHIRPS = 2
SQUARE_WAVE = 0.5  # the duty at which a passive buzzer is loudest
BOUNCE_S = 0.05

log = logging.getLogger(__name__)


class Buzzer:
    """Silent if no pin is set. One that cannot be opened sets `fault`, and leaves the other outputs to work."""

    def __init__(self, settings: outputs.Buzzer, on_press: Callable[[], None]) -> None:
        self.settings = settings
        self.fault: str | None = None
        self._devices = ExitStack()
        self._output: Any = None
        self._alarmed = False
        if settings.pin is None and settings.button_pin is None:
            return
        try:
            with warnings.catch_warnings(action="ignore"):  # gpiozero warns of each driver that it tries in vain
                self._open(on_press)
        except Exception as error:  # each pin driver has exceptions of its own
            self.fault = f"cannot use the GPIO pins: {error}"
            log.error("%s", self.fault)

    @property
    def present(self) -> bool:
        return self._output is not None

    def hear(self, event_type: str) -> None:
        """Start, change or stop the sound, as this alert calls for."""
        if self._output is None:
            return
        if rhythm := KINDS[event_type].rhythm:
            self._alarmed = True
            self._output.blink(*rhythm, n=math.ceil(self.settings.limit_s / sum(rhythm)))
        elif event_type in ALARM_ENDS:
            self._alarmed = False
            self._output.off()
        elif not self._alarmed and event_type in (*self.settings.chirp_on, "test"):
            self._output.blink(*CHIRP, n=CHIRPS)

    def close(self) -> None:
        self._devices.close()
        self._output = None

    def _open(self, on_press: Callable[[], None]) -> None:
        gpiozero = open_gpiozero()

        class PassiveBuzzer(gpiozero.PWMOutputDevice):  # type: ignore[misc,name-defined]
            def _write(self, value: float) -> None:
                if value:
                    self.pin.frequency = tone_hz
                    super()._write(SQUARE_WAVE)  # `blink` knows only full duty, which is silence
                else:
                    self.pin.frequency = None  # a software wave keeps waking the processor even at no duty
                    super()._write(0)

        pin, active_high, tone_hz = self.settings.pin, self.settings.active_high, self.settings.tone_hz
        if pin is not None:
            if tone_hz:
                output = PassiveBuzzer(pin, active_high=active_high, frequency=tone_hz)
                output.off()
            else:
                output = gpiozero.DigitalOutputDevice(pin, active_high=active_high)
            self._output = self._devices.enter_context(output)
            self._devices.callback(output.off)
        if self.settings.button_pin is not None:
            button = self._devices.enter_context(gpiozero.Button(self.settings.button_pin, bounce_time=BOUNCE_S))
            button.when_pressed = on_press
