"""A key press, whichever keyboard it came from."""

from dataclasses import dataclass
from typing import Literal

KeyName = Literal[
    "text", "enter", "escape", "backspace", "delete", "erase_word", "erase_start", "erase_end",
    "left", "right", "home", "end", "up", "down", "pageup", "pagedown",
    "pinyin", "mute", "talk", "keys", "quit",
]  # fmt: skip

WITH_CONTROL: dict[str, KeyName] = {
    " ": "pinyin",
    "a": "home",
    "b": "left",
    "c": "escape",
    "d": "delete",
    "e": "end",
    "f": "right",
    "k": "erase_end",
    "n": "down",
    "p": "up",
    "t": "talk",
    "u": "erase_start",
    "w": "erase_word",
}


@dataclass(frozen=True)
class Key:
    name: KeyName
    text: str = ""  # a character, or a whole paste
