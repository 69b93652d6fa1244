"""A batch is one stretch of a journal. It is taken in whole or not at all, with its bookmark."""

import json
from collections import Counter, defaultdict
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from lumen_memory.merge import journal
from lumen_memory.merge.fact_conflicts import settle_facts
from lumen_memory.merge.journal import LEARNED, SKILLS, Link, Reader
from lumen_memory.merge.merging import merge_rows
from lumen_memory.merge.messages import Message, SyncError, field, optional_text, texts
from lumen_memory.merge.record_conflicts import WITH_LINEAGE, pack_lineage, settling_records
from lumen_memory.merge.repeats import erasing_repeats
from lumen_memory.merge.rows import Row, RowChecker
from lumen_memory.merge.skills import adopt_skill, pack_skill
from lumen_memory.merge.vectors import VECTORS, adopt_vectors, pack_vectors
from lumen_memory.store import (
    CONFLICT,
    DOUBT,
    MASK,
    SYNCED,
    TITLE_OF_CHAT,
    WITHDRAWN,
    Store,
    in_bulk,
)

# Small enough that a running Echo never waits long for the write lock.
BATCH_CHANGES = 2500
BATCH_CHARACTERS = 2**20
VECTOR_WEIGHT = 3  # taking a vector in means indexing its words too

# The key of each kind of change in a batch.
_KEYS = {table: table for table in (*SYNCED, LEARNED, VECTORS)} | {SKILLS: "skills"}
_NOUNS = {"tombstones": "erasure", "facts": "fact", "cards": "card", "documents": "document"}


def make_batch(store: Store, after: str | None, held: str | None) -> Message:
    """What follows the reader's bookmark `after`. `held` is ours in the reader's journal."""
    start, link = journal.place_of(store, after), journal.link_at(store, held)
    changes: defaultdict[str, list[Any]] = defaultdict(list)
    lineages = {}
    with store.transaction():
        due = journal.changes_after(store, start, link, BATCH_CHANGES)
        end, size = journal.last_place(store), 0
        for count, (place, kind, ref) in enumerate(due, 1):
            if item := _pack(store, kind, ref):
                changes[_KEYS[kind]].append(item)
                size += _weight(kind, item)
                if kind in WITH_LINEAGE and (lineage := pack_lineage(store, ref)):
                    lineages[ref] = lineage
                    size += len(repr(lineage))
                if kind == "entries" and _is_learned(store, item):
                    changes[LEARNED].append(ref)
            if count == BATCH_CHANGES or size > BATCH_CHARACTERS:
                end = place
                break
        return {
            "after": after,
            "bookmark": journal.new_bookmark(store, end) if end > start else after,
            "held": held,
            "left": journal.count_after(store, max(start, end), link),
            "changes": dict(changes),
            "lineages": lineages,
        }


def is_empty(batch: Message) -> bool:
    return batch.get("bookmark") == batch.get("after")


def take_batch(store: Store, batch: Message) -> Counter[str]:
    """Counts what was new, by noun."""
    changes, news = field(batch, "changes", dict), Counter[str]()
    if unknown := changes.keys() - set(_KEYS.values()):
        raise SyncError(f"This Echo can't take in {min(unknown)[:40]!r}. Update Echo on both ends.")
    changes = {key: field(changes, key, list) if key in changes else [] for key in _KEYS.values()}
    if is_empty(batch):
        return news
    with in_bulk(store):
        link = journal.advance(store, optional_text(batch, "after"), field(batch, "bookmark", str))
        sender = Reader(link.id, journal.place_of(store, optional_text(batch, "held")))
        lineages = field(batch, "lineages", dict) if "lineages" in batch else {}
        for table in SYNCED:
            news += _take_rows(store, link, sender, table, changes[table], lineages)
        learned = store.query(
            "delete from unlearned where entry in (select value from json_each(?)) returning entry",
            [json.dumps(texts(changes, LEARNED))],
        )
        journal.credit(store, link, LEARNED, (row["entry"] for row in learned))
        vectors = adopt_vectors(store, changes[VECTORS])
        skills = [item["id"] for item in changes[_KEYS[SKILLS]] if adopt_skill(store, item)]
        for kind, noun, adopted in ((VECTORS, "embedding", vectors), (SKILLS, "skill", skills)):
            journal.credit(store, link, kind, adopted)
            news[noun] = len(adopted)
        if not field(batch, "left", int):
            journal.settle(store, link, sender.place)
    return +news


def _pack(store: Store, kind: str, ref: str) -> Any:
    if kind == LEARNED:
        return ref
    if kind == VECTORS:
        return pack_vectors(store, ref)
    if kind == SKILLS:
        return pack_skill(store, ref)
    return next(map(dict, store.query(f"select * from {kind} where id = ?", [ref])), None)


def _weight(kind: str, item: Any) -> int:
    size = len(item["text"] if kind == "entries" else repr(item))
    return size * VECTOR_WEIGHT if kind == VECTORS else size


def _is_learned(store: Store, entry: Row) -> bool:
    return (entry["kind"], entry["role"]) == ("turn", "user") and not store.value(
        "select 1 from unlearned where entry = ?", [entry["id"]]
    )


def _take_rows(
    store: Store, link: Link, sender: Reader, table: str, rows: list[object], lineages: Message
) -> Counter[str]:
    if not rows:
        return Counter()
    for row in rows:
        field(row, "id", str)
    checked = map(RowChecker(store, table).checked, rows)
    # To undo an import is not to ask that its words be forgotten elsewhere.
    asked = (row for row in checked if not row["id"].endswith(WITHDRAWN))
    around: AbstractContextManager[None] = nullcontext()
    if table in WITH_LINEAGE:
        around = settling_records(store, table, list(checked), lineages, sender)
    elif table == "tombstones" and (tombstones := list(asked)):
        around = erasing_repeats(store, link, tombstones)
    with around:
        merged = merge_rows(store, table, rows)
    written = merged.added + merged.replaced
    # Merging one row can stamp another anew, and that stamp is news to the sender.
    as_sent = store.query(
        f"select {table}.id from json_each(?) cross join {table} on {table}.id = key "
        "where seq || origin = json_each.value",
        [json.dumps({row["id"]: f"{row['seq']}{row['origin']}" for row in written})],
    )
    journal.credit(store, link, table, (row["id"] for row in as_sent))
    if table == "facts":
        settle_facts(store, merged.added, sender)
    journal.resend_tombstones(store, merged.forgotten)
    shown = merged.added if table in ("entries", "tombstones") else written
    return Counter(noun for row in shown if (noun := _noun(table, row)))


def _noun(table: str, row: Row) -> str | None:
    if table == "records":
        kind = str(row["kind"])
        return None if kind in (CONFLICT, DOUBT, TITLE_OF_CHAT) else kind.replace("_", " ")
    if table == "entries":
        return "turn" if row["kind"] == "turn" and row["text"].strip(MASK) else None
    return _NOUNS[table]
