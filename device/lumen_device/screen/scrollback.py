"""The conversation as lines on the screen. It lives in memory only.

Four lines fill faster than anyone reads, so the window moves down at a reader's pace.
"""

import re
import unicodedata

from lumen_device.screen.view import ROWS, TEXT_WIDTH
from lumen_device.screen.wrap import wrap

USER, MEMORY, NOTICE, ALARM = "> ", "★", "! ", "♪"
LINE_S, FIRST_PAGE_S = 0.9, 2.0
_MAX_LINES = 2000
_MAX_CHARACTERS = 4000
_MARKDOWN = re.compile(r"\*\*(?=[^\d\s])|(?<=\S)\*\*(?!\d)|^```\w*$|`|^#+ ", re.M)


class Scrollback:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._reply: str | None = None  # the one that is streaming
        self._reply_lines = range(0)
        self._top = 0
        self._skip_to = 0  # the window may go this far at once
        self._following = True  # and not being scrolled by the user
        self._fresh = False  # whether a message was just put up
        self._step_at = 0.0

    def add(self, mark: str, text: str, *, at_once: bool = True) -> None:
        """Unless `at_once`, the message waits its turn behind what is being read."""
        if self._reply is None and (excess := len(self._lines) - _MAX_LINES) > 0:
            del self._lines[:excess]
            self._top, self._skip_to = max(0, self._top - excess), max(0, self._skip_to - excess)
        if at_once:
            self._skip_to, self._following = len(self._lines), True
        self._fresh |= at_once
        self._lines += _laid_out(mark + text)

    def stream(self, token: str) -> None:
        if self._reply is None:
            self.add("", "")
            self._reply, self._reply_lines = "", range(len(self._lines), len(self._lines))
        self._reply += token
        lines, old = _laid_out(_MARKDOWN.sub("", self._reply.lstrip())), self._reply_lines
        self._lines[old.start : old.stop] = lines
        self._reply_lines = range(old.start, old.start + len(lines))

    def end_reply(self) -> None:
        self._reply = None

    def clear(self) -> None:
        self._lines, self._reply, self._top, self._skip_to = [], None, 0, 0

    def scroll(self, lines: int) -> None:
        self._top = self._skip_to = max(0, min(self._first() + lines, self._last_page))
        self._following = self._top == self._last_page

    def skip_to_end(self) -> None:
        self.scroll(len(self._lines))

    def pace(self, now: float) -> bool:
        """Moves on by a line when it is time to. True while there is more to come."""
        if self._fresh or self._top < self._first():
            self._step_at, self._fresh = now + FIRST_PAGE_S, False
        self._top = self._first()
        if self._top == self._last_page or not self._following:
            return False
        if now >= self._step_at:
            self._top, self._step_at = self._top + 1, now + LINE_S
        return True

    def window(self) -> tuple[tuple[str, ...], tuple[int, int]]:
        """The lines in view; then the number of the first, and how many there are in all."""
        first = self._first()
        return tuple(self._lines[first : first + ROWS]), (first, len(self._lines))

    def _first(self) -> int:
        return min(max(self._top, self._skip_to), self._last_page)

    @property
    def _last_page(self) -> int:
        return max(0, len(self._lines) - ROWS)


def _laid_out(text: str) -> list[str]:
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]}…{text[-_MAX_CHARACTERS // 2 :]}"
    return wrap(unicodedata.normalize("NFC", text), TEXT_WIDTH)
