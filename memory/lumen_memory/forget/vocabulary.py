"""What dictionaries know of a word. Each loads when it is first needed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

_NAME_TAGS = ("nr", "ns", "nt", "nz")  # of people, places, organisations, and other names
_CONTEXT = 8  # hanzi on either side that decide where a word ends


@cache
def _english() -> Any:
    from spylls.hunspell import Dictionary

    return Dictionary.from_files("en_US")


@lru_cache(maxsize=1000)
def is_english(word: str) -> bool:
    """Whether the dictionary has it in this case: "bill", "Bill" and "Tim", but not "tim"."""
    return len(word) < 40 and bool(_english().lookup(word))


def is_chinese_word(hanzi: str) -> bool:
    import rjieba

    return len(rjieba.cut(hanzi, hmm=False)) == 1


def chinese_names(hanzi: str) -> list[str]:
    import rjieba

    return [word for word, tag in rjieba.tag(hanzi) if len(word) > 1 and tag.startswith(_NAME_TAGS)]


def is_in_longer_word(text: str, start: int, end: int) -> bool:
    """Whether these hanzi are part of another word, as 小米 is of 小米粥, or of a longer name."""
    offset = max(0, start - _CONTEXT)
    text, start, end = text[offset : end + _CONTEXT], start - offset, end - offset
    short = end - start < 3  # more hanzi seldom fall together by chance
    for first, last, tag in _words(text, guessing=False):
        holds = first <= start and end <= last and last - first > end - start
        straddles = first < start < last or first < end < last
        if holds or (short and straddles):
            return True
        ends_a_name = (first, last, tag) == (end, end + 1, "nr")
        if short and ends_a_name and chinese_names(text[start:end]):
            return True
    guessed = _words(text, guessing=True)
    return short and any(tag == "nr" and a == start and b > end for a, b, tag in guessed)


def _words(text: str, guessing: bool) -> Iterator[tuple[int, int, str]]:
    import rjieba

    start = 0
    for word, tag in rjieba.tag(text, hmm=guessing):
        yield start, start + len(word), tag
        start += len(word)
