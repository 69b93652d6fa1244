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

from lumen_device.keys.own_words import OwnWords

_UMLAUT = re.compile(r"([jqxy]|[ln](?=ue))u")  # this u is a ü, which many type as v
_LONGEST_WORD = 24  # letters
_UNFINISHED_COST = 3.0  # against a word whose last syllable is only begun
_LONGEST_SYLLABLE = 6
_A_USE = 10_000  # in the dictionary's weights, what one use by the owner is worth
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
        self._hanzi = {
            syllable: [word for word in self._words[syllable] if len(word.text) == 1]
            for syllable in syllables
        }
        self._usual_weight: dict[str, int] = {}  # of each hanzi's commonest reading
        for word in (word for words in self._hanzi.values() for word in words):
            self._usual_weight[word.text] = max(word.weight, self._usual_weight.get(word.text, 0))
        self._log_total = math.log(total)
        self._endings: dict[str, list[str]] = defaultdict(list)
        for syllable in sorted(syllables):
            for cut in range(1, len(syllable)):
                self._endings[syllable[:cut]].append(syllable[cut:])

    def candidates(self, typed: str, own: OwnWords) -> list[Candidate]:
        """The likeliest reading of it all, then the words that it may begin with, longest first."""
        starting = [
            self._with_own(list(self._starting_at(typed, start)), typed[start:], own)
            for start in range(len(typed))
        ]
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

    def _with_own(self, words: list[Candidate], typed: str, own: OwnWords) -> list[Candidate]:
        """Adds the owner's words that the letters begin with. Each use makes one likelier."""
        costs = {(word.text, word.letters): word.cost for word in reversed(words)}
        for text, letters, share in self._own_at(typed, own):
            usual = math.exp(-costs.get((text, letters), math.inf))
            learned = share * own.uses[text] * _A_USE / math.exp(self._log_total)
            words.append(Candidate(text, letters, -math.log(usual + learned)))
        return words

    def _own_at(
        self, typed: str, own: OwnWords, begun: str = "", start: int = 0, share: float = 1.0
    ) -> Iterator[tuple[str, int, float]]:
        """Each word, its letters, and how usual it is to read its hanzi so."""
        for end in range(start + 1, min(len(typed), start + _LONGEST_SYLLABLE) + 1):
            letters, after = typed[start:end], end + (typed[end : end + 1] == "'")
            endings = self._endings.get(letters, ()) if begun and end == len(typed) else ()
            for ending in ("", *endings):
                for hanzi in self._hanzi.get(letters + ending, ()):
                    if (text := begun + hanzi.text) in own.beginnings:
                        usual = share * hanzi.weight / self._usual_weight[hanzi.text]
                        usual *= math.exp(-_UNFINISHED_COST) if ending else 1
                        if text in own.uses:
                            yield text, after, usual
                        yield from self._own_at(typed, own, text, after, usual)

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
