"""The versions that lost. Each is noted in a record, so it is synced, backed up and forgotten.

The record's data has the `kind` and the `id` of the thing, and what it `lost`: nothing if the
loser was its removal. A fact's loser is a version in its thread, and the `id` is that version's.
"""

import json
from collections.abc import Mapping
from typing import Any

from lumen_common.text import digest
from lumen_memory.store.connection import Store
from lumen_memory.store.lineage import Version, lineage_of
from lumen_memory.store.records import CONFLICT, Record, list_records, put_record

FACT, CARD = "fact", "card"  # any other kind is a record's
_TOLD = "conflicts_told"


def conflict_id(ref: str, loser: Version | None = None) -> str:
    """The same on every copy that meets this conflict."""
    named = [CONFLICT, ref, *(loser[:3] if loser else ())]
    return digest(json.dumps(named))


def keep_loser(
    store: Store,
    identity: str,
    kind: str,
    ref: str,
    lost: Mapping[str, Any] | None = None,
    entry: str | None = None,
) -> None:
    """Does nothing if it is noted already, or was forgotten."""
    known = "select 1 from records where id = ?1 union select 1 from tombstones where target = ?1"
    if not store.value(known, [identity]):
        data = {"kind": kind, "id": ref, "lost": lost}
        put_record(store, CONFLICT, data, identity=identity, entry=entry)


def losers_of(store: Store, ref: str) -> list[Record]:
    """The conflicts of one thing, the oldest first."""
    return list_records(store, CONFLICT, about=ref)


def loser_ids(store: Store, table: str, ref: str) -> list[str]:
    """Of its conflicts, and of the one in which its present version may have lost elsewhere."""
    lineage = lineage_of(store, ref)
    rows = store.query(f"select seq, origin from {table} where id = ?", [ref])
    present = (conflict_id(ref, lineage.of_row(dict(row))) for row in rows)
    return [*(record.id for record in losers_of(store, ref)), *present]


def take_untold(store: Store) -> list[Record]:
    """The conflicts that this copy has yet to report. Each is given once."""
    found, told = list_records(store, CONFLICT), set(store.local(_TOLD, []))
    if untold := [record for record in found if record.id not in told]:
        store.set_local(_TOLD, [record.id for record in found])
    return untold
