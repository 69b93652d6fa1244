"""An OLED controller that turns the bytes it is sent back into pixels."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from lumen_device.screen import HEIGHT, WIDTH

_RAM_COLUMNS = 132
_ONE_ARGUMENT = (0x81, 0x8D, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB)
_SSD1306_ARGUMENTS = {0x20: 1, 0x21: 2, 0x22: 2}


class MockOled:
    """`offset` is the column of an SH1106's memory at which its glass begins."""

    def __init__(self, controller: str = "ssd1306", offset: int = 2) -> None:
        is_ssd1306 = controller == "ssd1306"
        self._arguments = dict.fromkeys(_ONE_ARGUMENT, 1) | (
            _SSD1306_ARGUMENTS if is_ssd1306 else {}
        )
        self._offset = 0 if is_ssd1306 else offset
        self.data_bytes = 0
        self.power_up()

    def power_up(self) -> None:
        self.lit = False
        self._ram = np.zeros((HEIGHT // 8, _RAM_COLUMNS), np.uint8)
        self._command: list[int] = []
        self._column = self._page = 0
        self._columns, self._pages = (0, WIDTH - 1), (0, 7)
        self._wraps = False

    def command(self, values: Iterable[int]) -> None:
        for value in values:
            self._command.append(value)
            if len(self._command) > self._arguments.get(self._command[0], 0):
                self._obey(self._command)
                self._command = []

    def _obey(self, command: list[int]) -> None:
        match command:
            case [0x20, mode]:
                self._wraps = mode & 3 == 0
            case [0x21, first, last]:
                self._columns, self._column = (first, last), first
            case [0x22, first, last]:
                self._pages, self._page = (first, last), first
            case [0xAE | 0xAF as code]:
                self.lit = code == 0xAF
            case [code] if code < 0x10:
                self._column = self._column & 0xF0 | code
            case [code] if code < 0x20:
                self._column = self._column & 0x0F | (code & 0x0F) << 4
            case [code] if 0xB0 <= code <= 0xB7:
                self._page = code & 7

    def data(self, values: Iterable[int]) -> None:
        for value in values:
            self.data_bytes += 1
            if self._column < _RAM_COLUMNS:
                self._ram[self._page, self._column] = value
            self._column += 1
            if self._wraps and self._column > self._columns[1]:
                self._column = self._columns[0]
                self._page = self._pages[0] if self._page >= self._pages[1] else self._page + 1

    def image(self) -> Image.Image:
        """What a person would see now."""
        glass = self._ram[:, self._offset : self._offset + WIDTH]
        return Image.fromarray(np.unpackbits(glass, axis=0, bitorder="little") * self.lit > 0)
