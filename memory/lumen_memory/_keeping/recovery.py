"""Builds a new memory file from what is readable in a damaged one, and from the backups.

Rows are merged as in a sync, tombstones first, so nothing forgotten comes back. The new file is a
new replica with no journal, so a paired laptop starts over with it and returns what it has.
"""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lumen_memory._errors import StoreError, explained
from lumen_memory._home import CACHE, DAMAGED, make_private_folder, remove, sync_folder
from lumen_memory._index import update_index
from lumen_memory._keeping.backups import Backup, list_backups, opened
from lumen_memory._keeping.check import is_whole
from lumen_memory._keeping.salvage import Record, log_of, read_records
from lumen_memory._log import MASK
from lumen_memory._schema import SYNCED
from lumen_memory._scrub import REWRITE_DUE, SCRUB_DUE, scrub
from lumen_memory._sharing import alone_in
from lumen_memory._store import FILE_NAME, Store
from lumen_memory._sync.merge import merge_rows
from lumen_memory._sync.rows import Row, RowChecker
from lumen_memory._tombstones import WITHDRAWN, bury, graves, masked

_COPIES_KEPT = 3
# Lost writes may live on in a laptop. New ones must outrank them, as they come later.
_LEAP = 1_000_000
# The rest of `local` describes the index, the editable files or the old replica.
_LOCAL_KEYS = re.compile(r"born|conversation|leaf|off_record|greeted|trusted_skills|synced:\w+")
_NOUNS = {"entries": "turn", "facts": "fact", "documents": "document", "records": "other record"}


@dataclass(frozen=True)
class Recovery:
    salvaged: Counter[str]  # by noun
    restored: Counter[str]  # what only the backups had
    backed_up_at: datetime | None
    damaged_copy: Path | None
    was_forgetting: bool

    def summary(self) -> str:
        said = [f"The memory was damaged. Echo saved {_counted(self.salvaged)} from the file"]
        if self.backed_up_at:
            said[0] += f", and {_counted(self.restored)} more from its backups."
            said.append(f"What came after {self.backed_up_at:%Y-%m-%d %H:%M} may have gaps.")
        else:
            said[0] += ". There was no backup, so there may be gaps."
        said.append("A sync brings back whatever a paired copy has.")
        if self.damaged_copy:
            said.append(f"The damaged file is in {self.damaged_copy} until something is forgotten.")
        elif self.was_forgetting:
            said.append("The damaged file held words that you asked to forget, so it is not kept.")
        return " ".join(said)


def _counted(counts: Counter[str]) -> str:
    parts = [f"{n:,} {noun}{'s' * (n != 1)}" for noun in _NOUNS.values() if (n := counts[noun])]
    return ", ".join(parts) or "nothing"


def recover(home: Path) -> Recovery:
    """Changes nothing until the new file is whole. After a kill, run it again."""
    path, workshop = home / FILE_NAME, home / DAMAGED / "unfinished"
    with alone_in(home), explained(home):
        kept = _place_for_copy(home)
        if not path.exists() and log_of(path).exists():  # killed between the two moves below
            make_private_folder(kept)
            log_of(path).replace(log_of(kept / FILE_NAME))
        backups = list_backups(home)
        remove(workshop)
        make_private_folder(workshop)
        try:
            with Store(workshop) as store:
                rebuild = _Rebuild(store)
                rebuild.run(path if path.exists() else kept / FILE_NAME, backups)
            for old in filter(Path.exists, (path, log_of(path))):
                make_private_folder(kept)
                old.replace(kept / old.name)
            remove(path.with_name(f"{FILE_NAME}-shm"))
            remove(home / CACHE)
            (workshop / FILE_NAME).replace(path)
            sync_folder(home)
        finally:
            remove(workshop)
        for surplus in _damaged_copies(home)[:-_COPIES_KEPT]:
            remove(surplus)
    with Store(home) as store:
        scrub(store)
    return Recovery(
        rebuild.salvaged,
        rebuild.restored,
        backups[0].at if backups else None,
        kept if kept.exists() else None,
        rebuild.was_forgetting,
    )


def _damaged_copies(home: Path) -> list[Path]:
    """The oldest first."""
    found = (path for path in (home / DAMAGED).glob("*") if path.name.isdecimal())
    return sorted(found, key=lambda path: int(path.name))


def _place_for_copy(home: Path) -> Path:
    """A new folder, or the last one if the memory file has been moved there already."""
    last = max((int(path.name) for path in _damaged_copies(home)), default=0)
    return home / DAMAGED / str(max(last + (home / FILE_NAME).exists(), 1))


class _Rebuild:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._checkers = {table: RowChecker(store, table) for table in SYNCED}
        self._columns = {
            table: [column["name"] for column in store.query(f"pragma table_info({table})")]
            for table in SYNCED
        }
        self._widths = set(map(len, self._columns.values()))
        self.salvaged, self.restored = Counter[str](), Counter[str]()
        self.was_forgetting = False

    def run(self, damaged: Path, backups: list[Backup]) -> None:
        store = self._store
        store.query("pragma cache_size = -64000")
        with store.transaction():
            self._stage(damaged)
            # Ahead of the merge, since that stamps rows too.
            staged = store.value("select max(seq) from salvaged") or 0
            store.witness(max(staged, *map(_last_seq, backups), 0) + _LEAP)
            for table in SYNCED:
                rows = store.stream("select row from salvaged where kind = ? order by seq", [table])
                self._merge(table, (json.loads(row[0]) for row in rows), self.salvaged)
                for backup in backups:
                    self._fill_in(table, backup)
                if table in ("entries", "documents"):
                    self._restore_tombstones(table)
            self._drop_finished_work(backups)
            store.set_local(SCRUB_DUE, self.was_forgetting)
        store.query("drop table salvaged")
        update_index(store, None)
        if store.value("pragma wal_checkpoint(truncate)"):
            raise StoreError(f"Another program has opened {store.path}. Close it and try again.")

    def _stage(self, damaged: Path) -> None:
        """The pages are in no order, and the rows may not fit in RAM."""
        store = self._store
        store.query("create temp table salvaged (kind, seq, row)")
        for record in read_records(damaged, self._is_wanted):
            if len(record) == 2:
                self._take_local(*record)
            elif found := self._as_row(record):
                table, row = found
                store.query(
                    "insert into salvaged values (?, ?, ?)", [table, row["seq"], json.dumps(row)]
                )

    def _is_wanted(self, record: Record) -> bool:
        is_local = len(record) == 2 and all(isinstance(value, str) for value in record)
        return is_local or len(record) in self._widths

    def _take_local(self, key: str, value: str) -> None:
        with suppress(ValueError):
            if key in (SCRUB_DUE, REWRITE_DUE):
                self.was_forgetting |= bool(json.loads(value))
            elif _LOCAL_KEYS.fullmatch(key):
                self._store.set_local(key, json.loads(value))

    def _as_row(self, record: Record) -> tuple[str, Row] | None:
        """A page does not say whose it is, so a record goes to the table that it fits."""
        for table, columns in self._columns.items():
            if len(columns) == len(record):
                row = dict(zip(columns, record, strict=True))
                if self._fits(table, row):
                    return table, row
        return None

    def _fits(self, table: str, row: Row) -> bool:
        if not is_whole(self._checkers[table], row):
            return False
        # A removed record has a tombstone's shape.
        return table != "tombstones" or row["id"].removeprefix(row["target"]) in (
            WITHDRAWN,
            f":{row['span_start']}:{row['span_end']}",
        )

    def _merge(self, table: str, rows: Iterable[Row], counts: Counter[str]) -> None:
        for row in rows:
            for added in merge_rows(self._store, table, [row]).added:
                counts[_NOUNS.get(table, table)] += _is_shown(table, added)

    def _fill_in(self, table: str, backup: Backup) -> None:
        known = f"select 1 from {table} where id = ? and seq = ? and origin = ?"
        missing: list[Row] = []
        # A damaged backup gives what it has up to the damage.
        with suppress(StoreError), opened(backup.path) as copy:
            copy.row_factory = sqlite3.Row
            for row in map(dict, copy.execute(f"select * from {table}")):
                stamp = [row.get(column) for column in ("id", "seq", "origin")]
                if not self._store.value(known, stamp) and self._fits(table, row):
                    missing.append(row)
        self._merge(table, sorted(missing, key=lambda row: row["seq"]), self.restored)

    def _restore_tombstones(self, table: str) -> None:
        """An erased stretch shows where a lost one lay. A laptop may have yet to hear of it."""
        store = self._store
        for target, text in store.query(
            f"select id, text from {table} where instr(text, ?)", [MASK]
        ):
            if masked(" " * len(text), graves(store, target)).count(MASK) >= text.count(MASK):
                continue
            if None not in graves(store, target):
                for stretch in re.finditer(f"{MASK}+", text):
                    bury(store, target, None if text == MASK else stretch.span())

    def _drop_finished_work(self, backups: list[Backup]) -> None:
        """Every row was queued as new. A turn whose facts may be lost is learned again."""
        store = self._store
        store.query("delete from unlearned where entry in (select entry from facts)")
        for (entry,) in _learned(backups[0]) if backups else []:
            store.query("delete from unlearned where entry = ?", [entry])
        store.query(
            "delete from uncarded where (select julianday(last_at) from cards "
            "where id = 'conversation:' || uncarded.conversation and text != '') >= "
            "(select max(julianday(at)) from entries where conversation = uncarded.conversation)"
        )


def _is_shown(table: str, row: Row) -> bool:
    if table == "entries":
        return row["kind"] == "turn" and bool(row["text"].strip(MASK))
    return table != "records" or row["data"] is not None


def _last_seq(backup: Backup) -> int:
    seq = backup.mark.rpartition(":")[2]
    return int(seq) if seq.isdecimal() else 0


def _learned(backup: Backup) -> list[tuple[str]]:
    with suppress(StoreError), opened(backup.path) as copy:
        return copy.execute(
            "select id from entries where role = 'user' and exists (select 1 from about) "
            "and id not in (select value from about, json_each(unlearned))"
        ).fetchall()
    return []
