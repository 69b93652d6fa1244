"""A terminal as the device: it draws the OLED's pixels, and gives its keys."""

import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image
from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import Output, create_output

from lumen_device.keys import WITH_CONTROL, Key, KeyName
from lumen_device.screen import HEIGHT, WIDTH

_HINT = "Tab 拼音 · PgUp scroll · F1 keys · F2 mute · F3 talk · Ctrl+C quit"
_NAMED: dict[str, KeyName] = {f"c-{letter}": name for letter, name in WITH_CONTROL.items()} | {
    Keys.ControlAt: "pinyin",
    Keys.ControlC: "quit",
    Keys.ControlJ: "enter",
    Keys.Enter: "enter",
    Keys.Tab: "pinyin",
    Keys.Escape: "escape",
    Keys.Backspace: "backspace",
    Keys.Delete: "delete",
    Keys.Left: "left",
    Keys.Right: "right",
    Keys.Up: "up",
    Keys.Down: "down",
    Keys.Home: "home",
    Keys.End: "end",
    Keys.PageUp: "pageup",
    Keys.PageDown: "pagedown",
    Keys.F1: "keys",
    Keys.F2: "mute",
    Keys.F3: "talk",
}
_ESCAPE_WAIT_S = 0.05  # Esc is also how an arrow key begins
_BRAILLE_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


def as_text(frame: Image.Image, columns: int, rows: int) -> list[str]:
    """Half blocks where there is room for them, and Braille dots in a small window."""
    pixels = np.asarray(frame).astype(bool).astype(int)
    if columns >= WIDTH + 2 and rows >= HEIGHT // 2 + 3:
        lines = ["".join(" ▀▄█"[cell] for cell in row) for row in pixels[::2] + 2 * pixels[1::2]]
    else:
        cells = np.einsum("yaxb,ab->yx", pixels.reshape(-1, 4, WIDTH // 2, 2), _BRAILLE_DOTS)
        lines = ["".join(chr(0x2800 + cell) for cell in row) for row in cells]
    edge = "─" * len(lines[0])
    return [f"╭{edge}╮", *(f"│{line}│" for line in lines), f"╰{edge}╯"]


class Terminal:
    def __init__(self, keys: Input, screen: Output) -> None:
        self._keys, self._screen = keys, screen
        self._shown: object = None

    def show(self, frame: Image.Image) -> None:
        rows, columns = self._screen.get_size()
        if self._shown == (state := (frame.tobytes(), rows, columns)):
            return
        self._shown = state
        self._screen.cursor_goto(0, 0)
        for number, line in enumerate([*as_text(frame, columns, rows), _HINT][:rows]):
            self._screen.write_raw("\r\n" if number else "")
            self._screen.erase_end_of_line()
            self._screen.write(line)
        self._screen.erase_down()
        self._screen.flush()

    def read_keys(self, on_key: Callable[[Key], None]) -> None:
        """Waits briefly for keys."""
        if sys.platform == "win32":
            time.sleep(0.01)
            presses = self._keys.read_keys()
        elif select.select([self._keys.fileno()], [], [], _ESCAPE_WAIT_S)[0]:
            presses = self._keys.read_keys()
        else:
            presses = self._keys.flush_keys()
        for key in filter(None, map(_translate, presses)):
            on_key(key)
        if self._keys.closed:
            on_key(Key("quit"))
            time.sleep(_ESCAPE_WAIT_S)


def _translate(press: KeyPress) -> Key | None:
    if press.key == Keys.BracketedPaste:
        return Key("text", "\n".join(press.data.splitlines()))
    if press.key in _NAMED:
        return Key(_NAMED[press.key])
    return None if isinstance(press.key, Keys) else Key("text", press.key)


def has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


@contextmanager
def open_terminal() -> Iterator[Terminal]:
    """On the alternate screen, so that no word stays in the terminal's own scrollback."""
    keys, screen = create_input(), create_output()
    with keys.raw_mode():
        screen.enter_alternate_screen()
        screen.enable_bracketed_paste()
        screen.disable_autowrap()
        screen.hide_cursor()
        try:
            yield Terminal(keys, screen)
        finally:
            screen.show_cursor()
            screen.enable_autowrap()
            screen.disable_bracketed_paste()
            screen.quit_alternate_screen()
            screen.flush()
