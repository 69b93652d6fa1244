"""Summarizes turns by choosing the user's most telling sentences."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lumen_common.text import has_question_mark, sentences, shortened, terms
from lumen_memory.store.connection import Store
from lumen_memory.store.log import MASK, SECRET, TASK_RESULT, Entry, Span

SENTENCE_CHARACTERS = 140
_ABOUT_ONESELF = re.compile(r"\b(?:i|my|we|our)\b|我", re.I)


class _Candidate(NamedTuple):
    position: int
    text: str
    source: str
    about: frozenset[str]
    weight: float
    matters: bool  # it gave a fact, or is a task's result


def choose_sentences(
    store: Store, entries: Sequence[Entry], limit: int, most: int | None = None
) -> tuple[str, list[str]]:
    """At most `limit` characters, a sentence a line in the order said, and the turns quoted.

    It quotes no secret. Asked for the `most` telling few, it adds no small talk to facts.
    """
    candidates = _candidates(store, [entry for entry in entries if not entry.data.get(SECRET)])
    if most:
        candidates = [c for c in candidates if c.matters] or candidates
    frequency = Counter(term for candidate in candidates for term in candidate.about)
    chosen: list[_Candidate] = []
    covered: set[str] = set()

    def gain(candidate: _Candidate) -> float:
        news = sum(min(frequency[term], 3) ** 0.5 for term in sorted(candidate.about - covered))
        return float(candidate.weight * news / (len(candidate.about) + 4) ** 0.7)

    while candidates := [c for c in candidates if len(c.text) < limit and c.about - covered]:
        best = max(candidates, key=gain)
        chosen.append(best)
        covered |= best.about
        limit -= len(best.text) + 1
        if len(chosen) == most:
            break
    chosen.sort()
    return "\n".join(c.text for c in chosen), list(dict.fromkeys(c.source for c in chosen))


def _candidates(store: Store, entries: Sequence[Entry]) -> list[_Candidate]:
    # A finished task's result is a `tool` entry, and belongs on the card too.
    told = [e for e in entries if (e.kind, e.role) == ("turn", "user") or e.data.get(TASK_RESULT)]
    rows = store.query(
        "select entry, quote_start, quote_end from facts "
        "where entry in (select value from json_each(?))",
        [json.dumps([entry.id for entry in told])],
    )
    quotes: dict[str, list[Span]] = {}
    for source, first, last in rows:
        quotes.setdefault(source, []).append((first, last))
    found: list[_Candidate] = []
    for entry in told:
        whole = [(0, len(entry.text))]
        for start, end in sentences(entry.text) if entry.kind == "turn" else whole:
            gave_a_fact = any(
                start < last and first < end for first, last in quotes.get(entry.id, ())
            )
            matters = gave_a_fact or entry.kind == "tool"
            for piece in re.split(f"{MASK}+", entry.text[start:end]):
                text = shortened(piece.strip(" ,，"), SENTENCE_CHARACTERS)
                weight = 3.0 if matters else 1.0
                weight *= 1.5 if _ABOUT_ONESELF.search(text) else 1.0
                weight *= 0.4 if has_question_mark(text) else 1.0
                line = f"{entry.speaker}: {text}" if entry.speaker else text
                about = frozenset(terms(text))
                found.append(_Candidate(len(found), line, entry.id, about, weight, matters))
    return found
