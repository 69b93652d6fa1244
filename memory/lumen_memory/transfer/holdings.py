"""What an import's file holds that was known already, so that undoing another import spares it.

They are records under the import's own id. Turns are kept as runs, each a last turn and how many
lead up to it, since a new export of a history holds all of the one before.
"""

from collections import defaultdict
from itertools import islice

from lumen_memory.store import Record, Store, ancestry, list_records, new_id, put_record

IMPORT = "import"  # a kind of record; `import:BATCH` is {"name": the file's, "at": ISO time}


class Holdings:
    def __init__(self, batch: str) -> None:
        self.batch = batch
        self._runs: dict[str, int] = {}

    def hold(self, key: str, parent: str | None = None) -> None:
        """`key` is the id of an entry or a document, or an event's digest."""
        self._runs[key] = max(self._runs.get(key, 0), self._runs.pop(parent or "", 0) + 1)

    def save(self, store: Store) -> None:
        if self._runs:
            identity = f"{IMPORT}:{self.batch}:{new_id()}"
            put_record(store, IMPORT, {"keys": self._runs}, identity=identity)
            self._runs = {}


def batch_of(record: Record) -> str:
    return record.id.split(":")[1]


def holders(store: Store) -> dict[str, list[str]]:
    """For each key that is held, the imports that hold it, the earliest first."""
    found = defaultdict(list)
    for record in list_records(store, IMPORT):
        batch = batch_of(record)
        for key, length in record.data.get("keys", {}).items():
            run = islice(ancestry(store, key), length) if length > 1 else ()
            for each in {key, *(entry.id for entry in run)}:
                found[each].append(batch)
    return dict(found)
