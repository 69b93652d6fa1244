"""Checks rows that come from outside, so that none can break the code that reads them."""

import json
from collections.abc import Callable, Mapping
from datetime import date, datetime
from typing import Any, get_args

from lumen_common.errors import InputError
from lumen_memory.store import (
    CONFLICT,
    IDENTITY,
    INSTRUCTION,
    SYNCED,
    How,
    Kind,
    Level,
    Role,
    Store,
)

Row = dict[str, Any]
# Far beyond any real count, and far enough below SQLite's limit that a clock can't overflow.
LARGEST_NUMBER = 2**53
_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (float, int)}


class RowError(InputError):
    """A row does not fit the memory's format."""


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < LARGEST_NUMBER


def _is_time(text: str) -> bool:
    return datetime.fromisoformat(text).tzinfo is not None


def _is_object(text: str) -> bool:
    return isinstance(json.loads(text), dict)


def _is_list_of_ids(text: str) -> bool:
    return isinstance(ids := json.loads(text), list) and all(isinstance(i, str) for i in ids)


def _is_conflict(data: object) -> bool:
    match data:
        case {"kind": str(), "id": str(ref), "lost": None | dict()}:
            return ref.isprintable()
    return False


_VALUES: dict[str, Callable[[Any], object]] = {
    "id": bool,
    "seq": is_count,
    "at": _is_time,
    "first_at": _is_time,
    "last_at": _is_time,
    "held": date.fromisoformat,
    "data": _is_object,
    "sources": _is_list_of_ids,
    "role": get_args(Role).__contains__,
    "how": get_args(How).__contains__,
    "level": get_args(Level).__contains__,
    "quote_start": is_count,
    "quote_end": is_count,
    "span_start": is_count,
    "span_end": is_count,
}


class RowChecker:
    """For one table. Column names become SQL, so only the table's own pass."""

    def __init__(self, store: Store, table: str) -> None:
        if table not in SYNCED:
            raise RowError(f"The memory has no table {table[:40]!r} to merge into.")
        self._table = table
        self._columns = {
            column["name"]: (_TYPES[column["type"].upper()], column["notnull"])
            for column in store.query(f"pragma table_info({table})")
        }

    def checked(self, row: object) -> Row:
        """The row with its columns in the table's order."""
        if not isinstance(row, Mapping) or row.keys() != self._columns.keys():
            raise RowError(f"A row of {self._table} must have just: {', '.join(self._columns)}.")
        for name in self._columns:
            if not self._fits(name, row[name]):
                raise RowError(f"A row of {self._table} has a bad {name}.")
        if not self._is_coherent(row):
            raise RowError(f"The row {row['id'][:80]!r} of {self._table} is not well formed.")
        return {name: row[name] for name in self._columns}

    def _fits(self, name: str, value: Any) -> bool:
        types, required = self._columns[name]
        if value is None:
            return not required
        if type(value) not in types:
            return False
        try:
            if isinstance(value, str):
                value.encode()  # refuses half a surrogate pair
            elif not abs(value) < LARGEST_NUMBER:
                return False
            return name not in _VALUES or bool(_VALUES[name](value))
        except (ValueError, RecursionError):
            return False

    def _is_coherent(self, row: Mapping[str, Any]) -> bool:
        if self._table == "entries":
            return row["kind"] in get_args(Kind)
        if self._table == "tombstones":
            start, end = row["span_start"], row["span_end"]
            ordered = start == end if None in (start, end) else start <= end
            return bool(ordered and row["id"].startswith(row["target"] + ":"))
        if self._table == "records" and row["data"] is not None:
            if row["kind"] == CONFLICT:
                return _is_conflict(json.loads(row["data"]))
            needed = {IDENTITY: "value", INSTRUCTION: "text"}.get(row["kind"])
            return needed is None or isinstance(json.loads(row["data"]).get(needed), str)
        return True
