"""What the mind asks about facts, and about the turns that wait to be learned from."""

import json
from collections.abc import Iterator, Sequence

from lumen_memory.store.connection import Store
from lumen_memory.store.facts import USER, Fact, select_facts
from lumen_memory.store.log import SECRET, get_entry

_AMONG = "in (select value from json_each(?))"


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


def all_facts(store: Store) -> list[Fact]:
    """The current facts and the superseded ones."""
    return select_facts(store)


def facts_with_ids(store: Store, ids: Sequence[str], *, owners: bool = False) -> list[Fact]:
    """Current or not. `owners` leaves out those that a named speaker gave."""
    where = f"facts.id {_AMONG}{' and speaker is null' * owners}"
    return select_facts(store, where, [json.dumps(list(ids))])


def owners_facts_on(store: Store, topics: Sequence[str], *, newest: int) -> list[Fact]:
    where = f"topic in ({', '.join('?' * len(topics))}) and speaker is null and current"
    return select_facts(store, where, topics, newest=newest)


def core_facts(store: Store, topics: Sequence[str]) -> list[Fact]:
    """The current facts that are pinned, or are about the user and on one of these topics."""
    among = ", ".join("?" * len(topics))
    where = f"(pinned = 1 or subject = ? and topic in ({among})) and current"
    return select_facts(store, where, [USER, *topics])


def facts_said_with(store: Store, characters: str) -> list[Fact]:
    """The current facts whose turn holds these characters."""
    return select_facts(store, "instr(entries.text, ?) and current", [characters])
