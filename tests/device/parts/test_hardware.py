"""The real gpiozero, on a stand-in for lgpio with the chips that each kernel offers."""

import sys
from unittest.mock import MagicMock

import pytest

from lumen_device.parts import find_hardware

PI_5 = 0xC04170
OTHERS = "gpio-brcmstb@107d508500"


@pytest.mark.parametrize(
    ("chips", "header"),
    [
        ({11: OTHERS, 12: None, 13: OTHERS, 14: OTHERS, 15: "pinctrl-rp1"}, 15),
        ({0: OTHERS, 1: OTHERS, 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 10: OTHERS}, 0),
        ({0: "raspberrypi-exp-gpio", 1: "pinctrl-bcm2711"}, 1),
        ({0: "a name yet to come"}, 0),
    ],
)
def test_the_header_is_found_by_its_label(machine, monkeypatch, chips, header):
    """A chip without a label can't be opened."""
    lgpio, opened = MagicMock(error=LookupError), set()

    def open_chip(number):
        if not chips.get(number):
            raise lgpio.error("can not open gpiochip")
        opened.add(number)
        return number

    lgpio.gpiochip_open, lgpio.gpiochip_close = open_chip, opened.remove
    lgpio.gpio_get_chip_info = lambda number: [0, 54, f"gpiochip{number}", chips[number]]
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.delitem(sys.modules, "gpiozero.pins.lgpio", raising=False)
    monkeypatch.setattr("gpiozero.pins.local.LocalPiFactory._get_revision", lambda self: PI_5)
    machine("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0")
    for number in chips:
        machine(f"dev/gpiochip{number}")
    pins = find_hardware().open_pins()
    assert (pins.chip, opened) == (header, {header})
    pins.close()
