"""A USB keyboard that is played from a script, as evdev offers it."""

import errno
import os
import socket
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from lumen_device.keys import CHARACTERS, EV_KEY, LEFT_SHIFT, NAMED

_CODES: dict[str, int] = {name: code for code, name in NAMED.items()}
_STROKES = {
    character: [LEFT_SHIFT, code] if shifted else [code]
    for code, pair in reversed(CHARACTERS.items())
    for shifted, character in reversed(list(enumerate(pair)))
}


@dataclass(frozen=True)
class _InputEvent:
    type: int
    code: int
    value: int


class MockKeyboard:
    name = "Mock keyboard"

    def __init__(self) -> None:
        self.plugged = True
        self.grabbed = False
        self._events: deque[_InputEvent] = deque()
        self._bell, self._ear = socket.socketpair()  # something for `select` to wait on

    def type(self, text: str) -> None:
        for character in text:
            self.chord(*_STROKES[character])

    def press(self, name: str) -> None:
        self.chord(_CODES[name])

    def chord(self, *codes: int) -> None:
        """Presses the keys in order, and lets them go in reverse."""
        self._events.extend(_InputEvent(EV_KEY, code, 1) for code in codes)
        self._events.extend(_InputEvent(EV_KEY, code, 0) for code in reversed(codes))
        self._bell.send(b"!")

    def unplug(self) -> None:
        self.plugged = False
        self._bell.send(b"!")

    def fileno(self) -> int:
        return self._ear.fileno()

    def capabilities(self) -> dict[int, list[int]]:
        return {EV_KEY: [*CHARACTERS, *NAMED]}

    def read(self) -> Iterator[_InputEvent]:
        self._ear.recv(4096)
        if not self.plugged:
            raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
        while self._events:
            yield self._events.popleft()

    def grab(self) -> None:
        self.grabbed = True

    def ungrab(self) -> None:
        self.grabbed = False

    def close(self) -> None:
        self.grabbed = False

    def __del__(self) -> None:
        self._bell.close()
        self._ear.close()
