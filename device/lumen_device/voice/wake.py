"""The wake phrase.

The opening of each stretch of speech is checked for it, by the keyword model where there is one,
and by the recognizer. In talk that never pauses, such as a radio's, a cheap spotter points out
further places to check.
"""

import re
import string
from collections import deque
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from lumen_device.voice.spelling import WORD, Spelling
from lumen_models.hearing import (
    FRAME,
    RATE,
    Keyword,
    Recognizer,
    Samples,
    Spotter,
    States,
    Transcription,
    likeness,
)

_PER_SECOND = RATE / FRAME
LEAD_IN = round(0.35 * _PER_SECOND)
_GAP = round(0.6 * _PER_SECOND)  # the longest pause within the phrase
_FOLLOW = round(0.4 * _PER_SECOND)  # a spotter fires before the last sound is over
_SPAN = round(3 * _PER_SECOND)
_SHORTEST = round(0.3 * _PER_SECOND)
_A_WORD = round(0.7 * _PER_SECOND)
# Of the recognizer's chance for the phrase. Between the two, its transcript decides.
_LIKELY, _POSSIBLE = 0.01, 0.0001
# Of the keyword model's log-odds. Below the first the recognizer is not asked, and above the last
# it need not be. From the second on it has only a veto, for what it finds all but impossible.
_UNLIKELY, _PROBABLE, _CERTAIN = -2.5, 1.0, 4.0
_IMPOSSIBLE = 1e-8
# Other people's speech is no more like the owner's tries than this. Likeness beyond it adds odds.
_STRANGERS, _ODDS_FOR_LIKENESS = 0.35, 10.0


class WakePhrase:
    """A phrase without a spotter is not English, and is known by its transcript alone."""

    def __init__(
        self,
        phrase: str,
        recognizer: Recognizer,
        spotter: Spotter | None,
        keyword: Keyword | None = None,
        tries: Sequence[States] = (),
    ) -> None:
        """`tries` are the owner's, as they were enrolled."""
        self._phrase, self._recognizer, self._spotter = string.capwords(phrase), recognizer, spotter
        self.keyword, self._tries, self._spelling = keyword, tries, Spelling(phrase)
        self._recent: deque[tuple[Samples, bool]] = deque(maxlen=_SPAN)
        self._opening = min(_SPAN, LEAD_IN + _A_WORD * max(2, len(WORD.findall(phrase))))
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
            while len(self._recent) > LEAD_IN:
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
            waking = self._confirm(self._spotter.began() + LEAD_IN * FRAME)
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
        end = self._spelling.end_in(text)
        if end is None:
            return text
        rest = re.sub(r"^[\s,.!?:;，。！？、—-]+", "", text[end:])
        return rest[:1].upper() + rest[1:]

    def _confirm(self, samples: int) -> Transcription | None:
        sound = np.concatenate([frame for frame, _ in self._recent])[-samples:]
        odds = self._odds(sound)
        if odds < _UNLIKELY:
            return None
        if odds >= _CERTAIN:
            return self._take(sound, self._phrase)
        chance = self._recognizer.chance(self._phrase, sound) if self._spotter else None
        if chance is None:
            take = self._take(sound)
            return take if self._spelling.end_in(take.text()) else None
        if chance >= (_IMPOSSIBLE if odds >= _PROBABLE else _LIKELY) or (
            chance >= _POSSIBLE and self._spelling.resembles(self._take(sound).text())
        ):
            return self._take(sound, self._phrase)
        return None

    def _odds(self, sound: Samples) -> float:
        """Even, without a keyword model."""
        if not self.keyword or (states := self._recognizer.states(sound)) is None:
            return 0.0
        features = self.keyword.features(states)
        nearest = sorted(likeness(sample, features) for sample in self._tries)[1:] or [0.0]
        familiar = max(0, fmean(nearest) - _STRANGERS)
        return self.keyword.odds(features) + _ODDS_FOR_LIKENESS * familiar

    def _take(self, sound: Samples, opening: str = "") -> Transcription:
        take = self._recognizer.begin(opening)
        take.feed(sound)
        return take
