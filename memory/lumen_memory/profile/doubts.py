"""The facts that Echo is unsure of, until the user confirms or drops them.

The mark is a record beside the fact, since a copy of format 1 refuses a fact with a new column.
"""

from collections.abc import Iterable

from lumen_common.text import digest
from lumen_memory.store import (
    DOUBT,
    Fact,
    Store,
    amend_fact,
    facts_with_ids,
    get_record,
    list_records,
    put_record,
    remove_record,
    retire_fact,
)


def mark_unsure(store: Store, fact: Fact, displaced: Iterable[Fact] = ()) -> None:
    """`displaced` stood until the fact came, and stand again if it is dropped."""
    data = {"displaced": sorted(each.id for each in displaced)}
    put_record(store, DOUBT, data, identity=f"{DOUBT}:{fact.id}")


def unsure_facts(store: Store) -> list[Fact]:
    """Oldest first. To edit or pin a fact is to settle it."""
    ids = [mark.id.removeprefix(f"{DOUBT}:") for mark in list_records(store, DOUBT)]
    return [fact for fact in facts_with_ids(store, ids) if fact.current and not fact.pinned]


def confirm_fact(store: Store, fact: Fact) -> None:
    if mark := get_record(store, f"{DOUBT}:{fact.id}"):
        remove_record(store, mark)


def drop_fact(store: Store, fact: Fact) -> None:
    """Takes a misread fact out of its history, so that what it replaced stands again."""
    mark = get_record(store, f"{DOUBT}:{fact.id}")
    displaced = mark.data.get("displaced", []) if mark else []
    with store.transaction():
        confirm_fact(store, fact)
        # Without its topic, a misread name is nobody's name.
        amend_fact(store, fact, thread=_new_thread(fact, fact), version=0, topic="")
        retire_fact(store, facts_with_ids(store, [fact.id])[0])
        for other in facts_with_ids(store, displaced):
            if other.thread == fact.thread and not other.current:
                amend_fact(store, other, thread=_new_thread(fact, other), version=0)


def _new_thread(dropped: Fact, moved: Fact) -> str:
    """The same on every copy that drops the fact."""
    return digest(f"dropped {dropped.id} {moved.id}")
