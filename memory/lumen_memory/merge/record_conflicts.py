"""Settles a record or a reworded card that two copies changed, each unaware of the other.

The merge has let the later stamp win. A version that deserves to win instead is written anew, and
so wins on every copy by the same rule.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lumen_memory.merge.journal import Reader, is_unread
from lumen_memory.merge.messages import SyncError
from lumen_memory.merge.rows import Row, is_count
from lumen_memory.store import (
    CARD,
    CONFLICT,
    DOUBT,
    IDENTITY,
    INSTRUCTION,
    TITLE_OF_CHAT,
    Lineage,
    Store,
    Version,
    conflict_id,
    keep_loser,
    lineage_of,
    set_lineage,
)

WITH_LINEAGE = ("cards", "records")
# Kinds of record, and keys of their data, that Echo keeps for itself.
_OWN_KINDS = (CONFLICT, "import", "older_event", "undo", DOUBT, TITLE_OF_CHAT)
_OWN_KEYS = ("advanced", "batch", "calendar", "digest", "earlier")


@dataclass(frozen=True)
class _Side:
    row: Row
    lineage: Lineage

    @property
    def kind(self) -> str:
        return str(self.row.get("kind", CARD))

    @property
    def version(self) -> Version:
        return self.lineage.of_row(self.row)

    @property
    def data(self) -> dict[str, Any] | None:
        """None if it was removed."""
        if "edited" in self.row:
            return {"text": self.row["text"]} if self.row["text"] else None
        return None if self.row["data"] is None else json.loads(self.row["data"])

    @property
    def content(self) -> dict[str, Any] | None:
        data = self.data
        return data and {key: value for key, value in data.items() if key not in _OWN_KEYS}


def pack_lineage(store: Store, ref: str) -> list[Version]:
    return sorted(lineage_of(store, ref).versions)


@contextmanager
def settling_records(
    store: Store, table: str, rows: Sequence[Row], lineages: Mapping[str, Any], sender: Reader
) -> Iterator[None]:
    """Wraps the merging of checked rows, which came with these lineages."""
    arriving = {row["id"]: row for row in rows if row.get("edited", True)}
    before = {
        ref: (_Side(row, lineage_of(store, ref)), is_unread(store, sender, table, ref))
        for ref in arriving
        if (row := _stored(store, table, ref)) and row.get("edited", True)
    }
    yield
    for ref, row in arriving.items():
        if not (merged := _stored(store, table, ref)):
            continue  # it was forgotten
        theirs = _Side(row, _checked(lineages.get(ref, [])))
        ours, unread = before.get(ref, (None, False))
        versions = {theirs.version, *theirs.lineage.versions}
        set_lineage(store, ref, versions.union(ours.lineage.versions if ours else ()))
        if ours and merged == ours.row:
            _settle(store, table, ours, theirs)
        elif ours and unread:
            _settle(store, table, theirs, ours)


def _settle(store: Store, table: str, winner: _Side, loser: _Side) -> None:
    if winner.content == loser.content or winner.kind in _OWN_KINDS:
        return
    if loser.version[:2] != winner.version[:2] and loser.version in winner.lineage:
        return
    if winner.lineage.reaches(loser.row):
        if _outranks(loser, winner):
            store.put(table, loser.row)
            winner, loser = loser, winner
    elif winner.data is None and _may_be_forgotten(winner):
        return  # the loser may be the very words that were forgotten
    if not loser.lineage.is_automatic_since(winner.lineage):
        ref, entry = loser.row["id"], loser.row.get("entry")
        keep_loser(store, conflict_id(ref, loser.version), loser.kind, ref, loser.data, entry)


def _outranks(one: _Side, other: _Side) -> bool:
    """A person beats Echo, a change beats a removal, and a hand edit beats what Echo heard."""
    automatic = one.lineage.is_automatic_since(other.lineage)
    if automatic != other.lineage.is_automatic_since(one.lineage):
        return not automatic
    if one.data is None or other.data is None:
        return one.data is not None and not _may_be_forgotten(other)
    is_editable = one.kind in (IDENTITY, INSTRUCTION)
    return is_editable and one.row["entry"] is None and other.row["entry"] is not None


def _may_be_forgotten(removal: _Side) -> bool:
    """These are emptied and get no tombstone, as their ids will be used again."""
    return removal.kind in (IDENTITY, CARD)


def _stored(store: Store, table: str, ref: str) -> Row | None:
    return next(map(dict, store.query(f"select * from {table} where id = ?", [ref])), None)


def _checked(versions: object) -> Lineage:
    if not (isinstance(versions, list) and all(map(_is_version, versions))):
        raise SyncError("A message has no valid 'lineages'. Update Echo on both ends.")
    return Lineage(frozenset(Version(*version) for version in versions))


def _is_version(version: object) -> bool:
    match version:
        case [seq, str(origin), str(nonce), 0 | 1]:
            return is_count(seq) and (origin + nonce).isprintable()
    return False
