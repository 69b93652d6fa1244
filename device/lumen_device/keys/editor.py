"""The input line, with its history. Both live in memory only."""

import re
from collections import deque

from lumen_common.text import HAN
from lumen_device.keys.key import Key

_HISTORY = 100
_LAST_WORD = re.compile(rf"\s*(?:[{HAN}]|[^\s{HAN}]*)")  # matched on the reversed text


class Editor:
    def __init__(self) -> None:
        self.text = ""
        self.cursor = 0
        self._history: deque[str] = deque(maxlen=_HISTORY)
        self._steps_back = 0
        self._unsent = ""

    def press(self, key: Key) -> None:
        match key.name:
            case "text":
                self._replace(self.cursor, self.cursor, key.text)
            case "backspace":
                self._replace(max(0, self.cursor - 1), self.cursor)
            case "delete":
                self._replace(self.cursor, self.cursor + 1)
            case "erase_word" if word := _LAST_WORD.match(self.text[: self.cursor][::-1]):
                self._replace(self.cursor - word.end(), self.cursor)
            case "erase_start":
                self._replace(0, self.cursor)
            case "erase_end":
                self._replace(self.cursor, len(self.text))
            case "left":
                self.cursor = max(0, self.cursor - 1)
            case "right":
                self.cursor = min(len(self.text), self.cursor + 1)
            case "home":
                self.cursor = 0
            case "end":
                self.cursor = len(self.text)
            case "up":
                self._recall(self._steps_back + 1)
            case "down":
                self._recall(self._steps_back - 1)

    def take(self) -> str:
        """Empties the line, and files it in the history."""
        line = self.text.strip()
        if line and (not self._history or self._history[-1] != line):
            self._history.append(line)
        self.discard()
        return line

    def discard(self) -> None:
        self.text, self.cursor, self._steps_back, self._unsent = "", 0, 0, ""

    def forget(self) -> None:
        self._history.clear()
        if self._steps_back:
            self.discard()

    def _replace(self, start: int, end: int, text: str = "") -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)

    def _recall(self, steps_back: int) -> None:
        if not 0 <= steps_back <= len(self._history):
            return
        if self._steps_back == 0:
            self._unsent = self.text
        self._steps_back = steps_back
        self._replace(0, len(self.text), self._history[-steps_back] if steps_back else self._unsent)
