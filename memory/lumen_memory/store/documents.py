"""Documents: knowledge from files, kept apart from what the user said.

An id is made of a digest of the name and one of the text. So a tombstone, which holds neither,
still tells whether a file is one that was forgotten.

Rows whose ids share a name's digest are versions of one document, and the last written is current.
Only that one is searched and shown. Forgetting reaches them all.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from lumen_memory.store.connection import Store

ID_PREFIX = "doc"
_DIGEST = 14
_NAMED = len(ID_PREFIX) + _DIGEST
# A condition on a row of `documents`.
CURRENT = f"""not exists (select 1 from documents later
    where later.id > substr(documents.id, 1, {_NAMED})
    and later.id < substr(documents.id, 1, {_NAMED}) || 'g' and length(documents.id) > {_NAMED}
    and (later.seq, later.origin, later.id) > (documents.seq, documents.origin, documents.id))"""


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    title: str
    text: str
    at: datetime

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        at = datetime.fromisoformat(row["at"])
        return cls(row["id"], row["name"], row["title"], row["text"], at)


def get_document(store: Store, identity: str) -> Document | None:
    rows = store.query("select * from documents where id = ?", [identity])
    return Document.from_row(rows[0]) if rows else None


def current_documents(store: Store) -> Iterator[Document]:
    rows = store.stream(f"select * from documents where {CURRENT} order by name")
    return map(Document.from_row, rows)


def is_current(store: Store, identity: str) -> bool:
    return bool(store.value(f"select 1 from documents where id = ? and {CURRENT}", [identity]))


def version_ids(store: Store, name_digest: str) -> list[str]:
    """The latest first."""
    rows = store.query(
        "select id from documents where id > ?1 and id < ?1 || 'g' "
        "order by seq desc, origin desc, id desc",
        [ID_PREFIX + name_digest],
    )
    return [row[0] for row in rows]


def versions_of(store: Store, name_digest: str) -> list[Document]:
    """The latest first."""
    found = (get_document(store, identity) for identity in version_ids(store, name_digest))
    return list(filter(None, found))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST]


def digests_of(identity: str) -> tuple[str, str]:
    """Of the name, and of the text."""
    both = identity.removeprefix(ID_PREFIX)
    return both[:_DIGEST], both[_DIGEST : 2 * _DIGEST]
