"""Turns the turn encoder's scores for one passage into parts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import cast

import numpy as np
from numpy.typing import NDArray

from lumen_common.odds import softmax
from lumen_common.text import is_han
from lumen_memory.profile import State
from lumen_mind.understand._reading import Part, Span, Telling
from lumen_models.encoder import ACTS, ATTRIBUTES, KINDS, SLOTS, STATES, Scores, Token

Floats = NDArray[np.float32]
_TOKEN_EVIDENCE = 0.3  # neighbours agree, so each token counts for less than a cut between parts
_SURE_CUT, _CUT_COSTS = 2.5, 0.5  # log-odds
_SURE_KIND = 0.6
# A token's chance of no mark, below which it has one. Its chance of being a value, above which it
# starts one, and above which it goes on with one.
_UNMARKED, _STARTS_A_VALUE, _GOES_ON = 0.55, 0.22, 0.25
_MAY_TELL, _WORTH_NAMING = 0.15, 0.01
_FIRST_VALUE = 1 + len(SLOTS)  # in KINDS
_AROUND_A_SPAN = " \t\n,.;:!?\"“”'‘’「」，。；：！？、"
# In log-odds. The training data has as many orders and alarms as talk, and an ordinary day has not.
_RARER = 0.8
_COMMON = ("chat", "world", "advice", "explain", "quote", "tell", "ask", "yes", "no", "answer")
_NEVER_TO_MISS = ("forget", "private", "crisis")
_ACT_PRIOR = np.array(
    [-_RARER * (act.partition(".")[0] not in (*_COMMON, *_NEVER_TO_MISS)) for act in ACTS],
    np.float32,
)
# Of other attributes, two words side by side are one value 200 times as often as two.
_BESIDE_A_VALUE = ("=date", "=amount", "=dose", "=name", "=age")
_OWNERS = ("who", "=pet")
# Log-odds for an owner who is named in the value's own part, and more for one just before it.
_IN_ITS_PART, _JUST_BEFORE = 5.0, 5.0
_STATE_PRIOR = np.array([0.5 * (state == "now") for state in STATES], np.float32)
_WRONG, _FIX = STATES.index("wrong"), STATES.index("fix")


@dataclass(frozen=True)
class _Found:
    tokens: range
    span: Span
    kind: str
    confidence: float
    clarity: float


class Passage:
    """`scores` has a row for each of the encoder's inputs, and `tokens` stand at `place`."""

    def __init__(self, text: str, tokens: Sequence[Token], scores: Scores, place: slice) -> None:
        self._text, self._tokens = text, tokens
        self._scores = {head: rows[place] for head, rows in scores.items()}
        self._scores["act"] = self._scores["act"] + _ACT_PRIOR
        self._user = scores["owns"][0]
        self._kinds = softmax(self._scores["kind"])

    def parts(self) -> list[Part]:
        stretches: list[range] = []
        for start, stop in pairwise([*self._cuts(), len(self._tokens)]):
            if stretches and self._are_one_sum(stretches[-1], range(start, stop)):
                start = stretches.pop().start
            stretches.append(range(start, stop))
        odds = [softmax(self._mean("act", stretch)) for stretch in stretches]
        found = [list(self._spans(s, o)) for s, o in zip(stretches, odds, strict=True)]
        owners = [span for spans in found for span in spans if span.kind in _OWNERS]
        return [self._part(*each, owners) for each in zip(stretches, odds, found, strict=True)]

    def _cuts(self) -> list[int]:
        """Where each part starts, on the likeliest path of acts."""
        acts = _TOKEN_EVIDENCE * np.log(softmax(self._scores["act"]) + 1e-9)
        goes_on, opens = np.log(softmax(self._scores["opens_part"]) + 1e-9).T
        best, paths = acts[0], [[0]] * len(ACTS)
        for at in range(1, len(self._tokens)):
            leader = int(best.argmax())
            stay, cut = best + goes_on[at], best[leader] + opens[at] - self._cost_of_a_cut(at)
            fresh = [*paths[leader], at]
            paths = [fresh if anew else path for anew, path in zip(cut > stay, paths, strict=True)]
            best = np.maximum(stay, cut) + acts[at]
        return paths[int(best.argmax())]

    def _are_one_sum(self, first: range, second: range) -> bool:
        """Whether both are arithmetic, with no punctuation between."""
        acts = {ACTS[int(self._mean("act", stretch).argmax())] for stretch in (first, second)}
        return acts == {"calculate"} and self._text[self._tokens[first[-1]].end - 1].isalnum()

    def _cost_of_a_cut(self, at: int) -> float:
        """No part starts inside a word, and none is only punctuation."""
        start = self._tokens[at].start
        before, after = (
            self._text[self._tokens[0].start : start],
            self._text[start : self._tokens[-1].end],
        )
        has_words = any(map(str.isalnum, before)) and any(map(str.isalnum, after))
        return _CUT_COSTS if has_words and not self._inside_a_word(at) else np.inf

    def _spans(self, stretch: range, odds: Floats) -> Iterator[_Found]:
        telling, act = _telling(odds), ACTS[int(odds.argmax())]
        last = len(KINDS) if telling > _MAY_TELL else _FIRST_VALUE
        for run in self._runs(stretch, telling > _MAY_TELL):
            marked = 1 - self._kinds[run, 0]
            chances = marked @ self._kinds[run] / marked.sum()
            kind, tokens = 1 + int(chances[1:last].argmax()), range(run[0], run[-1] + 1)
            alike = chances[_FIRST_VALUE:] if kind >= _FIRST_VALUE else chances[1:_FIRST_VALUE]
            if act.startswith("set.") and int(chances[1:].argmax()) + 1 >= _FIRST_VALUE:
                kind, alike = KINDS.index("text"), chances[1:]  # Echo's name is no fact of theirs
            if (span := self._span(tokens, _AROUND_A_SPAN)).text and alike.sum() > 0.2:
                total = float(alike.sum())
                yield _Found(tokens, span, KINDS[kind], total, float(chances[kind]) / total)

    def _runs(self, stretch: range, tells: bool) -> list[list[int]]:
        """The tokens of each span. Less is asked of those that go on from a value."""
        values = self._kinds[:, _FIRST_VALUE:].sum(1) * tells
        runs: list[list[int]] = []
        for at in stretch:
            follows = bool(runs) and runs[-1][-1] == at - 1
            if self._inside_a_word(at) and follows:
                runs[-1].append(at)
            elif self._kinds[at, 0] < _UNMARKED or values[at] > _STARTS_A_VALUE:
                if follows and not self._opens_a_span(at):
                    runs[-1].append(at)
                else:
                    runs.append([at])
        taken = {at for run in runs for at in run}
        for run in runs:
            is_value = values[run].mean() > (1 - self._kinds[run, 0]).mean() / 2
            for step, edge in ((-1, 0), (1, -1)):
                while (at := run[edge] + step) in stretch and at not in taken:
                    seam = max(at, run[edge])
                    least = _WORTH_NAMING if self._inside_a_chinese_word(seam) else _GOES_ON
                    if not (self._inside_a_word(seam) or (is_value and values[at] > least)):
                        break
                    run.insert(len(run) * (step > 0), at)
                    taken.add(at)
        joined: list[list[int]] = []
        for run in runs:
            if joined and self._goes_on(joined[-1][-1], run[0]):
                run = joined.pop() + run
            joined.append(run)
        return joined

    def _goes_on(self, before: int, after: int) -> bool:
        """Whether two runs are one span. Of "Ann's boss", the reader may mark only the nouns."""
        if before == after - 1:
            return not self._opens_a_span(after)
        kinds = {KINDS[1 + int(self._kinds[at, 1:].argmax())] for at in (before, after)}
        between = self._text[self._tokens[before].end : self._tokens[after].start]
        return kinds == {"who"} and between.strip() in ("'s", "’s")

    def _opens_a_span(self, at: int) -> bool:
        """Only in a list do two spans of one kind often stand side by side."""
        goes_on, opens = self._scores["opens_span"][at]
        before, kind = (KINDS[1 + int(self._kinds[n, 1:].argmax())] for n in (at - 1, at))
        if self._inside_a_word(at):
            return False
        if before[0] == kind[0] == "=" and (before == kind or self._inside_a_chinese_word(at)):
            return False
        if before[0] == kind[0] == "=" and {before, kind}.isdisjoint(_BESIDE_A_VALUE):
            return bool(opens - goes_on > _SURE_CUT)
        if before != kind and self._kinds[at - 1 : at + 1, 1:].max(1).min() > _SURE_KIND:
            return True
        return bool(opens - goes_on > (_SURE_CUT if before == kind != "item" else 0))

    def _inside_a_chinese_word(self, at: int) -> bool:
        start = self._tokens[at].start
        seam = self._text[max(start - 1, 0) : start + 1]
        return len(seam) == 2 and all(map(is_han, seam)) and start not in self._word_starts

    @cached_property
    def _word_starts(self) -> set[int]:
        import rjieba  # its dictionary takes memory that English does not need

        first = self._tokens[0].start
        words = rjieba.cut(self._text[first : self._tokens[-1].end], hmm=False)
        return {*accumulate(map(len, words), initial=first)}

    def _part(
        self, stretch: range, odds: Floats, found: list[_Found], owners: list[_Found]
    ) -> Part:
        slots = defaultdict(list)
        for each in found:
            if each.kind in SLOTS:
                slots[each.kind].append(each.span)
        tellings = (
            Telling(
                value.kind[1:],
                value.span,
                self._state(value, found),
                self._owner(value, owners, stretch),
                _key_of(value, found),
                value.confidence * _telling(odds),
                value.clarity,
            )
            for value in found
            if value.kind not in SLOTS
        )
        return Part(
            ACTS[int(odds.argmax())],
            self._span(stretch, " \t\n"),
            {slot: tuple(spans) for slot, spans in slots.items()},
            tuple(tellings),
            ["", *ATTRIBUTES][int(self._mean("asked", stretch).argmax())],
            {ACTS[n]: float(odds[n]) for n in np.flatnonzero(odds > _WORTH_NAMING)},
        )

    def _state(self, value: _Found, found: list[_Found]) -> State:
        """Of two values in a correction, one is the slip and the other puts it right."""
        alike = (each for each in found if each.kind == value.kind)
        odds = {each: self._mean("state", each.tokens) + _STATE_PRIOR for each in alike}
        corrections = [each for each in odds if odds[each].argmax() in (_WRONG, _FIX)]
        if value in corrections and len(corrections) == 2:
            right = max(corrections, key=lambda each: odds[each][_FIX] - odds[each][_WRONG])
            return "fix" if value is right else "wrong"
        return cast(State, STATES[int(odds[value].argmax())])

    def _owner(self, value: _Found, owners: list[_Found], stretch: range) -> Span | None:
        others = [owner for owner in owners if owner is not value]
        keys = [self._user, *(self._scores["owns"][owner.tokens[0]] for owner in others)]
        odds = np.stack(keys) @ self._scores["seeks"][value.tokens[0]] / len(self._user) ** 0.5
        if not odds.argmax():
            return None
        near = [
            (owner.tokens[0] in stretch)
            * (_IN_ITS_PART + _JUST_BEFORE * (owner.tokens.stop == value.tokens.start))
            for owner in others
        ]
        return others[int((odds[1:] + near).argmax())].span

    def _mean(self, head: str, tokens: range) -> Floats:
        return np.asarray(self._scores[head][tokens.start : tokens.stop].mean(0))

    def _inside_a_word(self, at: int) -> bool:
        start = self._tokens[at].start
        seam = self._text[max(start - 1, 0) : start + 1]
        return at > 0 and seam.isascii() and seam.isalnum()

    def _span(self, tokens: range, unwanted: str) -> Span:
        start, end = self._tokens[tokens[0]].start, self._tokens[tokens[-1]].end
        words = self._text[start:end].lstrip(unwanted)
        start = end - len(words)
        words = words.rstrip(unwanted)
        return Span(start, start + len(words), words)


def _key_of(value: _Found, found: list[_Found]) -> Span | None:
    """The nearest key before the value, or else after it."""
    keys = [each.span for each in found if each.kind == "key"]
    before = [key for key in keys if key.start < value.span.start]
    return min(before or keys, key=value.span.distance, default=None)


def _telling(odds: Floats) -> float:
    return float(odds[ACTS.index("tell")] + odds[ACTS.index("remember")])
