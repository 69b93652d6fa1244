"""A whole Pi's worth of mock parts."""

from functools import cached_property
from typing import Any

from lumen_device.mocks.buses import MockI2C, MockSpi
from lumen_device.mocks.keyboard import MockKeyboard
from lumen_device.mocks.oled import MockOled
from lumen_device.parts import Hardware

_DATA_COMMAND_PIN = 24


class MockBoard:
    def __init__(self, oled: MockOled | None = None, i2c_hertz: int = 0) -> None:
        self.oled = oled or MockOled()
        self.i2c = MockI2C(self.oled, i2c_hertz)
        self.spi = MockSpi(self.oled, lambda: bool(self.pins.pin(_DATA_COMMAND_PIN).state))
        self.keyboard = MockKeyboard()
        self.powered = True
        self.hardware = Hardware(
            open_i2c=lambda port: self.i2c,
            open_spi=lambda: self.spi,
            open_pins=lambda: self.pins,
            list_inputs=lambda: ["event0"] if self.keyboard.plugged else [],
            open_input=lambda path: self.keyboard,
            power_off=self._power_off,
        )

    @cached_property
    def pins(self) -> Any:
        from gpiozero.pins.mock import MockFactory

        return MockFactory()

    def _power_off(self) -> None:
        self.powered = False
