"""The turn reader's task: for each token, its part's act, its span and its fact's owner."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from markup import Choice, Turn
from torch import Tensor

from lumen_models.encoder import ACTS, ATTRIBUTES, KINDS, STATES, Tokenizer, paired

_LABELS = {
    "act": ACTS,
    "asked": ["", *ATTRIBUTES],
    "kind": KINDS,
    "state": STATES,
    "opens_part": ["no", "yes"],
    "opens_span": ["no", "yes"],
}
_POINTER = 32
HEADS = {name: len(labels) for name, labels in _LABELS.items()} | {
    "seeks": _POINTER,
    "owns": _POINTER,
}
_INDEX = {name: {label: n for n, label in enumerate(each)} for name, each in _LABELS.items()}
_NAMES_AN_ATTRIBUTE = ("ask", "ask.before", "forget")
_PRIVACY = ("forget", "forget.last", "forget.all", "private", "record.off", "emergency", "crisis")


@dataclass(frozen=True)
class Target:
    """Over these tokens, the head's mean output should be one of the right labels."""

    head: str
    first: int
    stop: int
    right: tuple[int, ...]
    weight: float


@dataclass(frozen=True)
class Tagged:
    ids: list[int]
    targets: list[Target]
    owners: list[tuple[int, int]]  # a value's first token, and its owner's; 0 is the user


def tagged(tokenizer: Tokenizer, turn: Turn) -> Tagged:
    tokens = tokenizer.split(turn.text)
    ids, place = paired(tokenizer.ids(turn.context), [token.id for token in tokens])
    targets: list[Target] = []

    def want(head: str, first: int, stop: int, labels: Choice, weight: float) -> None:
        if labels and first < stop:
            right = tuple(_INDEX[head][label] for label in labels)
            targets.append(Target(head, first, stop, right, weight))

    def token_at(offset: int) -> int:
        return int(place.start) + sum(token.end <= offset for token in tokens)

    starts = [token_at(part.start) for part in turn.parts]
    for part, first, stop in zip(turn.parts, starts, [*starts[1:], place.stop], strict=True):
        want("act", first, stop, part.acts, 1.0)
        if part.acts and part.acts[0] in _NAMES_AN_ATTRIBUTE:
            want("asked", first, stop, part.attributes, 0.7)
        for at in range(first, stop):
            want("act", at, at + 1, part.acts, 0.7 / (stop - first))
            if turn.cut_into_parts and at > place.start:
                want("opens_part", at, at + 1, ("yes" if at == first else "no",), 0.25)
    outside, owners = set(range(place.start, place.stop)), []
    for span in turn.spans:
        first, stop = token_at(span.start), min(token_at(span.end - 1) + 1, place.stop)
        outside -= set(range(first, stop))
        want("state", first, stop, span.states, 0.7)
        for at in range(first, stop):
            want("kind", at, at + 1, span.kinds, 0.5 / math.sqrt(stop - first))
            want("opens_span", at, at + 1, ("yes" if at == first else "no",), 0.15)
        if span.owner is not None and first < stop:
            owners.append((first, 0 if span.owner < 0 else token_at(span.owner)))
    for at in sorted(outside):
        want("kind", at, at + 1, turn.unmarked, 0.25)
    return Tagged(ids, targets, owners)


def misses(scores: Tensor, batch: Sequence[Tagged], head: str) -> tuple[Tensor, list[Target]]:
    """The negative log-likelihood of each of the head's targets."""
    found = [(row, t) for row, each in enumerate(batch) for t in each.targets if t.head == head]
    places = [(row, target.first, target.stop) for row, target in found]
    rows, first, stop = torch.tensor(places, dtype=torch.long).reshape(-1, 3).T
    totals = torch.nn.functional.pad(scores.cumsum(1), (0, 0, 1, 0))
    means = (totals[rows, stop] - totals[rows, first]) / (stop - first)[:, None]
    wrong = np.ones(means.shape, bool)
    for number, (_, target) in enumerate(found):
        wrong[number, target.right] = False
    right = means.masked_fill(torch.from_numpy(wrong), -1e9)
    return means.logsumexp(1) - right.logsumexp(1), [target for _, target in found]


def loss(scores: dict[str, Tensor], batch: Sequence[Tagged]) -> Tensor:
    total = torch.zeros(())
    for head in _LABELS:
        missed, targets = misses(scores[head], batch, head)
        total = total + missed @ torch.tensor([target.weight for target in targets])
    pointed = scores["seeks"] @ scores["owns"].transpose(1, 2) / math.sqrt(_POINTER)
    for row, each in enumerate(batch):
        for value, owner in each.owners:
            total = total - 0.5 * pointed[row, value, : len(each.ids)].log_softmax(0)[owner]
    return total / 32


def skimming(examples: Sequence[Tagged]) -> dict[str, Any]:
    """How far each token speaks for an act that must not be missed in a very long message."""
    urgent = {_INDEX["act"][act] for act in _PRIVACY}
    counts: tuple[Counter[int], Counter[int]] = (Counter(), Counter())
    for each in examples:
        for target in each.targets:
            if target.head == "act" and target.weight == 1:
                counts[target.right[0] in urgent].update(each.ids[target.first : target.stop])
    base_rate = counts[1].total() / counts[0].total()
    odds = {
        token: math.log(n / (counts[0][token] + 8) / base_rate) for token, n in counts[1].items()
    }
    telling = {token: value for token, value in odds.items() if value > 0.5}
    return {"skim.ids": np.array([*telling]), "skim.odds": np.array([*telling.values()], "float32")}
