"""The wake phrase.

The recognizer checks the opening of each stretch of speech for it. In talk that never pauses, such
as a radio's, a cheap spotter points out further places to check.
"""

import re
import string
from collections import deque
from itertools import accumulate

import numpy as np

from lumen_common.text import HAN, folded, is_han
from lumen_models.hearing import FRAME, RATE, Recognizer, Samples, Spotter, Transcription

_PER_SECOND = RATE / FRAME
_LEAD_IN = round(0.35 * _PER_SECOND)
_GAP = round(0.6 * _PER_SECOND)  # the longest pause within the phrase
_FOLLOW = round(0.4 * _PER_SECOND)  # a spotter fires before the last sound is over
_SPAN = round(3 * _PER_SECOND)
_SHORTEST = round(0.3 * _PER_SECOND)
_A_WORD = round(0.6 * _PER_SECOND)
# Of the recognizer's chance for the phrase. Between the two, its transcript decides.
_LIKELY, _POSSIBLE = 0.01, 0.0001
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}_]+(?:'[a-z]+)?")
# Spellings that sound alike, since a recognizer spells a name as it pleases.
_ALIKE = [
    ("ch|ck|c|q", "k"),
    ("ph", "f"),
    ("[ae][iy]|a$", "e"),
    ("o[hwe]$", "o"),
    (r"(.)\1", r"\1"),
]


def _sound_of(word: str) -> str:
    if is_han(word):
        from pypinyin import lazy_pinyin

        return re.sub("(?<=[zcs])h|(?<=n)g", "", lazy_pinyin(word)[0])
    word = folded(word)
    for spelling, sound in _ALIKE:
        word = re.sub(spelling, sound, word)
    return word


def _consonants(sound: str) -> str:
    return re.sub("[aeiouyhw]+", "-", sound.translate(str.maketrans("gdb", "ktp")))


class WakePhrase:
    """A phrase without a spotter is not English, and is known by its transcript alone."""

    def __init__(self, phrase: str, recognizer: Recognizer, spotter: Spotter | None) -> None:
        self._phrase, self._recognizer, self._spotter = string.capwords(phrase), recognizer, spotter
        self._sound = "".join(map(_sound_of, _WORD.findall(phrase)))
        self._recent: deque[tuple[Samples, bool]] = deque(maxlen=_SPAN)
        self._opening = min(_SPAN, _LEAD_IN + _A_WORD * max(2, len(_WORD.findall(phrase))))
        self._quiet = self._length = 0
        self._due: int | None = None

    def reset(self) -> None:
        if self._length:
            self._restart_spotter()
        self._recent.clear()
        self._length = 0

    def watch(self, frame: Samples, voiced: bool) -> Transcription | None:
        """On waking, the utterance from the phrase on, so that no cut can clip its next word."""
        self._recent.append((frame, voiced))
        self._quiet = 0 if voiced else self._quiet + 1
        if not self._length and not voiced:
            while len(self._recent) > _LEAD_IN:
                self._recent.popleft()
            return None
        fresh = [frame] if self._length else [earlier for earlier, _ in self._recent]
        self._length += len(fresh)
        if self._spotter and self._spotter.feed(np.concatenate(fresh)) and self._due is None:
            self._due = self._length + _FOLLOW
        over, waking = self._quiet >= _GAP, None
        if self._length == self._opening or (over and self._length < self._opening):
            if sum(voiced for _, voiced in self._recent) >= _SHORTEST:
                waking = self._confirm(self._length * FRAME)
        elif self._spotter and self._due is not None and (over or self._length >= self._due):
            waking = self._confirm(self._spotter.began() + _LEAD_IN * FRAME)
            self._restart_spotter()
        if over or waking:
            self.reset()
        return waking

    def _restart_spotter(self) -> None:
        self._due = None
        if self._spotter:
            self._spotter.reset()

    def strip(self, text: str) -> str:
        """What follows the wake phrase, if the text starts with it."""
        end = self._find(text)
        if end is None:
            return text
        rest = re.sub(r"^[\s,.!?:;，。！？、—-]+", "", text[end:])
        return rest[:1].upper() + rest[1:]

    def _confirm(self, samples: int) -> Transcription | None:
        sound = np.concatenate([frame for frame, _ in self._recent])[-samples:]
        chance = self._recognizer.chance(self._phrase, sound) if self._spotter else None
        if chance is None:
            take = self._take(sound)
            return take if self._find(take.text()) else None
        if chance >= _LIKELY or (chance >= _POSSIBLE and self._resembles(self._take(sound).text())):
            return self._take(sound, self._phrase)
        return None

    def _take(self, sound: Samples, opening: str = "") -> Transcription:
        take = self._recognizer.begin(opening)
        take.feed(sound)
        return take

    def _resembles(self, text: str) -> bool:
        """A misheard phrase has other vowels, as in "hey, I go". A rhyme has other consonants.

        A last vowel that fades into the room may be lost, or be heard as in "hey, I call".
        """
        pattern = re.sub("-$", "(-[lmnr]?)?", _consonants(self._sound))
        openings = accumulate(map(_sound_of, _WORD.findall(text)[:6]))
        return any(re.fullmatch(pattern, _consonants(opening)) for opening in openings)

    def _find(self, text: str) -> int | None:
        """Where the phrase ends, if it starts at the first or second word."""
        words = list(_WORD.finditer(text[:200]))
        for start in range(min(2, len(words))):
            sound = ""
            for word in words[start:]:
                sound += _sound_of(word[0])
                if sound == self._sound:
                    return word.end()
                if len(sound) > len(self._sound):
                    break
        return None
