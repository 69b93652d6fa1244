"""Past imports, and undoing one."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from lumen_memory._errors import StoreError
from lumen_memory._importing.generations import withdraw
from lumen_memory._records import get_record, put_record, records, remove_record
from lumen_memory._store import Store
from lumen_memory.forget.scrub import scrub
from lumen_memory.forget.tombstones import SCRUB_DUE

IMPORT = "import"  # a record: {"name": the file's, "at": ISO time}

_MEMBERS = """
select batch, iif(kind = 'note', 'fact', 'turn') as noun, id from entries where batch is not null
union all select batch, 'document', id from documents where batch is not null
union all select json_extract(data, '$.batch'), 'event', id from records
    where json_extract(data, '$.batch') is not null
"""


@dataclass(frozen=True)
class PastImport:
    id: str
    name: str
    at: datetime | None
    holds: Counter[str]  # what is left of it, by noun


def record_import(store: Store, batch: str, name: str) -> None:
    data = {"name": name, "at": store.clock.now().isoformat(timespec="seconds")}
    put_record(store, IMPORT, data, identity=f"{IMPORT}:{batch}")


def past_imports(store: Store) -> list[PastImport]:
    """Those of which something is left, the latest last."""
    holds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for batch, noun, count in store.query(
        f"select batch, noun, count(*) from ({_MEMBERS}) group by 1, 2"
    ):
        holds[batch][noun] = count
    named = {record.id.partition(":")[2]: record.data for record in records(store, IMPORT)}
    # Forgetting may have taken a file's name, and left the rest of it.
    found = [PastImport(batch, "…", None, holds[batch]) for batch in holds if batch not in named]
    return found + [
        PastImport(batch, data["name"], datetime.fromisoformat(data["at"]), holds[batch])
        for batch, data in named.items()
        if batch in holds
    ]


def undo_import(store: Store, batch: str) -> Counter[str]:
    """Removes what the import added, and what was learned from it, here and on paired copies."""
    with store.transaction():
        members = store.query(f"select noun, id from ({_MEMBERS}) where batch = ?", [batch])
        if not members:
            raise StoreError(f"There is no import {batch!r}. `memory imports` lists them.")
        for noun, identity in members:
            if noun != "event":
                withdraw(store, identity)
            elif event := get_record(store, identity):
                remove_record(store, event)
        if record := get_record(store, f"{IMPORT}:{batch}"):
            remove_record(store, record)
        store.set_local(SCRUB_DUE, True)
    scrub(store)
    return Counter(member["noun"] for member in members)
