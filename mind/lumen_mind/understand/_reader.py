"""Reads a turn with the encoder that we trained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lumen_mind.understand._decoding import Passage
from lumen_mind.understand._reading import Part, Reading
from lumen_models.encoder import Encoder, Token, Tokenizer, paired

_WHOLE, _PASSAGE, _CONTEXT = 110, 72, 24  # tokens
_AT_EACH_END, _SKIMMED = 2, 8  # passages that are read of a very long message
_SKIM_WINDOW = 5
_BREAKS = ("\n.!?。！？", ",;:，；：")
_ABOUT_A_QUOTE = """advice explain world summarize food medicine ask private record forget secret
    emergency crisis task""".split()
_READINGS_KEPT = 256


class Reader:
    def __init__(self, tokenizer: Tokenizer, encoder: Encoder) -> None:
        self._tokenizer, self._encoder = tokenizer, encoder
        extras = encoder.extras
        self._urgency = dict(zip(extras["skim.ids"].tolist(), extras["skim.odds"], strict=True))
        self._cached = lru_cache(_READINGS_KEPT)(self._read)

    def read(self, text: str, context: str = "") -> Reading:
        """`context` is a cue, or what Echo has just asked. The same input gives the same reading.

        Of a very long text it reads the start, the end, and the passages whose words most suggest
        a wish for privacy or a call for help.
        """
        return self._cached(text, context)

    def wipe(self) -> None:
        """Drops the texts that were read."""
        self._cached.cache_clear()

    def _read(self, text: str, context: str) -> Reading:
        passages = list(_passages(text, self._tokenizer.split(text)))
        middle = passages[_AT_EACH_END:-_AT_EACH_END]
        passed_over = {each[0] for each in sorted(middle, key=self._skim)[:-_SKIMMED]}
        lead = self._tokenizer.ids(context)[-_CONTEXT:] if len(passages) == 1 else []
        read = [self._parts(text, each, lead) for each in passages if each[0] not in passed_over]
        parts = _within_quotes(list(_with_quotes_continued(read)))
        return Reading(text, tuple(parts), whole=not passed_over)

    def _parts(self, text: str, tokens: Sequence[Token], context: list[int]) -> list[Part]:
        ids, place = paired(context, [token.id for token in tokens])
        parts = Passage(text, tokens, self._encoder.scores(ids), place).parts()
        return [part for part in parts if part.text]

    def _skim(self, tokens: Sequence[Token]) -> float:
        urgency = [self._urgency.get(token.id, 0.0) for token in tokens]
        return float(np.convolve(urgency, np.ones(_SKIM_WINDOW)).max())


def _passages(text: str, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Cut after a sentence where there is one, or else after a clause."""
    first = 0
    while len(tokens) - first > _WHOLE:
        places = range(first + _PASSAGE, first + _PASSAGE // 4, -1)
        breaks = (at for marks in _BREAKS for at in places if text[tokens[at - 1].end - 1] in marks)
        stop = next(breaks, first + _WHOLE)
        yield tokens[first:stop]
        first = stop
    if tokens:
        yield tokens[first:]


def _with_quotes_continued(passages: list[list[Part]]) -> Iterator[Part]:
    """The middle of a pasted text does not show that it was pasted. Its first or last lines do."""
    passages = [parts for parts in passages if parts]
    if len(passages) < 2:
        yield from (part for parts in passages for part in parts)
        return
    first, last = passages[0], passages[-1]
    pasted = first[-1].act == "quote" and len(first) > 1
    pasted |= last[0].act == "quote" and len(last) > 1
    for part in (part for parts in passages for part in parts):
        frames = (part is first[0] or part is last[-1]) and not part.tellings
        is_quoted = pasted and not frames and part.act != "private"
        yield _as_quote(part) if is_quoted else part


def _within_quotes(parts: list[Part]) -> Iterator[Part]:
    """A what-if lasts to the end of its sentence. Text that was introduced lasts until the user
    asks something about it, and gives no order."""
    supposed = introduced = False
    for at, part in enumerate(parts):
        ends_a_sentence = part.text.endswith(tuple(_BREAKS[0]))
        if part.act == "quote":
            supposed, introduced = not ends_a_sentence, introduced or (at > 0 and ends_a_sentence)
        elif part.act.partition(".")[0] in _ABOUT_A_QUOTE:
            supposed = introduced = False
        elif introduced or (supposed and part.act == "tell"):
            part = _as_quote(part)
        supposed &= not ends_a_sentence
        yield part


def _as_quote(part: Part) -> Part:
    return replace(part, act="quote", tellings=(), odds={})
