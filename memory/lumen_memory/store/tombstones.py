"""Tombstones: what was forgotten, as ids and offsets, with no text.

Applying one gives the same result on every replica, in any order, any number of times. Whatever
goes as a consequence gets a tombstone of its own, since another replica may hold a version of it
that shows no link to the cause.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from lumen_memory.store.cards import basis_of
from lumen_memory.store.connection import Store
from lumen_memory.store.log import MASK, Entry, Span
from lumen_memory.store.losers import loser_ids, losers_of
from lumen_memory.store.records import DOUBT

SCRUB_DUE = "scrub_due"  # set while forgotten words may linger in indexes and on the disk
# As a fact's span: this version goes, and the rest of its thread stays.
ONE_VERSION: Span = (0, 0)
# As a document's span: its file's name goes, or its title.
NAME: Span = (0, 0)
TITLE: Span = (1, 1)
# Ends the id of a tombstone over words of which every mention was to go.
EVERY_MENTION = ":every"
# An undone import's tombstones end in the first mark. Imported again, an id gains the second.
WITHDRAWN, GENERATION_MARK = ":withdrawn", "~"
# An emptied entry stays as a joint of the tree.
EMPTIED_ENTRY = {"text": MASK, "speaker": None, "source_id": None, "batch": None}


def bury(store: Store, target: str, *spans: Span, ending: str = "") -> None:
    """Erases an entry, a fact, a document or a record for good, or just these spans of a text.

    Call `scrub` afterwards: until then the words may linger in indexes and on the disk.
    """
    with store.transaction():
        for start, end in spans or [(None, None)]:
            row = {"target": target, "span_start": start, "span_end": end}
            store.put("tombstones", {"id": f"{target}:{start}:{end}{ending}", **row})
        store.set_local(SCRUB_DUE, True)
        enforce(store, target)


def bury_losers(store: Store, table: str, ref: str) -> None:
    """Call it before a name or a card is emptied. No tombstone will take the versions that lost."""
    for identity in loser_ids(store, table, ref):
        bury(store, identity)


def drop_unspoken(store: Store, reply: Entry, heard: int) -> None:
    """Erases the end of a reply that was cut short. It is no secret, so no scrub falls due."""
    with store.transaction():
        due = store.local(SCRUB_DUE, False)
        bury(store, reply.id, (heard, len(reply.text)))
        store.set_local(SCRUB_DUE, due)


def last_forgetting(store: Store) -> int:
    """A number that changes when something is forgotten, but not when a reply is cut short."""
    found = store.value(
        "select rowid from tombstones where span_start is null or not exists (select 1 from "
        "entries where entries.id = target and role = 'assistant') order by rowid desc limit 1"
    )
    return int(found or 0)


def is_buried(store: Store, target: str) -> bool:
    """Whether the whole of it was forgotten."""
    sql = "select 1 from tombstones where target = ? and span_start is null"
    return bool(store.value(sql, [target]))


def graves(store: Store, target: str) -> list[Span | None]:
    """The forgotten spans of the target and of its earlier generations. None is the whole."""
    sql = "select span_start, span_end from tombstones where target = ? and id != ?"
    rows = store.query(sql, [target, ""])
    while target.endswith(GENERATION_MARK):
        target = target[:-1]
        rows += store.query(sql, [target, target + WITHDRAWN])
    return [None if start is None else (start, end) for start, end in rows]


def masked(text: str, spans: Sequence[Span | None]) -> str:
    if None in spans:
        return MASK
    parts, reached = [], 0
    for start, end in sorted(filter(None, spans)):
        start, end = max(start, reached), min(end, len(text))
        if start < end:
            parts += [text[reached:start], MASK * (end - start)]
            reached = end
    return "".join(parts) + text[reached:]


def masked_document(row: Mapping[str, Any], spans: Sequence[Span | None]) -> dict[str, Any]:
    name = f"document {row['id'][-8:]}" if NAME in spans else row["name"]
    title = name if TITLE in spans else row["title"]
    return {**row, "name": name, "title": title, "text": masked(row["text"], spans)}


def touches_quote(spans: Sequence[Span | None], fact: Mapping[str, Any]) -> bool:
    return any(
        span is None or (fact["quote_start"] < span[1] and fact["quote_end"] > span[0])
        for span in spans
    )


def enforce(store: Store, target: str) -> None:
    """Applies the target's tombstones to it, and to all that was derived from it."""
    if not (spans := graves(store, target)):
        return
    with store.transaction():
        if None in spans:
            store.query("delete from unlearned where entry = ?", [target])
        before = store.connection.total_changes
        store.query("delete from facts where id = ?", [target])
        store.query("delete from records where id = ?", [f"{DOUBT}:{target}"])
        if None in spans:
            for table in ("documents", "records"):
                store.query(f"delete from {table} where id = ?", [target])
            for row in store.query("select id from facts where thread = ?", [target]):
                bury(store, row["id"], ONE_VERSION)
        for conflict in losers_of(store, target):
            if not is_buried(store, conflict.id):
                bury(store, conflict.id)
        for document in map(dict, store.query("select * from documents where id = ?", [target])):
            if (rest := masked_document(document, spans)) != document:
                columns = "name = :name, title = :title, text = :text"
                store.query(f"update documents set {columns} where id = :id", rest)
        for row in store.query("select * from facts where entry = ?", [target]):
            if touches_quote(spans, dict(row)):
                bury(store, row["id"], ONE_VERSION)
        for row in store.query("select * from entries where id = ?", [target]):
            _mask_entry(store, dict(row), spans)
        if store.connection.total_changes != before:
            store.set_local(SCRUB_DUE, True)
        if store.value("select 1 from tombstones where id = ?", [target + WITHDRAWN]):
            enforce(store, target + GENERATION_MARK)


def is_outdated(store: Store, card: Mapping[str, Any]) -> bool:
    """Whether an automatic card was made before something in its turns was forgotten."""
    sources = json.loads(card["sources"])
    return (
        not card["edited"]
        and any(graves(store, source) for source in sources)
        and card["basis"] != basis_of(store, sources)
    )


def blank_card(store: Store, card: Mapping[str, Any]) -> None:
    """Empties a card with a new stamp, so that no older copy returns, and queues its remaking."""
    store.query(
        "insert or ignore into uncarded select conversation from entries "
        "where id in (select value from json_each(?))",
        [card["sources"]],
    )
    store.put("cards", {**card, "text": "", "sources": "[]", "basis": basis_of(store, [])})


def _mask_entry(store: Store, entry: Mapping[str, Any], spans: list[Span | None]) -> None:
    identity, quoted = entry["id"], json.dumps(entry["id"])
    kept = EMPTIED_ENTRY if None in spans else {"text": masked(entry["text"], spans)}
    if any(entry[column] != value for column, value in kept.items()):
        columns = ", ".join(f"{column} = :{column}" for column in kept)
        store.query(f"update entries set {columns} where id = :id", {**kept, "id": identity})
        for row in store.query(
            "select id from entries where conversation = ? and text != ? "
            "and kind in ('compaction', 'branch_summary') and instr(data, ?)",
            [entry["conversation"], MASK, quoted],
        ):
            bury(store, row["id"])
    for card in store.query(
        "select * from cards where (id = ? or id glob 'week:*' or id glob 'month:*') "
        "and instr(sources, ?)",
        [f"conversation:{entry['conversation']}", quoted],
    ):
        if is_outdated(store, dict(card)):
            blank_card(store, dict(card))
