"""All that one frame depends on."""

from dataclasses import dataclass
from typing import Literal

WIDTH, HEIGHT = 128, 64
# The picture is this much smaller than the panel, so that it can move against burn-in.
MAX_SHIFT = 2
TEXT_WIDTH = 122
ROWS = 4  # of conversation, above the input line

Mood = Literal[
    "waking", "idle", "sleepy", "listening", "thinking", "speaking", "remembering", "ringing"
]


@dataclass(frozen=True)
class Picker:
    """Pinyin being typed, and one page of what it may mean."""

    letters: str
    candidates: tuple[str, ...]
    chosen: int
    more: bool


@dataclass(frozen=True)
class View:
    scene: Literal["rest", "chat", "code", "blank"]
    mood: Mood = "idle"
    beat: int = 0  # counts quarter seconds, for what moves
    shift: tuple[int, int] = (1, 1)
    muted: bool = False
    lines: tuple[str, ...] = ()
    scroll: tuple[int, int] = (0, 0)  # the first line shown, and how many there are
    typed: str = ""
    cursor: int = 0
    cursor_lit: bool = False
    pinyin: bool = False
    picker: Picker | None = None
    caption: str = ""  # takes the place of an empty input line
    clock: str = ""
    code: str = ""
