"""The integrity check. It reads everything, so it runs only when asked."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lumen_common.errors import DamagedError, EchoError
from lumen_memory.merge import RowChecker, RowError
from lumen_memory.store import FILE_NAME, SYNCED, Backup, Store, opened

_WIPED = "\0" * 8  # part of a sector that was lost; a lone NUL may have come with a file


def is_whole(checker: RowChecker, row: Mapping[str, Any]) -> bool:
    """SQLite has no checksums, so damage inside a row shows only in its values."""
    try:
        checker.checked(row)
    except RowError:
        return False
    return not any(isinstance(value, str) and _WIPED in value for value in row.values())


def check_memory(home: Path) -> int:
    """The number of turns in a sound memory. Raises `DamagedError` for any other."""
    try:
        with Store(home, or_read_only=True) as store:
            if store.value("pragma integrity_check(1)") != "ok" or not _rows_are_whole(store):
                raise DamagedError(store.path)
            return count_turns(store)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # such as a table's garbled name
        raise DamagedError(home / FILE_NAME) from error


def count_turns(store: Store) -> int:
    return int(store.value("select count(*) from entries where kind = 'turn'"))


def is_sound(backup: Backup) -> bool:
    try:
        with opened(backup.path) as copy:
            return bool(copy.execute("pragma integrity_check(1)").fetchone()[0] == "ok")
    except EchoError:
        return False


def _rows_are_whole(store: Store) -> bool:
    for table in SYNCED:
        checker = RowChecker(store, table)
        if not all(is_whole(checker, dict(row)) for row in store.stream(f"select * from {table}")):
            return False
    return not store.value("select 1 from local where not json_valid(value)")
