"""Reads two texts side by side, with the other encoder that we trained."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from lumen_mind.understand._reading import Span
from lumen_models.encoder import MAX_TOKENS, Encoder, Scores, Token, Tokenizer, paired

AT_A_TIME = 2  # pairs, each on its own core
_FIRST_TOKENS, _ANSWER_TOKENS = 56, 14


@dataclass(frozen=True)
class Verdict:
    odds: float  # log-odds that the remark answers the question
    span: Span  # the words that do, if it does
    in_part: bool = False  # it gives one of the things that the question counts or adds up


class PairReader:
    def __init__(self, tokenizer: Tokenizer, encoder: Encoder) -> None:
        self._tokenizer, self._encoder = tokenizer, encoder

    def answers(self, question: str, remark: str) -> Verdict:
        scores, tokens, place = self._compare(question, remark)
        if not tokens:
            return Verdict(-np.inf, Span(0, 0, ""))
        spans = scores["first"][place] + scores["last"][place].T
        length = np.arange(len(tokens)) - np.arange(len(tokens))[:, None]
        spans[(length < 0) | (length >= _ANSWER_TOKENS)] = -np.inf
        first, last = divmod(int(spans.argmax()), len(tokens))
        words = remark[tokens[first].start : tokens[last].end].lstrip()
        end = tokens[last].end
        span = Span(end - len(words), end, words)
        return Verdict(_log_odds(scores, "answers"), span, bool(scores["in_part"][0, 0] > 0))

    def answers_each(self, question: str, remarks: Iterable[str]) -> list[Verdict]:
        with ThreadPoolExecutor(AT_A_TIME) as threads:
            return list(threads.map(lambda remark: self.answers(question, remark), remarks))

    def ends(self, value: str, told_in: str, later: str) -> float:
        """The chance that the later remark ends the fact with this value."""
        odds = _log_odds(self._compare(f"{value} = {told_in}", later)[0], "ends")
        return float(1 / (1 + np.exp(-odds)))

    def _compare(self, first: str, second: str) -> tuple[Scores, list[Token], slice]:
        lead = self._tokenizer.ids(first)[:_FIRST_TOKENS]
        tokens = self._tokenizer.split(second)[: MAX_TOKENS - len(lead) - 4]
        ids, place = paired(lead, [token.id for token in tokens])
        return self._encoder.scores(ids), tokens, place


def _log_odds(scores: Scores, head: str) -> float:
    """That the two texts are on the same matter, and that the head's verdict holds too."""
    matter, verdict = (float(scores[name][0, 0]) for name in (f"{head}_matter", head))
    return -float(np.logaddexp.reduce([-matter, -verdict, -matter - verdict]))
