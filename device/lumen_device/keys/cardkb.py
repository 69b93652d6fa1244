"""M5Stack's CardKB, a card-sized keyboard that shares the screen's I2C bus."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from lumen_device.keys.key import Key, KeyName
from lumen_device.parts import Hardware, PartError

ADDRESS = 0x5F
_POLL_S = 0.015
_NAMED: dict[int, KeyName] = {
    0x08: "backspace",
    0x09: "pinyin",
    0x0D: "enter",
    0x1B: "escape",
    0x7F: "delete",
    0xB4: "left",
    0xB5: "up",
    0xB6: "down",
    0xB7: "right",
}


@contextmanager
def cardkb_keys(hardware: Hardware, on_key: Callable[[Key], None]) -> Iterator[Callable[[], None]]:
    def step() -> None:
        code = bus.read_byte(ADDRESS)
        if code in _NAMED:
            on_key(Key(_NAMED[code]))
        elif 0x20 <= code < 0x7F:
            on_key(Key("text", chr(code)))
        else:
            time.sleep(_POLL_S)

    remedy = f"If you have one, check its wires: `i2cdetect -y 1` should list {ADDRESS:x}."
    answered = False
    try:
        with closing(hardware.open_i2c(1)) as bus:
            step()
            answered = True
            yield step
    except (OSError, PartError) as error:
        raise PartError("No CardKB.", remedy, optional=not answered) from error
