"""Rotating backups: SQLite files with the memory's own rows, and nothing derived from them.

The oldest is brought up to date in place and becomes the newest, so only what changed is written.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from lumen_common.errors import DamagedError, DiskFullError, EchoError, explained
from lumen_common.home import BACKUPS, make_private_folder, remove
from lumen_common.settings import BackupSettings
from lumen_memory.store.connection import LOCK_PATIENCE_S, Store
from lumen_memory.store.reserve import free_bytes
from lumen_memory.store.schema import FORMAT_VERSION, SYNCED

SPARE_BYTES = 64 * 2**20  # of the disk, which backups leave for new turns
_ROWS_A_STEP = 500
_DOCUMENTS_A_STEP = 4
# What a tombstone can erase with no new stamp to show for it.
_ERASABLE = ("entries", "facts", "documents", "records")
# Every id with this start: a target, and its later generations.
_GENERATIONS = "id >= ?1 and id < ?1 || char(127)"


@dataclass(frozen=True)
class Backup:
    path: Path
    number: int = 0  # higher is newer; 0 if it was never finished, or is damaged
    at: datetime | None = None
    mark: str = ""


def backups_to_keep(home: Path) -> int:
    return BackupSettings.load(home).keep


def mark_of(store: Store) -> str:
    """Changes whenever a row that backups hold does."""
    return f"{store.replica}:{store.local('seq')}"


def backup_paths(home: Path) -> list[Path]:
    return sorted((home / BACKUPS).glob("backup-*.db"))


def list_backups(home: Path) -> list[Backup]:
    """The newest first."""
    return sorted(map(_described, backup_paths(home)), key=lambda backup: -backup.number)


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """In one transaction. A `DamagedError` with this path is the backup's, not the memory's."""
    with explained(path), closing(sqlite3.connect(path, timeout=LOCK_PATIENCE_S)) as copy, copy:
        try:
            copy.execute("pragma secure_delete = on")
            # Else a power cut can bring the journal back, which undoes a forgetting.
            copy.execute("pragma synchronous = extra")
            yield copy
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_ERROR:  # a table is amiss
                raise DamagedError(path) from error
            raise


def backup_steps(store: Store) -> Iterator[None]:
    """Makes a backup a little at a time. No lock is held between steps."""
    backups, keep = list_backups(store.home), backups_to_keep(store.home)
    for surplus in backups[keep:]:
        _discard(surplus.path)
    if not keep:
        return
    path = _next_path(store, backups[:keep], keep)
    number = max((backup.number for backup in backups), default=0) + 1
    try:
        yield from _update(store, path, number)
    except DamagedError as error:
        if error.path != path:
            raise
        _discard(path)
        yield from _update(store, path, number)


def forget_in_backups(store: Store) -> None:
    """Takes out of every backup what the memory has forgotten. One that resists is removed."""
    for path in backup_paths(store.home):
        # Cards and records too, since an earlier version of one may hold what this one does not.
        # And facts, since forgetting files anew those that shared a quote, and retires others.
        with store.transaction(), _or_discarded(path), opened(path) as copy:
            for table in ("tombstones", "cards", "records", "facts"):
                after: str | None = ""
                while after is not None:
                    after = _align_after(store, copy, table, after)


def rewrite_backups(store: Store) -> None:
    for path in backup_paths(store.home):
        with _or_discarded(path), opened(path) as copy:
            copy.execute("vacuum")


def _described(path: Path) -> Backup:
    try:
        with opened(path) as copy:
            number, at, mark = copy.execute("select number, at, mark from about").fetchone()
            return Backup(path, int(number), datetime.fromisoformat(at), mark)
    except (EchoError, TypeError, ValueError):
        return Backup(path)


def _discard(path: Path) -> None:
    remove(path.with_name(f"{path.name}-journal"))
    remove(path)


@contextmanager
def _or_discarded(path: Path) -> Iterator[None]:
    try:
        yield
    except EchoError as error:
        if isinstance(error, DamagedError) and error.path != path:
            raise
        _discard(path)


def _no_room(store: Store) -> EchoError:
    return DiskFullError(
        f"The disk that holds {store.home} is too full for a backup. Free some space."
    )


def _next_path(store: Store, backups: list[Backup], keep: int) -> Path:
    if backups and (len(backups) == keep or not backups[-1].number):
        return backups[-1].path
    # A further backup must leave room for forgetting, which rewrites the memory file.
    if free_bytes(store.home) > SPARE_BYTES + store.size() * (3 if backups else 1):
        names = (store.home / BACKUPS / f"backup-{n}.db" for n in count(1))
        return next(path for path in names if not path.exists())
    if not backups:
        raise _no_room(store)
    return backups[-1].path


@contextmanager
def _step(store: Store, path: Path) -> Iterator[sqlite3.Connection]:
    """Under the memory's write lock, so that no row is copied just after it was forgotten."""
    if free_bytes(store.home) < SPARE_BYTES:
        raise _no_room(store)
    with store.transaction():
        with explained(path):
            make_private_folder(path.parent)
            if not path.exists():
                path.touch(mode=0o600)
        with opened(path) as copy:
            yield copy


def _update(store: Store, path: Path, number: int) -> Iterator[None]:
    mark = mark_of(store)
    with _step(store, path) as copy:
        _ensure_tables(store, copy)
    for table in SYNCED:
        after: str | None = ""
        while after is not None:
            yield
            with _step(store, path) as copy:
                after = _align_after(store, copy, table, after)
    with _step(store, path) as copy:
        waiting = [row[0] for row in store.query("select entry from unlearned")]
        copy.execute("delete from about")
        copy.execute(
            "insert into about values (?, ?, ?, ?)",
            [number, store.clock.now().isoformat(timespec="seconds"), mark, json.dumps(waiting)],
        )


def _ensure_tables(store: Store, copy: sqlite3.Connection) -> None:
    if copy.execute("pragma user_version").fetchone()[0] == FORMAT_VERSION:
        return
    copy.execute("begin")
    for table in SYNCED:
        columns = ", ".join(row["name"] for row in store.query(f"pragma table_info({table})"))
        copy.execute(f"drop table if exists {table}")
        copy.execute(f"create table {table} ({columns}, primary key (id)) without rowid")
    copy.execute("drop table if exists about")
    copy.execute("create table about (number, at, mark, unlearned)")
    copy.execute(f"pragma user_version = {FORMAT_VERSION}")


def _align_after(store: Store, copy: sqlite3.Connection, table: str, after: str) -> str | None:
    """Aligns the next stretch of ids. Returns its last, or None at the end of the table.

    Rows are compared by their stamps, so one that rots in the memory does not spoil its backups.
    """
    limit = _DOCUMENTS_A_STEP if table == "documents" else _ROWS_A_STEP
    stamps = f"select id, seq, origin from {table} where id > ?"
    live = set(map(tuple, store.query(f"{stamps} order by id limit {limit}", [after])))
    last: str | None = max(live)[0] if len(live) == limit else None
    bounds = (f"{stamps} and id <= ?", [after, last]) if last else (stamps, [after])
    changed = sorted({stamp[0] for stamp in live ^ set(copy.execute(*bounds))})
    rows = _replace(store, copy, table, "id = ?1", changed)
    if table == "tombstones":
        for erasable in _ERASABLE:
            _replace(store, copy, erasable, _GENERATIONS, list({row["target"] for row in rows}))
    return last


def _replace(
    store: Store, copy: sqlite3.Connection, table: str, where: str, keys: list[Any]
) -> list[sqlite3.Row]:
    rows = [
        row for key in keys for row in store.query(f"select * from {table} where {where}", [key])
    ]
    if keys:
        copy.executemany(f"delete from {table} where {where}", ([key] for key in keys))
    if rows:
        places = ", ".join("?" * len(rows[0]))
        copy.executemany(f"insert or replace into {table} values ({places})", map(tuple, rows))
    return rows
