"""The pair reader's task: does this remark answer that question, and does it end that fact?

Each verdict is two in a row: whether the texts are on the same matter, and if so whether the one
answers or ends the other. As one, the near misses teach that shared words speak against it.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch
from markup import is_chinese
from remarks import Block, Remark
from torch import Tensor
from torch.nn import functional

from lumen_models.encoder import MAX_TOKENS, Tokenizer, paired

VERDICTS = ("answers", "ends")
HEADS = dict.fromkeys([*VERDICTS, "answers_matter", "ends_matter", "in_part", "first", "last"], 1)
_KINDRED = ({"job", "employer", "school"}, {"like", "hobby", "routine"}, {"kin", "friend"})
_FAR_SHARE, _NEAR_SHARE = 0.85, 0.8  # of the possible negatives, in one epoch
_ASKED_SHARE = 0.75  # of the strays, those with a question


@dataclass(frozen=True)
class Pair:
    ids: list[int]
    head: str
    holds: bool
    same_matter: bool | None = True  # None if the data does not say
    span: tuple[int, int] | None = None  # the first and last token of the answer
    in_part: bool = False  # it is one of the things that the question counts or adds up


def pairs(tokenizer: Tokenizer, blocks: Sequence[Block], *, far: bool = True) -> list[Pair]:
    """With `far`, unrelated remarks are added, which are drawn anew at each call."""
    found = (pair for block in blocks for pair in _pairs(tokenizer, block, blocks if far else []))
    return [pair for pair in found if len(pair.ids) <= MAX_TOKENS]


def strays(tokenizer: Tokenizer, blocks: Sequence[Block], count: int) -> list[Pair]:
    """Questions and facts, each beside a remark that has nothing to do with it."""
    found = []
    for block in random.choices([block for block in blocks if block.told.marks], k=count):
        other = _unrelated(block, blocks)
        questions = [*dict(block.answered), *block.unanswered]
        if questions and other.told.marks and random.random() < _ASKED_SHARE:
            texts = "answers", random.choice(questions), other.told.text
        else:
            texts = "ends", _as_fact(block.told), random.choice([*other.ending, other.told]).text
        found.append(_pair(tokenizer, *texts, False, False))
    return [pair for pair in found if len(pair.ids) <= MAX_TOKENS]


def most_misjudged(
    judged: Iterable[tuple[dict[str, Tensor], Sequence[Pair]]], share: float
) -> list[Pair]:
    """Of strays. Few fool the reader, but in a whole memory one of them will."""
    odds = [
        each
        for scores, batch in judged
        for each in zip(log_odds(verdicts(scores, batch)).tolist(), batch, strict=True)
    ]
    odds.sort(key=lambda each: -each[0])
    return [pair for _, pair in odds[: int(len(odds) * share)]]


def _pair(
    tokenizer: Tokenizer,
    head: str,
    first: str,
    second: str,
    holds: bool,
    near: bool | None,
    answer: str = "",
) -> Pair:
    tokens = tokenizer.split(second)
    ids, place = paired(tokenizer.ids(first), [token.id for token in tokens])
    start = second.lower().find(answer.lower()) if answer else -1
    inside = [
        at
        for at, token in enumerate(tokens, place.start)
        if start >= 0 and token.end > start and token.start < start + len(answer)
    ]
    return Pair(ids, head, holds, near, (inside[0], inside[-1]) if inside else None)


def _pairs(tokenizer: Tokenizer, block: Block, blocks: Sequence[Block]) -> Iterator[Pair]:
    pair, told = partial(_pair, tokenizer), block.told
    for question, answer in [*block.answered, *block.in_part]:
        answers = pair("answers", question, told.text, True, True, answer)
        yield replace(answers, in_part=(question, answer) in block.in_part)
        if blocks and random.random() < _FAR_SHARE:
            idle = block.idle and random.random() < 0.15
            other = block.idle[0] if idle else _unrelated(block, blocks).told.text
            yield pair("answers", question, other, False, None if idle else False)
    for question in block.unanswered:
        if len(block.unanswered) == 1 or random.random() < _NEAR_SHARE:
            yield pair("answers", question, told.text, False, None)
    if not told.marks:
        return
    fact = _as_fact(told)
    for later in block.ending:
        yield pair("ends", fact, later.text, True, True)
    for later in block.keeping:
        yield pair("ends", fact, later.text, False, True if blocks else None)
    if blocks and block.ending and random.random() < _FAR_SHARE:
        far = _unrelated(block, blocks)
        yield pair("ends", fact, random.choice([*far.ending, far.told]).text, False, False)


def _as_fact(told: Remark) -> str:
    """As `PairReader.ends` words it."""
    return f"{told.text[told.marks[0].start : told.marks[0].end]} = {told.text}"


def _unrelated(block: Block, blocks: Sequence[Block]) -> Block:
    """One in the same language, on other topics."""
    topics = {mark.topic for mark in block.told.marks}
    topics |= {topic for kin in _KINDRED if kin & topics for topic in kin}
    while True:
        other = random.choice(blocks)
        same_language = is_chinese(other.told.text) == is_chinese(block.told.text)
        if same_language and not topics & {mark.topic for mark in other.told.marks}:
            return other


def verdicts(scores: dict[str, Tensor], batch: Sequence[Pair]) -> Tensor:
    """For each pair, the log-odds of the same matter, and of the verdict given that."""
    heads = ((f"{pair.head}_matter", pair.head) for pair in batch)
    odds = [scores[head][row, 0, 0] for row, both in enumerate(heads) for head in both]
    return torch.stack(odds).reshape(-1, 2)


def log_odds(both: Tensor) -> Tensor:
    """That both hold."""
    return -torch.cat([-both, -both.sum(1, keepdim=True)], 1).logsumexp(1)


def loss(scores: dict[str, Tensor], batch: Sequence[Pair]) -> Tensor:
    def missed(odds: Tensor, holds: list[bool]) -> Tensor:
        wanted = torch.tensor(holds).float() * 0.98 + 0.01
        return functional.binary_cross_entropy_with_logits(odds, wanted, reduction="sum")

    both = verdicts(scores, batch)
    known = [row for row, pair in enumerate(batch) if pair.same_matter is not None]
    total = missed(log_odds(both), [pair.holds for pair in batch])
    total = total + 0.5 * missed(both[known, 0], [bool(batch[row].same_matter) for row in known])
    answers = [row for row, pair in enumerate(batch) if pair.span]
    total = total + 0.5 * missed(
        scores["in_part"][answers, 0, 0], [batch[r].in_part for r in answers]
    )
    for row, pair in enumerate(batch):
        for head, at in zip(("first", "last"), pair.span or (), strict=False):
            total = total - 0.35 * scores[head][row, : len(pair.ids), 0].log_softmax(0)[at]
    return total / 12
