"""Arithmetic on stretches of a text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from lumen_common.text import sentences
from lumen_memory.store import MASK, Span

_CLAUSE_END = re.compile(r"[;；\n，]|,(?!\d)")


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch made one."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        elif start < end:
            found.append((start, end))
    return found


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    gaps, found = joined(holes), []
    for start, end in joined(spans):
        index = bisect_right(gaps, start, key=lambda gap: gap[1])
        while index < len(gaps) and gaps[index][0] < end:
            found.append((start, gaps[index][0]))
            start, index = gaps[index][1], index + 1
        found.append((start, end))
    return [(start, end) for start, end in found if start < end]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def sentences_around(text: str, spans: Iterable[Span], edges: Iterable[int] = ()) -> list[Span]:
    """Each span widened to its sentence, or to a nearer one of the edges."""
    erased = (match.span() for match in re.finditer(f"{MASK}+", text))
    stops = sorted({0, len(text), *edges, *(e for s in (*sentences(text), *erased) for e in s)})
    return sorted(
        {(stops[bisect_right(stops, a) - 1], stops[bisect_left(stops, b)]) for a, b in spans}
    )


def clauses_around(text: str, spans: Iterable[Span]) -> list[Span]:
    return sentences_around(text, spans, (match.end() for match in _CLAUSE_END.finditer(text)))
