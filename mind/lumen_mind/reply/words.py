"""The words, clauses and sentences of a reply that is still being written."""

import re
from typing import NamedTuple

from lumen_common.text import HAN, is_han

_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:['’][^\W{HAN}]+)*")
_PAUSE = re.compile(
    r"(?P<stop>(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)(?<!\bSt)(?<!\be\.g)(?<!^\d)(?<!\n\d)[.!?]+"
    r"[\"”)]?(?=\s)|[。！？]+[”」]?)|[,;:](?=\s)|[，；：—\n]"
)
_WORDS_A_HANZI = 0.6


class Word(NamedTuple):
    text: str  # in lower case
    start: int
    end: int
    specific: bool  # a number, or a name in mid-sentence

    @property
    def length(self) -> float:
        """In English words."""
        return _WORDS_A_HANZI if is_han(self.text) else 1


def words_of(text: str) -> list[Word]:
    found = []
    for match in _WORD.finditer(text):
        word, before = match[0].replace("’", "'"), text[max(0, match.start() - 2) : match.start()]
        follows = before[:1].isalnum() or before[:1] == ","
        named = word[0].isupper() and follows and word.partition("'")[0] != "I"
        found.append(Word(word.lower(), *match.span(), named or word[0].isdigit()))
    return found


def pauses(text: str) -> list[tuple[int, bool]]:
    """Where each whole clause ends, and whether its sentence ends there too."""
    return [(match.end(), bool(match["stop"])) for match in _PAUSE.finditer(text)]
