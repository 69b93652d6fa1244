"""Finds turns of the log: by time, by who said them, or by the start of an id."""

import math
from datetime import date, datetime

from lumen_memory.store.connection import Store
from lumen_memory.store.log import Entry

_USERS = "kind = 'turn' and role = 'user'"


def _select(store: Store, where: str, *parameters: object) -> list[Entry]:
    rows = store.query(f"select * from entries where {where}", parameters)
    return [Entry.from_row(row) for row in rows]


def has_entries(store: Store) -> bool:
    return bool(store.value("select 1 from entries limit 1"))


def entries_starting(store: Store, id_start: str) -> list[Entry]:
    """Two at most, which shows whether the start of an id is enough to name one."""
    return _select(store, "id between ? and ? limit 2", id_start, f"{id_start}~")


def entries_between(store: Store, start: datetime, end: datetime, limit: int) -> list[Entry]:
    where = "epoch >= ? and epoch < ? order by epoch limit ?"
    return _select(store, where, start.timestamp(), end.timestamp(), limit)


def owners_turns_after(store: Store, entry: str | None, limit: int) -> list[Entry]:
    """In the order in which they were stored, from the first if there is no such entry."""
    after = "rowid > coalesce((select rowid from entries where id = ?), 0)"
    where = f"{after} and {_USERS} and speaker is null order by rowid limit ?"
    return _select(store, where, entry, limit)


def user_turns_on(store: Store, first: date, last: date) -> list[Entry]:
    where = f"{_USERS} and substr(at, 1, 10) between ? and ? order by epoch"
    return _select(store, where, first.isoformat(), last.isoformat())


def user_spoke(store: Store, *, since: datetime | None = None, before: datetime) -> bool:
    start = since.timestamp() if since else -math.inf
    where = f"{_USERS} and epoch >= ? and epoch < ? limit 1"
    return bool(_select(store, where, start, before.timestamp()))


def said_to_echo(store: Store, limit: int) -> list[Entry]:
    """The user's latest turns that were not imported, the oldest first."""
    return _select(store, f"{_USERS} and batch is null order by rowid desc limit ?", limit)[::-1]


def last_stored_of_user(store: Store) -> Entry | None:
    return next(iter(_select(store, "role = 'user' order by rowid desc limit 1")), None)


def last_said_here(store: Store) -> Entry | None:
    """The user's latest words to this copy of the memory, and so by this machine's clock."""
    where = "origin = ? and batch is null and role = 'user' order by seq desc limit 1"
    return next(iter(_select(store, where, store.replica)), None)
