"""Finds whole words in text that a person sees."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from lumen_common.text import HAN, Folded, is_han
from lumen_memory.forget.vocabulary import is_english, is_in_longer_word
from lumen_memory.store import Span

_LETTER = re.compile(rf"[^\W{HAN}_]|[\u0300-\u036f]")
_MARKUP = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>\n]{0,500})?/?>|\]\([^()\s]{1,500}\)")
# A number that is written in parts: a date, a time, a decimal, thousands.
_COMPOUND_NUMBER = re.compile(
    r"(?<!\d)(?:\d{4}-\d\d-\d\d(?:t[\d:+-]+)?|\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.:/]\d+)+)"
)


class Found(NamedTuple):
    mentions: list[Span]
    lookalikes: list[Span]  # spelt the same, but probably another word or markup


class Words:
    """Words or phrases to look for."""

    def __init__(self, phrases: Iterable[str], names: Iterable[str] = ()) -> None:
        """`names` are those that the memory knows. One of them is no mention of a shorter one."""
        self.phrases = tuple(dict.fromkeys(filter(None, map(str.strip, phrases))))
        self._patterns = {phrase: re.compile(_pattern(phrase)) for phrase in self.phrases}
        self._any = re.compile("|".join(p.pattern for p in self._patterns.values()) or "(?!)")
        known = {Folded(name).text for name in names if is_han(name) and len(name) <= 4}
        self._names = [n for n in known if self._any.search(n) and not self._any.fullmatch(n)]

    def may_be_in(self, text: str | None) -> bool:
        """A quick look, which lets through all that `find` would."""
        return bool(text and self._any.search(Folded(text).text))

    def are_in(self, text: str) -> bool:
        return bool(self.find(text).mentions)

    def find(self, text: str) -> Found:
        plain, found = Folded(text), Found([], [])
        if not self._any.search(plain.text):
            return found
        numbers, markup = (
            [match.span() for match in pattern.finditer(plain.text)]
            for pattern in (_COMPOUND_NUMBER, _MARKUP)
        )
        for phrase, pattern in self._patterns.items():
            for start, end in _whole_words(pattern, plain.text):
                if _is_within(numbers, start, end):
                    continue
                span = plain.span(start, end)
                is_other = (
                    _is_within(markup, start, end)
                    or _is_common_word(phrase, text[slice(*span)])
                    or self._is_part(plain.text, start, end)
                )
                (found.lookalikes if is_other else found.mentions).append(span)
        return Found(sorted(found.mentions), sorted(found.lookalikes))

    def _is_part(self, text: str, start: int, end: int) -> bool:
        if not (is_han(text[start]) and is_han(text[end - 1])):
            return False
        return is_in_longer_word(text, start, end) or any(
            name in text[max(0, end - len(name)) : start + len(name)] for name in self._names
        )


def _pattern(phrase: str) -> str:
    """Across line breaks, and for a word that is no name, in the plural too."""
    plain = " ".join(Folded(phrase).text.split())
    if not plain:
        return "(?!)"
    pattern = ""
    for this, following in pairwise(plain + " "):
        pattern += r"[\s_-]+" if this == " " else re.escape(this)
        pattern += r"\n?" * (is_han(this) and is_han(following))
    if phrase.islower() and re.search("[a-z]{3}$", plain):
        pattern += "(?:es)?" if plain.endswith(("s", "x", "z", "ch", "sh")) else "s?"
    return pattern


def _whole_words(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    place = 0
    while match := pattern.search(text, place):
        start, end = match.span()
        is_whole = not (_runs_on(text, start) or _runs_on(text, end) or text.startswith("'t", end))
        if is_whole:
            yield start, end
        place = end if is_whole else start + 1


def _runs_on(text: str, edge: int) -> bool:
    return bool(edge and _LETTER.match(text, edge - 1) and _LETTER.match(text, edge))


def _is_within(spans: list[Span], start: int, end: int) -> bool:
    """Whether one of the spans, which are in order, holds this one and more."""
    index = bisect_right(spans, start, key=lambda span: span[0]) - 1
    return index >= 0 and end <= spans[index][1] and spans[index] != (start, end)


def _is_common_word(phrase: str, written: str) -> bool:
    """Whether a name was sought, and this is the ordinary word that is spelt like it."""
    return phrase.istitle() and phrase.isalpha() and written.islower() and is_english(written)
