"""The OLED panel, through luma's drivers."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Any

import numpy as np
from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c, spi
from luma.oled.device import sh1106, ssd1306
from PIL import Image

from lumen_common.settings import ScreenSettings
from lumen_device.parts import RETRY_S, Hardware, Health, PartError, Report
from lumen_device.screen.view import WIDTH

_NO_OPERATION, _SET_COLUMNS, _SET_PAGES, _GO_TO_PAGE, _HIGH_COLUMN = 0xE3, 0x21, 0x22, 0xB0, 0x10
# A whole frame holds the I2C bus for 25 ms, so a key or a blink sends only its own 8-row pages.
_FEW_PAGES = 4


class _Pins:
    """The RPi.GPIO calls that luma makes, on gpiozero's pins: RPi.GPIO can't drive a Pi 5."""

    LOW, HIGH, OUT = 0, 1, "output"

    def __init__(self, factory: Any) -> None:
        self._factory = factory

    def setup(self, number: int, function: str) -> None:
        self._factory.pin(number).function = function

    def output(self, number: int, level: int) -> None:
        self._factory.pin(number).state = level


class Panel:
    """One connection to the OLED. Raises when the panel is not there, or is lost."""

    def __init__(self, settings: ScreenSettings, hardware: Hardware) -> None:
        self._settings = settings
        self._pages: list[list[int]] | None = None
        self._lit = True
        with ExitStack() as opened:
            serial = self._open_bus(hardware, opened)
            # Each luma driver stays in an exit hook for good, so make none for an absent panel.
            serial.command(_NO_OPERATION)
            driver = sh1106 if settings.controller == "sh1106" else ssd1306
            self._device = driver(
                serial, rotate=2 * settings.upside_down, page_address_offset=settings.offset
            )
            self._device.persist = True
            self._device.contrast(settings.contrast)
            self._opened = opened.pop_all()

    def _open_bus(self, hardware: Hardware, opened: ExitStack) -> Any:
        port = self._settings.port
        if self._settings.bus == "i2c":
            bus = opened.enter_context(closing(hardware.open_i2c(1 if port < 0 else port)))
            return i2c(bus=bus, address=self._settings.address)
        pins = _Pins(opened.enter_context(closing(hardware.open_pins())))
        bus = opened.enter_context(closing(hardware.open_spi()))
        return spi(bus, pins, port=max(0, port), reset_hold_time=0.01, reset_release_time=0.01)

    def show(self, frame: Image.Image) -> bool:
        """Sends what has changed, if anything has. An empty frame switches the panel off."""
        rows = np.asarray(self._device.preprocess(frame))
        pages = np.packbits(rows, axis=0, bitorder="little").tolist()
        if pages == self._pages:
            return False
        before = self._pages or [[]] * len(pages)
        changed = [number for number, page in enumerate(pages) if page != before[number]]
        if len(changed) > _FEW_PAGES:
            self._device.display(frame)
        else:
            for number in changed:
                self._send_page(number, pages[number])
        self._pages = pages
        if (lit := bool(rows.any())) != self._lit:
            self._device.show() if lit else self._device.hide()
            self._lit = lit
        return True

    def _send_page(self, number: int, columns: list[int]) -> None:
        if self._settings.controller == "sh1106":
            self._device.command(_GO_TO_PAGE + number, self._settings.offset, _HIGH_COLUMN)
        else:
            self._device.command(_SET_COLUMNS, 0, WIDTH - 1, _SET_PAGES, number, number)
        self._device.data(columns)

    def ping(self) -> None:
        self._device.command(_NO_OPERATION)

    def close(self) -> None:
        with self._opened, suppress(OSError, LumaError):
            self._device.hide()


def open_panel(settings: ScreenSettings, hardware: Hardware) -> Panel:
    try:
        return Panel(settings, hardware)
    except (OSError, LumaError, ImportError) as error:
        remedy = (
            f"Nothing answers at {settings.address:#x}. Check its four wires, or set `address` "
            "under [screen]; `i2cdetect -y 1` lists what is connected."
            if settings.bus == "i2c"
            else f"{error}. Run scripts/setup_pi.sh and restart the Pi."
        )
        raise PartError("The screen is missing.", remedy) from error


class Oled:
    """A panel that may come and go. Call `show` often, with the same frame if need be."""

    def __init__(
        self,
        settings: ScreenSettings,
        hardware: Hardware,
        report: Report,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings, self._hardware, self._monotonic = settings, hardware, monotonic
        self._health = Health("screen", report)
        self._panel: Panel | None = None
        self._contact_due = 0.0

    def show(self, frame: Image.Image) -> None:
        due = self._monotonic() >= self._contact_due
        if self._panel is None and not due:
            return
        try:
            self._panel = self._panel or open_panel(self._settings, self._hardware)
            if not self._panel.show(frame):
                if not due:
                    return
                # A panel that was replugged unseen would take data, and stay dark.
                self._panel.ping()
            self._health.worked()
        except Exception as error:
            self.close()
            self._health.failed(error)
        self._contact_due = self._monotonic() + RETRY_S

    def close(self) -> None:
        panel, self._panel = self._panel, None
        if panel:
            panel.close()
