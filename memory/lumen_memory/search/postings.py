"""Which passages hold which terms, in an FTS5 table that stores no text."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lumen_memory.search.tables import KINDS
from lumen_memory.store import Store

# A row's id is its kind above its passage number, so that each kind can be read by itself.
_KIND_SHIFT = 40
_BUDGET = 60_000  # postings read for one query, the newest of each term first
_OF_ALL_COMMON = 100

Numbers = NDArray[np.int64]


class Worded(NamedTuple):
    kind: str
    n: int
    terms: str


def change_words(store: Store, added: Iterable[Worded], removed: Iterable[Worded]) -> None:
    """Many at once and in order, since FTS5 starts a new segment for each statement."""
    for command, passages in (("delete", removed), (None, added)):
        if rows := sorted((_base(kind) + n, terms) for kind, n, terms in passages):
            store.query(
                "insert into passage_words (passage_words, rowid, terms) select ?, "
                "json_extract(value, '$[0]'), json_extract(value, '$[1]') from json_each(?)",
                [command, json.dumps(rows, ensure_ascii=False)],
            )


def rewrite_words(store: Store) -> None:
    """FTS5 only marks removed words as such. This writes the table anew without them."""
    store.query("insert into passage_words (passage_words) values ('delete-all')")
    for kind in KINDS:
        store.query(
            "insert into passage_words (rowid, terms) "
            "select ? + n, terms from passages where kind = ? order by n",
            [_base(kind), kind],
        )


def numbers(store: Store, select: str, parameters: Sequence[object]) -> Numbers:
    """The column `n` of a query. Many rows cross into Python far faster as one value."""
    listed = store.value(f"select group_concat(n) from ({select})", parameters)
    return np.fromstring(listed or "", np.int64, sep=",")


@dataclass(frozen=True)
class Postings:
    rarity: dict[str, float]  # each term's inverse document frequency
    holders: dict[str, list[tuple[Numbers, float]]]  # by kind: passages, and what they earn
    _totals: dict[str, NDArray[Any]] = field(default_factory=dict)

    def best(self, kind: str, count: int, within: Numbers | None = None) -> list[int]:
        """The passages that hold the most of the terms, by rarity; the newest among equals."""
        if not (lists := self.holders[kind]):
            return []
        if (totals := self._totals.get(kind)) is None:
            earned = np.repeat([rarity for _, rarity in lists], [len(held) for held, _ in lists])
            totals = np.bincount(np.concatenate([held for held, _ in lists]), earned)
            self._totals[kind] = totals
        found = np.flatnonzero(totals > 0) if within is None else within[within < len(totals)]
        found = found[totals[found] > 0][::-1]
        if len(found) > count:
            found = found[totals[found] >= np.partition(totals[found], -count)[-count]]
        return list(found[np.argsort(-totals[found], kind="stable")[:count]].tolist())


def read_postings(store: Store, terms: Sequence[str], kinds: Sequence[str] = KINDS) -> Postings:
    """Only of the `kinds`."""
    total = max(store.local("index_size")[0], 1)
    newest = store.value("select max(n) from passages") or 0
    postings = Postings({}, {kind: [] for kind in KINDS})
    budget, common = _BUDGET, []
    # Rare terms, which tend to be the long ones, leave their share to the rest.
    for done, term in enumerate(sorted(terms, key=len, reverse=True)):
        share, frequency = max(budget // (len(terms) - done), 500), 0.0
        found = {kind: _holders(store, [term], kind, share) for kind in kinds}
        for held in found.values():
            budget -= len(held)
            frequency += len(held) * (newest / (newest - held[-1] + 1) if len(held) == share else 1)
        frequency = min(frequency, total)
        rarity = math.log(1 + (total - frequency + 0.5) / (max(frequency, 1) + 0.5))
        postings.rarity[term] = rarity
        for kind, held in found.items():
            if len(held):
                postings.holders[kind].append((held, rarity))
        if len(found.get("turn", ())) == share:
            common.append((rarity, term, found["turn"][-1]))
    # An old turn can still be found by several common terms together.
    if len(common := sorted(common, reverse=True)[:3]) > 1:
        held = _holders(store, [term for _, term, _ in common], "turn", _OF_ALL_COMMON)
        for rarity, _, oldest_read in common:
            if len(unread := held[held < oldest_read]):
                postings.holders["turn"].append((unread, rarity))
    return postings


def _holders(store: Store, terms: Sequence[str], kind: str, limit: int) -> Numbers:
    """Those that hold all the terms, the newest first. A term is letters and digits only."""
    return numbers(
        store,
        "select rowid - ?2 as n from passage_words(?1) where rowid between ?2 and ?3 "
        "order by rowid desc limit ?4",
        [
            " ".join(f'"{t}"' for t in terms),
            _base(kind),
            _base(kind) + (1 << _KIND_SHIFT) - 1,
            limit,
        ],
    )


def _base(kind: str) -> int:
    return KINDS.index(kind) << _KIND_SHIFT
