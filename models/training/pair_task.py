"""The pair reader's task: does this remark answer that question, and does it end that fact?"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from remarks import Block, Remark
from torch import Tensor
from torch.nn import functional

from lumen_models.encoder import MAX_TOKENS, Tokenizer, paired

HEADS = {"answers": 1, "ends": 1, "first": 1, "last": 1}
_KINDRED = ({"job", "employer", "school"}, {"like", "hobby", "routine"}, {"kin", "friend"})


@dataclass(frozen=True)
class Pair:
    ids: list[int]
    head: str
    holds: bool
    span: tuple[int, int] | None = None  # the first and last token of the answer


def pairs(tokenizer: Tokenizer, blocks: Sequence[Block], *, far: bool = True) -> list[Pair]:
    """With `far`, unrelated remarks are added, which are drawn anew at each call."""
    found = (pair for block in blocks for pair in _pairs(tokenizer, block, blocks if far else []))
    return [pair for pair in found if len(pair.ids) <= MAX_TOKENS]


def _pairs(tokenizer: Tokenizer, block: Block, blocks: Sequence[Block]) -> Iterator[Pair]:
    def pair(head: str, first: str, second: str, holds: bool, answer: str = "") -> Pair:
        tokens = tokenizer.split(second)
        ids, place = paired(tokenizer.ids(first), [token.id for token in tokens])
        start = second.lower().find(answer.lower()) if answer else -1
        inside = [
            at
            for at, token in enumerate(tokens, place.start)
            if start >= 0 and token.end > start and token.start < start + len(answer)
        ]
        return Pair(ids, head, holds, (inside[0], inside[-1]) if inside else None)

    told = block.told
    for question, answer in block.answered:
        yield pair("answers", question, told.text, True, answer)
    for question in block.unanswered:
        yield pair("answers", question, told.text, False)
    if block.answered and blocks:
        others = [_unrelated(block, blocks).told.text, *block.idle * (random.random() < 0.2)]
        for other in others:
            yield pair("answers", random.choice(block.answered)[0], other, False)
    if not told.marks:
        return
    fact = _as_fact(told)
    for later in block.ending:
        yield pair("ends", fact, later.text, True)
    for later in block.keeping:
        yield pair("ends", fact, later.text, False)
    if blocks and block.ending and random.random() < 0.6:
        far = _unrelated(block, blocks)
        yield pair("ends", fact, random.choice([*far.ending, far.told]).text, False)


def _as_fact(told: Remark) -> str:
    """As `PairReader.ends` words it."""
    return f"{told.text[told.marks[0].start : told.marks[0].end]} = {told.text}"


def _unrelated(block: Block, blocks: Sequence[Block]) -> Block:
    """One in the same language, on other topics."""
    topics = {mark.topic for mark in block.told.marks}
    topics |= {topic for kin in _KINDRED if kin & topics for topic in kin}
    while True:
        other = random.choice(blocks)
        same_language = other.told.text.isascii() == block.told.text.isascii()
        if same_language and not topics & {mark.topic for mark in other.told.marks}:
            return other


def verdicts(scores: dict[str, Tensor], batch: Sequence[Pair]) -> Tensor:
    return torch.stack([scores[pair.head][row, 0, 0] for row, pair in enumerate(batch)])


def loss(scores: dict[str, Tensor], batch: Sequence[Pair]) -> Tensor:
    holds = torch.tensor([float(pair.holds) for pair in batch]) * 0.96 + 0.02
    total = functional.binary_cross_entropy_with_logits(verdicts(scores, batch), holds)
    for row, pair in enumerate(batch):
        for head, at in zip(("first", "last"), pair.span or (), strict=False):
            chances = scores[head][row, : len(pair.ids), 0].log_softmax(0)
            total = total - 0.4 * chances[at] / len(batch)
    return total
