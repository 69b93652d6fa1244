"""Fills a new memory from what is readable in a damaged one, and from the backups.

Rows are merged as in a sync, tombstones first, so nothing forgotten comes back. The new file is a
new replica with no journal, so a paired laptop starts over with it and returns what it has.
"""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lumen_common.errors import EchoError
from lumen_memory.backup.integrity import is_whole
from lumen_memory.backup.salvage import Record, read_records
from lumen_memory.forget import REWRITE_DUE
from lumen_memory.merge import Row, RowChecker, merge_rows
from lumen_memory.store import (
    EVERY_MENTION,
    MASK,
    SCRUB_DUE,
    SYNCED,
    WITHDRAWN,
    Backup,
    Store,
    bury,
    graves,
    masked,
    opened,
)

NOUNS = {"entries": "turn", "facts": "fact", "documents": "document", "records": "other record"}
# Lost writes may live on in a laptop. New ones must outrank them, as they come later.
_LEAP = 1_000_000
# The rest of `local` describes the index, the editable files or the old replica.
_LOCAL_KEYS = re.compile(r"born|conversation|leaf|off_record|greeted|trusted_skills|synced:\w+")
_ROWS_AT_ONCE = 100
# Rows wait here, since pages come in no order, and there may be more than RAM holds.
_FOUND = """
pragma staging.journal_mode = off;
pragma staging.synchronous = off;
pragma staging.cache_size = -64000;
create table staging.found (kind, restored, seq, origin, id, row);
create unique index staging.by_stamp on found (kind, seq, origin, id)
"""


class Rebuild:
    """The store must be new, in a folder that is thrown away if this fails."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._checkers = {table: RowChecker(store, table) for table in SYNCED}
        self._columns = {
            table: [column["name"] for column in store.query(f"pragma table_info({table})")]
            for table in SYNCED
        }
        self._widths = set(map(len, self._columns.values()))
        self.salvaged, self.restored = Counter[str](), Counter[str]()  # by noun
        self.was_forgetting = False

    def run(self, damaged: Path, backups: list[Backup]) -> None:
        """`backups` has the newest first. The caller syncs the file to the disk."""
        store = self._store
        for pragma in ("journal_mode = off", "synchronous = off", "cache_size = -64000"):
            store.query(f"pragma {pragma}")
        (staging := store.home / "staging.db").touch(mode=0o600)
        store.query("attach ? as staging", [str(staging)])
        for statement in _FOUND.split(";"):
            store.query(statement)
        with store.transaction():
            self._salvage(damaged)
            for backup in backups:
                self._fill_in(backup)
            # Ahead of the merge, since that stamps rows too.
            store.witness((store.value("select max(seq) from found") or 0) + _LEAP)
            for table in SYNCED:
                self._merge(table, False, self.salvaged)
                self._merge(table, True, self.restored)
                if table in ("entries", "documents"):
                    self._restore_tombstones(table)
            self._drop_finished_work(backups)
            store.set_local(SCRUB_DUE, self.was_forgetting)

    def _salvage(self, damaged: Path) -> None:
        for record in read_records(damaged, self._is_wanted):
            if len(record) == 2:
                self._take_local(*record)
            # A page does not say whose it is, so a record goes to the table that it fits.
            for table, columns in self._columns.items():
                row = dict(zip(columns, record, strict=False))
                if len(columns) == len(record) and self._stage(table, row, False):
                    break

    def _is_wanted(self, record: Record) -> bool:
        is_local = len(record) == 2 and all(isinstance(value, str) for value in record)
        return is_local or len(record) in self._widths

    def _take_local(self, key: str, value: str) -> None:
        with suppress(ValueError):
            if key in (SCRUB_DUE, REWRITE_DUE):
                self.was_forgetting |= bool(json.loads(value))
            elif _LOCAL_KEYS.fullmatch(key):
                self._store.set_local(key, json.loads(value))

    def _fill_in(self, backup: Backup) -> None:
        known = "select 1 from found where kind = ? and seq = ? and origin = ? and id = ?"
        for table in SYNCED:
            for row in _rows_of(backup, f"select * from {table}"):
                if not self._store.value(known, [table, *map(row.get, ("seq", "origin", "id"))]):
                    self._stage(table, row, True)

    def _stage(self, table: str, row: Row, restored: bool) -> bool:
        if not is_whole(self._checkers[table], row):
            return False
        if table == "tombstones":  # a removed record has the same shape
            ending = row["id"].removeprefix(row["target"]).removesuffix(EVERY_MENTION)
            if ending not in (WITHDRAWN, f":{row['span_start']}:{row['span_end']}"):
                return False
        self._store.query(
            "insert or ignore into found values (?, ?, ?, ?, ?, ?)",
            [table, restored, row["seq"], row["origin"], row["id"], json.dumps(row)],
        )
        return True

    def _merge(self, table: str, restored: bool, counts: Counter[str]) -> None:
        sql = "select row from found where kind = ? and restored = ? order by seq, origin, id"
        cursor = self._store.connection.execute(sql, [table, restored])
        while rows := cursor.fetchmany(1 if table == "documents" else _ROWS_AT_ONCE):
            added = merge_rows(self._store, table, [json.loads(row[0]) for row in rows]).added
            counts.update(NOUNS[table] for row in added if _counts(table, row))

    def _restore_tombstones(self, table: str) -> None:
        """An erased stretch shows where a lost one lay. A laptop may have yet to hear of it."""
        store = self._store
        erased = store.query(f"select id, text from {table} where instr(text, ?)", [MASK])
        for target, text in erased:
            spans = graves(store, target)
            if None not in spans and masked(" " * len(text), spans).count(MASK) < text.count(MASK):
                stretches = [match.span() for match in re.finditer(f"{MASK}+", text)]
                bury(store, target, *([] if text == MASK else stretches))

    def _drop_finished_work(self, backups: list[Backup]) -> None:
        """Every row was queued as new. A turn whose facts may be lost is learned again."""
        store = self._store
        store.query("delete from unlearned where entry in (select entry from facts)")
        learned = (
            "select id from entries where role = 'user' and exists (select 1 from about) "
            "and id not in (select value from about, json_each(unlearned))"
        )
        for row in _rows_of(backups[0], learned) if backups else []:
            store.query("delete from unlearned where entry = :id", row)
        store.query(
            "delete from uncarded where (select julianday(last_at) from cards "
            "where id = 'conversation:' || uncarded.conversation and text != '') >= "
            "(select max(julianday(at)) from entries where conversation = uncarded.conversation)"
        )


def _rows_of(backup: Backup, sql: str) -> Iterator[Row]:
    """A damaged backup gives what it has up to the damage."""
    with suppress(EchoError), opened(backup.path) as copy:
        copy.row_factory = sqlite3.Row
        yield from map(dict, copy.execute(sql))


def _counts(table: str, row: Row) -> bool:
    if table == "entries":
        return row["kind"] == "turn" and bool(row["text"].strip(MASK))
    return table in NOUNS and (table != "records" or row["data"] is not None)
