"""From pinyin letters to the hanzi that they may mean."""

import lzma
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

_UMLAUT = re.compile(r"([jqxy]|[ln](?=ue))u")  # this u is a ü, which many type as v
_LONGEST_WORD = 24  # letters
_UNFINISHED_COST = 3.0  # against a word whose last syllable is only begun
_STRAY_COST = 30.0  # against a letter that is no pinyin at all


class Candidate(NamedTuple):
    text: str
    letters: int  # how many of the typed ones it stands for
    cost: float  # minus the log of its likelihood


class _Word(NamedTuple):
    text: str
    reading: str  # syllables, with spaces between
    weight: int


class Dictionary:
    def __init__(self) -> None:
        path = Path(__file__).with_name("dictionary") / "pinyin_simp.dict.yaml.xz"
        self._words: dict[str, list[_Word]] = defaultdict(list)
        syllables, total = set(), 0
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for text, reading, weight in (line.split("\t") for line in lines if "\t" in line):
                for spelling in {reading, _UMLAUT.sub(r"\1v", reading)}:
                    word = _Word(text, spelling, int(weight) + 1)
                    self._words[spelling.replace(" ", "")].append(word)
                    syllables.update(spelling.split())
                total += int(weight) + 1
        self._log_total = math.log(total)
        self._endings: dict[str, list[str]] = defaultdict(list)
        for syllable in sorted(syllables):
            for cut in range(1, len(syllable)):
                self._endings[syllable[:cut]].append(syllable[cut:])

    def candidates(self, typed: str) -> list[Candidate]:
        """The likeliest reading of it all, then the words that it may begin with, longest first."""
        starting = [list(self._starting_at(typed, start)) for start in range(len(typed))]
        best = [Candidate("", 0, 0.0)] * (len(typed) + 1)
        for start in reversed(range(len(typed))):
            stray = Candidate(typed[start].strip("'"), 1, _STRAY_COST)
            word = min(
                [*starting[start], stray], key=lambda w: w.cost + best[start + w.letters].cost
            )
            rest = best[start + word.letters]
            best[start] = Candidate(
                word.text + rest.text, len(typed) - start, word.cost + rest.cost
            )
        unique = {best[0].text: best[0]}
        for word in sorted(starting[0], key=lambda w: (-w.letters, w.cost)):
            unique.setdefault(word.text, word)
        return list(unique.values())

    def _starting_at(self, typed: str, start: int) -> Iterator[Candidate]:
        if typed[start] == "'":
            return
        for end in range(start + 1, min(len(typed), start + _LONGEST_WORD) + 1):
            if typed[end : end + 1] == "'":
                continue  # an apostrophe goes with the word before it
            parts = typed[start:end].split("'")
            letters, breaks = "".join(parts), set(accumulate(map(len, parts[:-1])))
            for word, penalty in self._spelt(letters, unfinished=end == len(typed)):
                if not breaks or breaks <= set(accumulate(map(len, word.reading.split()))):
                    cost = self._log_total - math.log(word.weight) + penalty
                    yield Candidate(word.text, end - start, cost)

    def _spelt(self, letters: str, *, unfinished: bool) -> Iterator[tuple[_Word, float]]:
        yield from ((word, 0.0) for word in self._words.get(letters, ()))
        for cut in range(len(letters) if unfinished else 0):
            for ending in self._endings.get(letters[cut:], ()):
                for word in self._words.get(letters + ending, ()):
                    if word.reading.rpartition(" ")[2] == letters[cut:] + ending:
                        yield word, _UNFINISHED_COST


@cache
def dictionary() -> Dictionary:
    return Dictionary()
