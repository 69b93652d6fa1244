"""Cuts snippets to the sentences that are worth the time that the model takes to read them."""

import math
import re
from collections.abc import Sequence

from lumen_common.odds import softmax
from lumen_common.text import terms
from lumen_mind.dialogue import Count, Piece, Snippet
from lumen_mind.recall.quotes import persons

_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[\"'“]?[A-Z]\w+|\d+|《[^》]{1,40}")


def sentence_chances(sentences: Sequence[str], asked: set[str], people: set[str]) -> list[float]:
    """Of holding the answer, if their turn does. `asked` and `people` are terms.

    The weights are rounded from a logistic regression on three of LoCoMo's lives.
    """
    said = [set(terms(sentence)) for sentence in sentences]
    shared = [len((words & asked) - people) for words in said]
    known, most_shared = asked | people, max([1, *shared])
    scores = [
        1.3 * in_common / most_shared
        + 1.4 * math.log1p(len(words - known))
        + 1.4 * bool(set(terms(" ".join(_NAME_OR_NUMBER.findall(sentence)))) - known)
        + 0.6 * persons(sentence)[0]
        - 0.4 * persons(sentence)[1]
        - 1.2 * bool(words & people)  # "Thanks, Ruth!"
        for sentence, words, in_common in zip(sentences, said, shared, strict=True)
    ]
    return list(map(float, softmax(scores)))


def best_excerpts(
    snippets: list[Snippet], count: Count, room: int, least_worth: float = 0
) -> list[Snippet]:
    """The pieces with the most chance for each token. The snippets come best first, and stay so.

    A sentence worth less than `least_worth` is left out even if there is room.
    """
    kept: list[list[Piece]] = [[] for _ in snippets]
    leads = [count(snippet.lead) + 1 for snippet in snippets]
    sizes = {(at, p): count(p.text) for at, snippet in enumerate(snippets) for p in snippet.pieces}

    def cost(at: int, piece: Piece) -> int:
        return sizes[at, piece] + (0 if kept[at] else leads[at])

    def worth(at: int, piece: Piece) -> float:
        if at == 0 and not kept[at]:  # short snippets must not crowd out the best one
            return 1 + piece.chance
        return piece.chance / max(cost(at, piece), 1)

    while fitting := [choice for choice in sizes if cost(*choice) <= room]:
        at, piece = max(fitting, key=lambda choice: worth(*choice))
        if worth(at, piece) >= least_worth or not snippets[at].sentences:
            room -= cost(at, piece)
            kept[at].append(piece)
        del sizes[at, piece]
    return [
        snippet.cut_to(pieces) for snippet, pieces in zip(snippets, kept, strict=True) if pieces
    ]
