"""The lowest layer of each part. Mocks replace these and nothing above them."""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lumen_common.machine import gpio_chips, is_raspberry_pi
from lumen_device.parts.retrying import PartError

_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # Pi 5, Pi 4, and older


def _open_i2c(port: int) -> Any:
    from smbus2 import SMBus

    try:
        return SMBus(port)
    except FileNotFoundError:
        raise PartError(
            f"I2C bus {port} is off.", "Run scripts/setup_pi.sh and restart the Pi."
        ) from None
    except PermissionError:
        raise PartError(
            "Echo may not use I2C.", "Run `sudo adduser $USER i2c` and log in again."
        ) from None


def _open_spi() -> Any:
    import spidev

    return spidev.SpiDev()


def _open_pins() -> Any:
    from gpiozero.pins.lgpio import LGPIOFactory  # the one backend that drives a Pi 5 too

    return LGPIOFactory(chip=_header_chip())


def _header_chip() -> int | None:
    """Its number differs from kernel to kernel. With None, gpiozero guesses."""
    import lgpio

    for number in gpio_chips():
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label in _HEADER_LABELS:
                return number
    return None


def _list_inputs() -> list[str]:
    import evdev

    return evdev.list_devices()


def _open_input(path: str) -> Any:
    import evdev

    return evdev.InputDevice(path)


def _power_off() -> None:
    """systemd then stops Echo as it stops any service, so the memory is closed in good order."""
    command = ["systemctl", "poweroff", "--no-ask-password"]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=10)
    except (OSError, subprocess.SubprocessError) as error:
        raise PartError("I can't switch off.", f"{error} Run scripts/setup_pi.sh.") from error


@dataclass(frozen=True)
class Hardware:
    open_i2c: Callable[[int], Any]  # an smbus2.SMBus
    open_spi: Callable[[], Any]  # a spidev.SpiDev
    open_pins: Callable[[], Any]  # a gpiozero pin factory
    list_inputs: Callable[[], list[str]]
    open_input: Callable[[str], Any]  # an evdev.InputDevice
    power_off: Callable[[], None]


def find_hardware() -> Hardware | None:
    """None on a desktop, whose buses and keyboards are not Echo's to touch."""
    if not is_raspberry_pi():
        return None
    return Hardware(_open_i2c, _open_spi, _open_pins, _list_inputs, _open_input, _power_off)


def in_desktop_session() -> bool:
    """There, the keyboard belongs to other windows too."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
