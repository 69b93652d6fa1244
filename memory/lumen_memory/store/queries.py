"""What the mind asks of the store as it learns and recalls."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime

from lumen_memory.store.connection import Store
from lumen_memory.store.facts import Fact, select_facts
from lumen_memory.store.log import SECRET, Entry, get_entry

_AMONG = "in (select value from json_each(?))"


def has_entries(store: Store) -> bool:
    return bool(store.value("select 1 from entries limit 1"))


def is_secret(store: Store, fact: Fact) -> bool:
    entry = get_entry(store, fact.entry)
    return bool(entry and entry.data.get(SECRET))


def unlearned(store: Store, longest: int | None = None) -> str | None:
    """The id of the oldest turn that waits to be learned from, of those not over `longest`."""
    found: str | None = store.value(
        "select entry from unlearned left join entries on entries.id = entry "
        "where ?1 is null or coalesce(length(text), 0) <= ?1 order by unlearned.rowid limit 1",
        [longest],
    )
    return found


def more_unlearned_than(store: Store, count: int) -> bool:
    return bool(store.value("select 1 from unlearned limit 1 offset ?", [count]))


def mark_learned(store: Store, entry: str | None) -> None:
    if entry:
        store.query("delete from unlearned where entry = ?", [entry])


def owners_turns_after(store: Store, entry: str | None, limit: int) -> list[Entry]:
    """In the order in which they were stored, from the first if there is no such entry."""
    rows = store.query(
        "select * from entries where rowid > coalesce((select rowid from entries where id = ?), 0) "
        "and kind = 'turn' and role = 'user' and speaker is null order by rowid limit ?",
        [entry, limit],
    )
    return [Entry.from_row(row) for row in rows]


def entries_between(store: Store, start: datetime, end: datetime, limit: int) -> list[Entry]:
    rows = store.query(
        "select * from entries where epoch >= ? and epoch < ? order by epoch limit ?",
        [start.timestamp(), end.timestamp(), limit],
    )
    return [Entry.from_row(row) for row in rows]


def facts_from(store: Store, entry: str) -> list[Fact]:
    """Every fact that the turn gave, current or not."""
    return select_facts(store, "entry = ?", [entry])


def facts_on(
    store: Store, subjects: Sequence[str] | None, topics: Sequence[str] | None, *, newest: int
) -> list[Fact]:
    """The newest current facts of each topic. None stands for any subject, or any topic."""
    whose = f"subject {_AMONG} and " if subjects is not None else ""
    given = [json.dumps(list(subjects))] if subjects is not None else []
    if topics is None:
        return select_facts(store, f"{whose}current", given, newest=newest)
    where = f"{whose}topic = ? and current"
    return [
        f for topic in topics for f in select_facts(store, where, [*given, topic], newest=newest)
    ]


def pinned_facts(store: Store, *, newest: int) -> list[Fact]:
    return select_facts(store, "pinned = 1 and current", newest=newest)


def likely_duplicates(store: Store) -> Iterator[list[Fact]]:
    """Groups of current facts that have one subject, relation and value, each ordered by id."""
    groups = store.query(
        "select subject, relation, lower(value) from facts group by 1, 2, 3, held "
        "having count(distinct thread) > 1"
    )
    where = "subject = ? and relation = ? and lower(value) = ? and current"
    for group in groups:
        if len(facts := select_facts(store, where, tuple(group))) > 1:
            yield sorted(facts, key=lambda fact: fact.id)
