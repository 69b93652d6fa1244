"""I2C and SPI, as smbus2 and spidev offer them."""

import errno
import os
import time
from collections import deque
from collections.abc import Callable

from lumen_device.mocks.oled import MockOled

OLED_ADDRESS, CARDKB_ADDRESS = 0x3C, 0x5F
_DATA = 0x40
_CLOCKS_PER_BYTE = 9


class MockI2C:
    """An OLED and a CardKB. With `hertz`, a write takes as long as it would on the wire."""

    def __init__(self, oled: MockOled, hertz: int = 0) -> None:
        self.connected = {OLED_ADDRESS, CARDKB_ADDRESS}
        self.cardkb: deque[int] = deque()
        self.fail_after: int | None = None  # this many more writes succeed, and then one fails
        self._oled, self._hertz = oled, hertz

    def write_i2c_block_data(self, address: int, register: int, values: list[int]) -> None:
        self._address(address)
        if self.fail_after is not None:
            self.fail_after -= 1
            if self.fail_after < 0:
                self.fail_after = None
                raise OSError(errno.EIO, os.strerror(errno.EIO))
        if self._hertz:
            time.sleep((len(values) + 2) * _CLOCKS_PER_BYTE / self._hertz)
        self._oled.data(values) if register == _DATA else self._oled.command(values)

    def read_byte(self, address: int) -> int:
        self._address(address)
        return self.cardkb.popleft() if self.cardkb else 0

    def _address(self, address: int) -> None:
        if address not in self.connected:
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    def close(self) -> None:
        """The wires stay, for whoever opens the bus next."""


class MockSpi:
    """`is_data` reads the D/C pin, which tells pixels from commands."""

    def __init__(self, oled: MockOled, is_data: Callable[[], bool]) -> None:
        self._oled, self._is_data = oled, is_data
        self.opened: tuple[int, int] | None = None

    def open(self, port: int, device: int) -> None:
        self.opened = (port, device)

    def writebytes(self, values: list[int]) -> None:
        self._oled.data(values) if self._is_data() else self._oled.command(values)

    def close(self) -> None:
        self.opened = None
