"""Brings back the version that lost a conflict, as a new change of the user's."""

from lumen_common.errors import NotFoundError
from lumen_memory.profile import end_fact, write_fact
from lumen_memory.store import (
    CARD,
    FACT,
    Record,
    Store,
    edit_card,
    get_card,
    get_fact,
    put_record,
    remove_record,
    select_facts,
)


def restore_loser(store: Store, conflict: Record) -> None:
    kind, ref, lost = (conflict.data[key] for key in ("kind", "id", "lost"))
    if kind == FACT:
        _restore_fact(store, ref)
    elif kind == CARD:
        if not (card := get_card(store, ref)):
            raise NotFoundError("That card is no longer in the memory.")
        edit_card(store, card, lost["text"] if lost else "")
    elif lost is None:
        remove_record(store, Record(ref, kind, {}, None))
    else:
        put_record(store, kind, lost, identity=ref, entry=conflict.entry)


def _restore_fact(store: Store, ref: str) -> None:
    where = "thread = (select thread from facts where id = ?) and current"
    now = next(iter(select_facts(store, where, [ref])), None)
    if lost := get_fact(store, ref):
        write_fact(store, lost.subject, lost.relation, lost.value, now or lost, beside=True)
    elif now:  # the loser was its removal
        end_fact(store, now)
