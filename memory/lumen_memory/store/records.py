"""Small synced records, such as instructions and tasks."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lumen_memory.store.connection import Store, new_id

# Who Echo is and where: one record for each of `IDENTITY_KEYS`, as {"value": text}.
IDENTITY = "identity"
IDENTITY_KEYS = ("name", "creator", "place", "address_as")
INSTRUCTION = "instruction"  # {"text": the user's words}
LIST_ITEM = "list_item"  # {"list": its folded name, "text": …}
NOTE = "note"  # {"text": the user's words}
# An imported chat's: {"id": its conversation, "title": …, "origin": the assistant's name}
TITLE_OF_CHAT = "chat_title"
DOUBT = "doubt"  # Echo is unsure of a fact: see `profile/doubts.py`
CONFLICT = "conflict"  # a version that lost in a sync: see `losers.py`


@dataclass(frozen=True)
class Record:
    id: str
    kind: str
    data: Mapping[str, Any]
    entry: str | None  # the turn that it came from


def put_record(
    store: Store,
    kind: str,
    data: Mapping[str, Any],
    *,
    identity: str | None = None,
    entry: str | None = None,
) -> Record:
    record = Record(identity or new_id(), kind, data, entry)
    with store.transaction():
        automatic = _only_rang(store, record)
        store.put("records", {**vars(record), "data": json.dumps(data, ensure_ascii=False)})
        if automatic:
            store.query(
                "update lineages set automatic = 1 "
                "where ref = ?1 and seq = (select seq from records where id = ?1)",
                [record.id],
            )
    return record


def remove_record(store: Store, record: Record) -> None:
    """Leaves an empty row, so that the removal reaches other replicas."""
    store.put("records", {"id": record.id, "kind": record.kind, "data": None, "entry": None})


def get_record(store: Store, identity: str) -> Record | None:
    rows = store.query("select * from records where id = ? and data is not null", [identity])
    return _record(rows[0]) if rows else None


def list_records(
    store: Store, kind: str | None = None, *, about: str | None = None
) -> list[Record]:
    """Of one kind or of all, the last written last. `about` is the `id` in their data."""
    where, parameters = ("kind = ? and", [kind]) if kind else ("", [])
    if about is not None:
        where, parameters = f"{where} json_extract(data, '$.id') = ? and", [*parameters, about]
    rows = store.query(
        f"select * from records where {where} data is not null order by seq, origin, id", parameters
    )
    return [_record(row) for row in rows]


def records_version(store: Store, kind: str) -> tuple[int, int]:
    """A value that changes whenever a record of that kind does."""
    (row,) = store.query("select count(*), total(seq) from records where kind = ?", [kind])
    return row[0], int(row[1])


def identity(store: Store) -> dict[str, str]:
    found = {record.id.partition(":")[2]: record for record in list_records(store, IDENTITY)}
    return {"name": "Echo"} | {key: record.data["value"] for key, record in found.items()}


def set_identity(store: Store, key: str, value: str, entry: str | None = None) -> Record:
    return put_record(store, IDENTITY, {"value": value}, identity=f"{IDENTITY}:{key}", entry=entry)


def _only_rang(store: Store, record: Record) -> bool:
    """Whether it is a repeating reminder that Echo is moving on. `advanced` is when it rang."""
    old = get_record(store, record.id) if record.data.get("advanced") else None
    return old is not None and old.data.get("advanced") != record.data["advanced"]


def _record(row: sqlite3.Row) -> Record:
    return Record(row["id"], row["kind"], json.loads(row["data"]), row["entry"])
