"""Finds the few hundred passages that are worth scoring, however many there are."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from lumen_memory.search.postings import Numbers, Postings, numbers
from lumen_memory.search.query import Query
from lumen_memory.search.vectors import Distances
from lumen_memory.store import Store

_TURNS_A_WAY = 100  # by words, by meaning, and by each within a period
_OTHERS_A_WAY = 16
_SHORT_PERIOD = 700  # passages
_PERIOD_LIMIT = 50_000
_DAYS_TO_TELL = 7  # people tell of a day during the week after it
_LONGEST_ABOUT = 366
_NEIGHBOURS_LIMIT = 400

_SELECT = """
select passages.*, vector, (select day from recalled where recalled.ref = passages.ref) as used,
    kind = 'fact' and (select pinned from facts where id = ref) as pinned
from passages left join passage_vectors using (n)"""


def seeds(
    store: Store,
    query: Query,
    postings: Postings,
    distances: Distances | None,
    kinds: Collection[str],
    at_least: int,
) -> list[sqlite3.Row]:
    """The best of each kind by words, by meaning and by time."""
    found: set[int] = set()
    periods = _in_periods(store, query)
    for kind in kinds:
        count = max(_TURNS_A_WAY if kind == "turn" else _OTHERS_A_WAY, at_least)
        found.update(postings.best(kind, count))
        found.update(distances.nearest(kind, count * 3 // 2) if distances else ())
        for within in periods:
            found.update(postings.best(kind, count // 2, within))
            found.update(distances.nearest(kind, count // 2, within) if distances else ())
    # A sample across the period, for "what did we talk about last week?"
    if periods and (len(within := periods[0]) <= _SHORT_PERIOD or not query.terms):
        found.update(within[:: len(within) // max(_TURNS_A_WAY, at_least) + 1].tolist())
    return [row for row in _rows(store, "n", found) if row["kind"] in kinds]


def neighbours(store: Store, rows: Sequence[sqlite3.Row]) -> list[sqlite3.Row]:
    """Two turns either way, a fact's source, and the passages beside one of a document."""
    found = _rows(
        store, "n", (r["n"] + i for r in rows if r["kind"] == "document" for i in (-1, 1))
    )
    earlier = later = rows
    for _ in range(2):
        earlier = _rows(store, "ref", (row["follows"] for row in earlier), _NEIGHBOURS_LIMIT)
        turns = (row["ref"] for row in later if row["kind"] == "turn")
        later = _rows(store, "follows", turns, _NEIGHBOURS_LIMIT)
        found += earlier + later
    return found


def outdated_turns(store: Store, turns: Iterable[str]) -> set[str]:
    """Those of the turns that gave facts, all of which are superseded."""
    rows = store.query(
        "select entry from facts where entry in (select value from json_each(?)) group by entry "
        "having not max(exists (select 1 from passages where ref = facts.id))",
        [json.dumps(list(turns))],
    )
    return {row["entry"] for row in rows}


def _rows(
    store: Store, column: str, values: Iterable[object], limit: int = -1
) -> list[sqlite3.Row]:
    return store.query(
        f"{_SELECT} where {column} in (select value from json_each(?)) limit ?",
        [json.dumps([value for value in values if value is not None]), limit],
    )


def _in_periods(store: Store, query: Query) -> list[Numbers]:
    """What was said in or about the query's periods, and then what was said soon after."""
    said = "select n from passages where day between ? and ? order by day desc limit ?"
    about = "select n from passages where about_first between ? and ? and about_last >= ? limit ?"
    within = [numbers(store, said, [*days, _PERIOD_LIMIT]) for days in query.said]
    for first, last in query.about:
        earliest = first - min(max(31, last - first), _LONGEST_ABOUT)
        within.append(numbers(store, about, [earliest, last, first, _PERIOD_LIMIT]))
    after = [
        numbers(store, said, [last + 1, last + _DAYS_TO_TELL, _PERIOD_LIMIT])
        for _, last in query.said
    ]
    return [
        np.flatnonzero(np.bincount(np.concatenate(lists))) for lists in (within, after) if lists
    ]
