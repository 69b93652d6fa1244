"""The button: hold it to talk, tap it twice to mute, hold it in silence to switch off."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from lumen_device.parts import Hardware, PartError

POWER_OFF_S = 8.0
_COUNTDOWN_S = 3
_TAP_S = 0.4
_BOUNCE_S = 0.02


@dataclass(frozen=True)
class ButtonMoved:
    down: bool


class Gestures:
    """Times are monotonic seconds."""

    def __init__(self) -> None:
        self._pressed_at = self._tapped_at = -math.inf
        self._silent_since: float | None = None

    def press(self, now: float) -> None:
        self._pressed_at = self._silent_since = now

    def release(self, now: float) -> bool:
        """Whether this ends a double tap."""
        self._silent_since = None
        is_tap = now - self._pressed_at < _TAP_S
        is_second = is_tap and self._pressed_at - self._tapped_at < _TAP_S
        self._tapped_at = now if is_tap and not is_second else -math.inf
        return is_second

    def hear_speech(self, now: float) -> None:
        """Someone who dictates at length is not asking to switch off."""
        if self._silent_since is not None:
            self._silent_since = now

    def countdown(self, now: float) -> int | None:
        """The seconds left, once they are few. It gives 0 once, when it is time."""
        if self._silent_since is None:
            return None
        left = max(0, math.ceil(self._silent_since + POWER_OFF_S - now))
        if left == 0:
            self._silent_since = None
        return left if left <= _COUNTDOWN_S else None


@contextmanager
def open_button(hardware: Hardware, pin: int) -> Iterator[Any]:
    from gpiozero import Button

    try:
        pins = hardware.open_pins()
    except Exception as error:
        raise PartError(
            "The button is out of reach.",
            f"{error}. Install python3-lgpio, and add Echo's user to the `gpio` group.",
        ) from error
    with closing(pins):
        try:
            button = Button(pin, bounce_time=_BOUNCE_S, pin_factory=pins)
        except Exception as error:
            raise PartError(
                "The button is out of reach.",
                f"GPIO{pin}: {error}. Free that pin, or set `button` under [keys].",
            ) from error
        with button:
            yield button


@contextmanager
def button_moves(
    hardware: Hardware, pin: int, on_move: Callable[[ButtonMoved], None]
) -> Iterator[Callable[[], None]]:
    """A button that is down from the start, as a miswired one is, makes no press."""
    with open_button(hardware, pin) as button:
        button.when_pressed = lambda: on_move(ButtonMoved(down=True))
        button.when_released = lambda: on_move(ButtonMoved(down=False))
        yield lambda: time.sleep(0.2)
