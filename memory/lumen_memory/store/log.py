"""The log: an append-only tree of entries. A conversation is the path to a leaf."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self

from lumen_common.errors import InputError
from lumen_memory.store.connection import Store, new_id

MAX_TURN_CHARACTERS = 100_000
# Forgotten characters are overwritten in place, so that offsets into a text stay true and two
# replicas that forgot different parts of it can merge.
MASK = "\ufffc"
TASK_RESULT = "on_card"  # in an entry's data: it is kept on the conversation's card
SECRET = "secret"  # in a turn's data: it is never volunteered

Span = tuple[int, int]  # a start and an end in a text
Role = Literal["user", "assistant"]
# `note` is the stored name for a fact's source that nobody said: an edit, or an imported row.
Kind = Literal["turn", "note", "tool", "compaction", "branch_summary"]


@dataclass(frozen=True)
class Entry:
    id: str
    parent: str | None
    conversation: str
    kind: Kind
    role: Role
    text: str
    at: datetime
    speaker: str | None = None
    source_id: str | None = None
    batch: str | None = None
    # Ids and flags only. Forgetting does not read it, so it must hold no user's words.
    data: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        plain = ("id", "parent", "conversation", "kind", "role", "text", "speaker", "source_id")
        return cls(
            **{name: row[name] for name in (*plain, "batch")},
            at=datetime.fromisoformat(row["at"]),
            data=json.loads(row["data"]),
        )

    @property
    def shown(self) -> str:
        return unmasked(self.text)

    @property
    def erased(self) -> bool:
        return not self.text.strip(MASK)


def unmasked(text: str) -> str:
    """The text as people see it, with an ellipsis for each forgotten part."""
    return re.sub(f"{MASK}+", "…", text) if text.strip(MASK) else ""


def latest_replies(store: Store, count: int) -> list[tuple[str, str]]:
    """Echo's own replies in any conversation, the newest first, each after what it answered."""
    rows = store.query(
        "select coalesce(asked.text, ''), reply.text from entries reply "
        "left join entries asked on asked.id = reply.parent "
        "where reply.kind = 'turn' and reply.role = 'assistant' and reply.batch is null "
        "and reply.speaker is null order by reply.rowid desc limit ?",
        [count],
    )
    return [(unmasked(asked), unmasked(reply)) for asked, reply in rows]


def storable(text: str) -> str:
    """Text that SQLite, JSON and llama.cpp can all carry. Refuses what is too long."""
    if len(text) > MAX_TURN_CHARACTERS:
        raise InputError(
            f"That is {len(text):,} characters, and one message holds {MAX_TURN_CHARACTERS:,}. "
            "Save it as a file and use `memory import`."
        )
    return re.sub(f"[\x00\ud800-\udfff{MASK}]", "\ufffd", text)


def add_entry(store: Store, entry: Entry) -> bool:
    """False if the entry is known already, or was forgotten."""
    with store.transaction():
        if store.value(
            "select 1 from entries where id = ?1 union all "
            "select 1 from tombstones where target = ?1",
            [entry.id],
        ):
            return False
        times = {"at": entry.at.isoformat(), "epoch": entry.at.timestamp()}
        store.put("entries", {**vars(entry), **times, "data": json.dumps(entry.data)})
    return True


def append(
    store: Store,
    conversation: str,
    parent: str | None,
    role: Role,
    text: str,
    *,
    kind: Kind = "turn",
    speaker: str | None = None,
    data: Mapping[str, Any] | None = None,
) -> Entry:
    """Logs something that happens now. Its id is random, so it tells nothing once forgotten."""
    at, text = store.clock.now(), storable(text)
    entry = Entry(new_id(), parent, conversation, kind, role, text, at, speaker, data=data or {})
    add_entry(store, entry)
    return entry


def get_entry(store: Store, identity: str | None) -> Entry | None:
    rows = store.query("select * from entries where id = ?", [identity])
    return Entry.from_row(rows[0]) if rows else None


def ancestry(store: Store, leaf: str | None) -> Iterator[Entry]:
    """From the leaf back to its root, read only as far as it is consumed."""
    seen: set[str] = set()
    while (entry := get_entry(store, leaf)) and entry.id not in seen:
        seen.add(entry.id)
        yield entry
        leaf = entry.parent


def conversation_entries(store: Store, conversation: str) -> list[Entry]:
    """Every branch, in the order of writing."""
    rows = store.query(
        "select * from entries where conversation = ? order by seq, origin, id", [conversation]
    )
    return [Entry.from_row(row) for row in rows]


def speakers(store: Store) -> list[str]:
    """Everyone who is named as a turn's speaker. It hops along the index, and reads no turn."""
    rows = store.query(
        "with recursive names(name) as (select min(speaker) from entries where speaker is not null "
        "union all select (select min(speaker) from entries where speaker > name) from names "
        "where name is not null) select name from names where name is not null"
    )
    return [row[0] for row in rows]


def all_turns(store: Store) -> Iterator[Entry]:
    """Every turn that is not forgotten, in an order that all replicas share."""
    rows = store.stream("select * from entries where kind = 'turn' order by seq, origin, id")
    return (entry for entry in map(Entry.from_row, rows) if not entry.erased)
