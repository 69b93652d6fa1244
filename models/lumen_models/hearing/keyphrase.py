"""Spots an English phrase with pocketsphinx, whose package brings its own small model."""

import re

from pocketsphinx import Decoder

from lumen_models.hearing.interface import RATE, Samples, Spotter, to_pcm

_STEP = RATE // 100  # the samples in one of its frames
_THRESHOLD = 1e-15  # lenient, because a recognizer checks every find


class Keyphrase:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._fed = decoder, 0
        self._start: int | None = None
        decoder.start_utt()

    def feed(self, samples: Samples) -> bool:
        self._decoder.process_raw(to_pcm(samples))
        self._fed += len(samples)
        for find in self._decoder.seg() or ():  # a find comes and goes while it is being refined
            self._start = find.start_frame * _STEP
        return self._start is not None

    def began(self) -> int:
        return self._fed - (self._start or 0)

    def reset(self) -> None:
        self._decoder.end_utt()
        self._decoder.start_utt()
        self._fed, self._start = 0, None


def spotter_for(phrase: str) -> Spotter | None:
    """None if the phrase has a word that the English dictionary lacks."""
    words = re.findall(r"[\w']+", phrase.lower())
    decoder = Decoder(lm=None, loglevel="FATAL", samprate=RATE, kws_threshold=_THRESHOLD)
    if not all(map(decoder.lookup_word, words)):
        return None
    decoder.add_keyphrase("wake", " ".join(words))
    decoder.activate_search("wake")
    return Keyphrase(decoder)
