"""Finding words in a folded text, and where they lie in the original."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property

from lumen_common.text.words import folded

_UNUSUAL = re.compile("[^\x00-\x7f\u4e00-\u9fff]")


class _Characters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", folded(chr(code)))
        return self[code]


_CHARACTERS = _Characters()


class Folded:
    """A folded text that knows its way back. Accents stand apart from their letters in it."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.text = original.lower() if original.isascii() else original.translate(_CHARACTERS)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the folded text lies in the original."""
        first = self._source(start)
        return first, self._source(end - 1) + 1 if end > start else first

    def _source(self, place: int) -> int:
        index = bisect_right(self._resized, place, key=lambda resized: resized[0]) - 1
        if index < 0:
            return place
        _, end, source = self._resized[index]
        return source if place < end else source + 1 + place - end

    @cached_property
    def _resized(self) -> list[tuple[int, int, int]]:
        """For each character that folds to several or to none: their span, and its own place."""
        found, shift = [], 0
        for match in _UNUSUAL.finditer(self.original):
            if (length := len(_CHARACTERS[ord(match[0])])) != 1:
                start = match.start() + shift
                found.append((start, start + length, match.start()))
                shift += length - 1
        return found
