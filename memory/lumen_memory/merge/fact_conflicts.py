"""Settles a fact that two copies changed, each unaware of the other.

The winner is filed as the last version of one thread that holds both. That is an ordinary write,
so every copy follows it, and whatever the user says afterwards supersedes it.
"""

import json
from collections.abc import Sequence
from typing import Any

from lumen_common.text import folded
from lumen_memory.merge.journal import Reader, unread_rows
from lumen_memory.merge.rows import Row
from lumen_memory.profile import MOSTLY_ONE_VALUE, ONE_VALUE, ONE_VALUE_A_KEY, attribute_named
from lumen_memory.store import FACT, Store, conflict_id, keep_loser

# An edit about a car is no rival to a bicycle.
_ONE_AT_A_TIME = {*ONE_VALUE, *MOSTLY_ONE_VALUE} - {"vehicle"}


def settle_facts(store: Store, added: Sequence[Row], sender: Reader) -> None:
    """Call it once the sender's new rows are merged, and credited to its link."""
    if not added or not (unread := unread_rows(store, sender, "facts")):
        return
    arrived = {row["id"] for row in added}
    ours = {row["id"] for row in unread} - arrived
    for thread in sorted({row["thread"] for row in added} & {row["thread"] for row in unread}):
        _settle_thread(store, thread, ours, arrived)
    for edits, others in ((unread, added), (added, unread)):
        for edit in (row for row in edits if row["how"] == "edited"):
            for other in (row for row in others if _are_rivals(edit, row)):
                _settle_threads(store, edit["id"], other["id"])


def _settle_thread(store: Store, thread: str, ours: set[str], arrived: set[str]) -> None:
    versions = _versions(store, thread)
    own = next((row for row in reversed(versions) if row["id"] not in arrived), None)
    theirs = next((row for row in reversed(versions) if row["id"] in arrived), None)
    if not (own and theirs and own["id"] in ours and _disagree(own, theirs)):
        return
    # Each copy numbers from the last version that it has, so a fork gives two the same number.
    lower = min(own["version"], theirs["version"])
    if lower > 0 and sum(row["version"] == lower for row in versions) > 1:
        loser, winner = sorted((own, theirs), key=lambda row: _rank(store, row))
        version = versions[-1]["version"] + 1
        _note(store, winner | {"version": version}, loser)


def _settle_threads(store: Store, *rivals: str) -> None:
    """Of two current facts, the loser's thread becomes the start of the winner's history."""
    rows = store.query(
        "select * from facts where id in (select value from json_each(?))", [json.dumps(rivals)]
    )
    ranked = sorted(map(dict, rows), key=lambda row: _rank(store, row))
    threads = [_versions(store, row["thread"]) for row in ranked]
    if len(ranked) != 2 or [versions[-1] for versions in threads] != ranked:
        return
    (loser, winner), lowest = ranked, threads[1][0]["version"]
    for step, row in enumerate(reversed(threads[0]), 1):
        store.put("facts", row | {"thread": winner["thread"], "version": lowest - step})
    _note(store, winner, loser)


def _note(store: Store, winner: Row, loser: Row) -> None:
    store.put("facts", winner | {"pinned": winner["pinned"] or loser["pinned"]})
    keep_loser(store, conflict_id(loser["id"]), FACT, loser["id"])


def _versions(store: Store, thread: str) -> list[Row]:
    """The current one last."""
    sql = "select * from facts where thread = ? order by version, seq, origin, id"
    return [dict(row) for row in store.query(sql, [thread])]


def _disagree(one: Row, other: Row) -> bool:
    """Two readings of one turn are not two changes."""
    said = [[folded(row[part]) for part in ("relation", "value")] for row in (one, other)]
    return said[0] != said[1] and one["entry"] != other["entry"]


def _are_rivals(one: Row, other: Row) -> bool:
    """Whether two threads give one thing two values. A line added by hand has no topic."""
    if one["subject"] != other["subject"] or one["thread"] == other["thread"]:
        return False
    first, second = folded(one["relation"]), folded(other["relation"])
    if (attribute := attribute_named(first)) in _ONE_AT_A_TIME:
        is_one = attribute == attribute_named(second)
    else:
        topic = one["topic"] or other["topic"]
        is_one = first == second != topic and topic in ONE_VALUE_A_KEY
    return is_one and folded(one["value"]) != folded(other["value"])


def _rank(store: Store, row: Row) -> tuple[Any, ...]:
    """A value beats a deleted line, and a hand edit beats the rest. Then the later source wins.

    A fact's own stamp would not do, since filing it anew changes that.
    """
    source = store.query("select seq, origin from entries where id = ?", [row["entry"]])
    stamp = tuple(source[0]) if source else (0, "")
    return bool(row["entry"]), row["how"] == "edited", stamp, row["id"]
