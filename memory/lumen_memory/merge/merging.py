"""Merges rows of another copy into this one. Any order, and any repeat, gives the same result.

The later stamp wins, but an edited card beats an automatic one. What was forgotten here is taken
out of a row before the row is written, so that it never touches the disk again.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lumen_memory.merge.rows import Row, RowChecker
from lumen_memory.store import (
    CONFLICT,
    EMPTIED_ENTRY,
    IDENTITY,
    MASK,
    ONE_VERSION,
    SCRUB_DUE,
    Store,
    blank_card,
    bury,
    enforce,
    graves,
    is_buried,
    is_outdated,
    masked,
    masked_document,
    may_be_same,
    next_id,
    touches_quote,
)


@dataclass
class Merged:
    added: list[Row] = field(default_factory=list)
    replaced: list[Row] = field(default_factory=list)
    # Ids of rows that held something forgotten here, which their sender has yet to erase.
    forgotten: list[str] = field(default_factory=list)


def merge_rows(store: Store, table: str, rows: Iterable[object]) -> Merged:
    """All or nothing: a bad row raises `RowError`. Call `scrub` when all tables are merged."""
    checker, merged = RowChecker(store, table), Merged()
    checked = [checker.checked(row) for row in rows]
    if not checked:
        return merged
    with store.transaction():
        store.witness(max(row["seq"] for row in checked))
        for row in checked:
            _merge_row(store, table, row, merged)
        if table == "tombstones":  # once for each target, as a long text may have thousands
            for target in dict.fromkeys(row["target"] for row in checked):
                enforce(store, target)
    return merged


def _merge_row(store: Store, table: str, row: Row, merged: Merged) -> None:
    kept = _without_forgotten(store, table, row)
    if kept != row:
        merged.forgotten.append(row["id"])
    if kept is None:
        return
    found = store.query(f"select * from {table} where id = ?", [row["id"]])
    ours = dict(found[0]) if found else None
    if ours and table == "entries" and not may_be_same(ours["text"], kept["text"]):
        # Two copies imported turns that differ only in a code, which their ids leave out.
        # One moves to another id. That is news to the sender, so it does not count as merged.
        earlier, kept = sorted((ours, kept), key=_rank)
        _merge_row(store, table, earlier | {"id": _id_apart(earlier)}, Merged())
    if ours is None or _rank(kept) > _rank(ours):
        if table == "cards" and is_outdated(store, kept):
            _overrule(store, kept, ours)
            return
        store.upsert(table, kept)
        (merged.replaced if ours else merged.added).append(kept)
        if ours and _forgets(kept, ours):
            store.set_local(SCRUB_DUE, True)
    if table == "entries" and MASK in kept["text"]:
        enforce(store, row["id"])  # its cards may have come first


def _without_forgotten(store: Store, table: str, row: Row) -> Row | None:
    if table in ("tombstones", "cards"):
        return row
    spans = graves(store, row["id"])
    if table == "facts":
        if spans:
            return None
        if is_buried(store, row["thread"]) or touches_quote(graves(store, row["entry"]), row):
            bury(store, row["id"], ONE_VERSION)
            return None
    elif None in spans:
        return row | EMPTIED_ENTRY if table == "entries" else None
    elif table == "records" and _is_loser_of_forgotten(store, row):
        bury(store, row["id"])
        return None
    elif spans and table == "documents":
        return masked_document(row, spans)
    elif spans and "text" in row:
        return row | {"text": masked(row["text"], spans)}
    return row


def _is_loser_of_forgotten(store: Store, record: Row) -> bool:
    is_conflict = record["kind"] == CONFLICT and record["data"] is not None
    return is_conflict and bool(graves(store, json.loads(record["data"])["id"]))


def _id_apart(entry: Row) -> str:
    return next_id(entry["id"], f"{entry['origin']} {entry['seq']} {entry['batch']}")


def _rank(row: Mapping[str, Any]) -> tuple[Any, ...]:
    """Copies of one home share stamps, so the content breaks a tie.

    An entry's or a document's id stands for its words, and those differ only by forgetting.
    """
    left_out = "text" if "batch" in row else None
    content = [repr(value) for column, value in row.items() if column != left_out]
    return row.get("edited", 0), row["seq"], row["origin"], content


def _overrule(store: Store, outdated: Row, ours: Row | None) -> None:
    """Answers a card that quotes forgotten words with a later one that does not."""
    if ours:
        store.put("cards", ours)
    else:
        blank_card(store, outdated)


def _forgets(new: Row, old: Row) -> bool:
    """Whether the new version is the old one with something forgotten, ahead of any tombstone.

    An edited card or a name never gets one: it is emptied, as its id will be used again.
    """
    if "edited" in new:
        return bool(new["edited"] and old["text"] and not new["text"])
    if "text" in new:
        return MASK in new["text"] and new["text"] != old["text"]
    return new.get("kind") == IDENTITY and new["data"] is None and old["data"] is not None
