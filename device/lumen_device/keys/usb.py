"""USB and Bluetooth keyboards, read through evdev, so that nobody has to log in."""

import select
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from lumen_device.keys import layout
from lumen_device.keys.key import WITH_CONTROL, Key
from lumen_device.parts import RETRY_S, Hardware, PartError

_RELEASED, _PRESSED = 0, 1
_KEYS_OF_A_KEYBOARD = {16, 28, 57}  # Q, Enter and Space; a power button or a mouse has none
_WAIT_S = 0.2


class _Keyboard:
    def __init__(self, device: Any) -> None:
        self.device = device
        self._held: set[int] = set()
        self._caps_lock = self._lent = False

    def fileno(self) -> int:
        return int(self.device.fileno())

    def read(self) -> Iterator[Key]:
        for event in self.device.read():
            if event.type == layout.EV_KEY and (key := self._translate(event.code, event.value)):
                yield key

    def _translate(self, code: int, value: int) -> Key | None:
        if value == _RELEASED:
            self._held.discard(code)
            if code == layout.F12:
                self._lent = not self._lent
                self.device.ungrab() if self._lent else self.device.grab()
            return None
        self._held.add(code)
        if self._lent or self._held & layout.ALTS:
            return None
        if code == layout.CAPS_LOCK and value == _PRESSED:
            self._caps_lock = not self._caps_lock
        if name := layout.NAMED.get(code):
            repeats = name not in ("enter", "pinyin", "mute", "talk", "keys")
            return Key(name) if value == _PRESSED or repeats else None
        if code not in layout.CHARACTERS:
            return None
        plain, shifted = layout.CHARACTERS[code]
        if self._held & layout.CONTROLS:
            return Key(WITH_CONTROL[plain]) if plain in WITH_CONTROL else None
        shift = bool(self._held & layout.SHIFTS) != (self._caps_lock and plain.isalpha())
        return Key("text", shifted if shift else plain)


class UsbKeyboards:
    """Every keyboard that is plugged in, now or later."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._keyboards: dict[str, _Keyboard] = {}
        self._others: set[str] = set()
        self._scan_due = 0.0

    def names(self) -> list[str]:
        self._scan()
        return [keyboard.device.name for keyboard in self._keyboards.values()]

    def read(self) -> Iterator[Key]:
        if not self._keyboards or time.monotonic() >= self._scan_due:
            self._scan()
        ready, _, _ = select.select(self._keyboards.values(), [], [], _WAIT_S)
        for path, keyboard in list(self._keyboards.items()):
            if keyboard in ready:
                try:
                    yield from keyboard.read()
                except BlockingIOError:
                    pass
                except OSError:
                    self._keyboards.pop(path).device.close()

    def _scan(self) -> None:
        self._scan_due = time.monotonic() + RETRY_S
        paths = set(self._hardware.list_inputs())
        self._others &= paths
        for path in sorted(paths - self._others - set(self._keyboards)):
            self._adopt(path)
        if not self._keyboards:
            raise PartError(
                "No USB keyboard.",
                "Plug one in. If there is one, another program holds it, or Echo's user is not "
                "in the `input` group.",
            )

    def _adopt(self, path: str) -> None:
        device = None
        try:
            device = self._hardware.open_input(path)
            if _KEYS_OF_A_KEYBOARD.issubset(device.capabilities().get(layout.EV_KEY, ())):
                # Otherwise each line also goes to the login prompt, which logs it as a user name.
                device.grab()
                self._keyboards[path] = _Keyboard(device)
                return
            self._others.add(path)
        except OSError:
            pass  # unplugged meanwhile, or held by another program: the next scan tries again
        if device:
            device.close()

    def close(self) -> None:
        for keyboard in self._keyboards.values():
            keyboard.device.close()


@contextmanager
def usb_keys(hardware: Hardware, on_key: Callable[[Key], None]) -> Iterator[Callable[[], None]]:
    def step() -> None:
        for key in keyboards.read():
            on_key(key)

    with closing(UsbKeyboards(hardware)) as keyboards:
        yield step
