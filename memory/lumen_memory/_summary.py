"""Summarizes turns by choosing the user's most telling sentences."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lumen_memory._log import MASK, SECRET, Entry
from lumen_memory._store import Store
from lumen_memory._words import sentences, shortened, terms

SENTENCE_CHARACTERS = 140
_ABOUT_ONESELF = re.compile(r"\b(?:i|my|we|our)\b|我", re.I)


class _Candidate(NamedTuple):
    position: int
    text: str
    source: str
    about: frozenset[str]
    weight: float


def choose_sentences(store: Store, entries: Sequence[Entry], limit: int) -> tuple[str, list[str]]:
    """At most `limit` characters, a sentence a line in the order said, and the turns quoted."""
    candidates = _candidates(store, entries)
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
    chosen.sort()
    return "\n".join(c.text for c in chosen), list(dict.fromkeys(c.source for c in chosen))


def _candidates(store: Store, entries: Sequence[Entry]) -> list[_Candidate]:
    # A finished task's result is a `tool` entry, and belongs on the card too.
    told = [e for e in entries if (e.kind, e.role) == ("turn", "user") or e.data.get("on_card")]
    told = [entry for entry in told if not entry.data.get(SECRET)]
    rows = store.query(
        "select distinct entry from facts where entry in (select value from json_each(?))",
        [json.dumps([entry.id for entry in told])],
    )
    with_facts = {row["entry"] for row in rows}
    found: list[_Candidate] = []
    for entry in told:
        whole = [(0, len(entry.text))]
        for start, end in sentences(entry.text) if entry.kind == "turn" else whole:
            for piece in re.split(f"{MASK}+", entry.text[start:end]):
                text = shortened(piece.strip(" ,，"), SENTENCE_CHARACTERS)
                weight = 3.0 if entry.id in with_facts or entry.kind == "tool" else 1.0
                weight *= 1.5 if _ABOUT_ONESELF.search(text) else 1.0
                weight *= 0.4 if text.endswith(("?", "？")) else 1.0
                line = f"{entry.speaker}: {text}" if entry.speaker else text
                found.append(_Candidate(len(found), line, entry.id, frozenset(terms(text)), weight))
    return found
