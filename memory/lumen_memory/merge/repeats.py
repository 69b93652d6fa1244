"""Erases what this copy was told, or made from some words, while another was forgetting them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from lumen_common.text import terms
from lumen_memory.forget import bury_cuts, cuts_for_unseen, keep_as_history, visible_text
from lumen_memory.merge.journal import Link, Reader, is_unread
from lumen_memory.merge.rows import Row
from lumen_memory.store import (
    IDENTITY,
    Store,
    bury,
    bury_losers,
    get_fact,
    get_record,
    is_buried,
    remove_record,
    select_facts,
)

_TOLD = (
    "select id, conversation, text from entries where role = 'user' "
    "and id in (select value from json_each(?1)) union all "
    "select id, null, text from documents where id in (select value from json_each(?1))"
)
# The rows of a table that the other end did not have when it forgot.
_UNSEEN = (
    "select {0}.* from sync_changes cross join {0} on {0}.id = ref "
    "where +sync_changes.kind = '{0}' and place > ? and link is not ?"
)
# Facts that the tombstones may take, each with the source of an unseen edit in its thread.
_EDITED = """
select facts.id, facts.value, source.id, source.text from facts
cross join facts edit on edit.thread = facts.thread and edit.how = 'edited'
cross join entries source on source.id = edit.entry and source.id != facts.entry
cross join sync_changes on sync_changes.kind = 'entries' and ref = source.id
where (facts.id in (select value from json_each(?1))
    or facts.entry in (select value from json_each(?1))) and place > ?2 and link is not ?3
"""


@contextmanager
def erasing_repeats(store: Store, link: Link, tombstones: list[Row]) -> Iterator[None]:
    """Wraps the merging of tombstones that came by the link."""

    def is_unseen(table: str, ref: str) -> bool:
        return is_unread(store, Reader(link.id, link.settled), table, ref)

    chosen = [json.dumps(list({row["target"] for row in tombstones}))]
    cuts = cuts_for_unseen(store, tombstones, lambda cut: is_unseen(cut.table, cut.ref))
    quoting = select_facts(store, "entry in (select value from json_each(?))", chosen)
    learned = [fact for fact in quoting if is_unseen("facts", fact.id)]
    before = store.query(_TOLD, chosen)
    edited = store.query(_EDITED, [*chosen, link.settled, link.id])
    yield
    bury_cuts(store, [cut for cut in cuts if not is_buried(store, cut.ref)])
    keep_as_history(store, [fact for fact in learned if not get_fact(store, fact.id)])
    for fact, value, source, text in edited:
        if value.casefold() in text.casefold() and not get_fact(store, fact):
            bury(store, source)
    left = {row["id"]: row["text"] for row in store.query(_TOLD, chosen)}
    lost: dict[str, set[str]] = {}  # the words that went, by their source and by its conversation
    for source, conversation, text in before:
        if (rest := left.get(source, "")) != text:
            lost[source] = _words(text) - _words(rest)
            lost.setdefault(f"conversation:{conversation}", set()).update(lost[source])
    if lost:
        _erase_replies(store, link, lost)
        _erase_records(store, link, lost)
        _empty_edited_cards(store, link, lost)


def _words(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 1}


def _lost_from(lost: dict[str, set[str]], ids: Iterable[str]) -> set[str]:
    return {word for identity in ids for word in lost.get(identity, ())}


def _erase_replies(store: Store, link: Link, lost: dict[str, set[str]]) -> None:
    sql = _UNSEEN.format("entries") + " and role = 'assistant' order by place"
    for reply in store.query(sql, [link.settled, link.id]):
        # What one reply recalled stays in sight for the rest of its conversation.
        words = lost.setdefault(f"conversation:{reply['conversation']}", set())
        words |= _lost_from(lost, reply["data"].split('"'))
        if reply["parent"] in lost:
            bury(store, reply["id"])
        elif words:
            asked = "select text from entries where id = ? and role = 'user'"
            if words & (
                _words(reply["text"]) - _words(store.value(asked, [reply["parent"]]) or "")
            ):
                bury(store, reply["id"])


def _erase_records(store: Store, link: Link, lost: dict[str, set[str]]) -> None:
    for row in store.query(_UNSEEN.format("records"), [link.settled, link.id]):
        record = get_record(store, row["id"]) if row["entry"] in lost else None
        if record and lost[row["entry"]] & _words(visible_text(record.data)):
            if record.kind == IDENTITY:  # its id is fixed, and will be used again
                bury_losers(store, "records", record.id)
                remove_record(store, record)
            else:
                bury(store, record.id)


def _empty_edited_cards(store: Store, link: Link, lost: dict[str, set[str]]) -> None:
    for card in store.query(_UNSEEN.format("cards") + " and edited", [link.settled, link.id]):
        if _lost_from(lost, [card["id"], *json.loads(card["sources"])]) & _words(card["text"]):
            bury_losers(store, "cards", card["id"])
            store.put("cards", {**card, "text": ""})
