"""One connection to the memory file. A thread that needs the memory opens its own."""

import json
import os
import sqlite3
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, Self

from lumen_common.clock import Clock
from lumen_common.errors import DamagedError, DiskError, DiskFullError, EchoError, explained
from lumen_common.home import BACKUPS, DAMAGED
from lumen_memory.store.reserve import free_bytes, hold_reserve, reserve_lent, room_to_forget
from lumen_memory.store.schema import migrate
from lumen_memory.store.sharing import sharing

FILE_NAME = "memory.db"
LOCK_PATIENCE_S = 10.0
PRAGMAS = ["journal_mode = wal", "synchronous = full", "secure_delete = on"]
_LOG_PAGES, _LOG_PAGES_WHEN_SHORT = 1000, 32  # after which the write-ahead log is used again
# Files that this program has had to open with no room at all. Its connections must all agree.
_held_alone: set[Path] = set()

Parameters = Sequence[Any] | Mapping[str, Any]


def new_id() -> str:
    return uuid.uuid4().hex


class Store:
    def __init__(
        self, home: Path, clock: Clock | None = None, *, or_read_only: bool = False
    ) -> None:
        """`or_read_only` lets a short command read a memory whose disk is read-only."""
        self.home = home
        self.clock = clock or Clock(home=home)
        self.path = home / FILE_NAME
        self.defers_rewrite = False  # set by `Upkeep`, which then does it in idle time
        self._unwritable: EchoError | None = None
        with ExitStack() as held:
            held.enter_context(sharing(home))
            try:
                self.connection = _connect_somehow(self.path)
            except DamagedError:
                raise
            except EchoError as error:
                if not (or_read_only and _is_unwritable(self.path, error)):
                    raise
                self.connection, self._unwritable = _connect(self.path, "immutable=1"), error
            held.callback(self.connection.close)
            self.connection.row_factory = sqlite3.Row
            try:
                self.replica: str = self.local("replica")
            except (sqlite3.DatabaseError, ValueError) as error:
                raise DamagedError(self.path) from error
            if not self.replica:
                raise DamagedError(self.path)
            self._held = held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def size(self) -> int:
        """In bytes, with what is still in the write-ahead log."""
        return int(self.value("pragma page_count") * self.value("pragma page_size"))

    def is_short_of_room(self) -> bool:
        """Whether forgetting might not fit in what the disk has free."""
        return free_bytes(self.home) < room_to_forget(self.size())

    def keep_reserve(self) -> None:
        """Holds room for forgetting. On a nearly full disk, keeps the write-ahead log small too."""
        hold_reserve(self.home, self.size())
        pages = _LOG_PAGES_WHEN_SHORT if self.is_short_of_room() else _LOG_PAGES
        self.query(f"pragma wal_autocheckpoint = {pages}")

    def using_reserve(self) -> AbstractContextManager[None]:
        """For forgetting, which must work on a full disk. An inner one joins the outer."""
        if not self.is_short_of_room():
            return nullcontext()
        return reserve_lent(self.home, lambda: room_to_forget(self.size()))

    def query(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with explained(self.path):
            return self.connection.execute(sql, parameters).fetchall()

    def stream(self, sql: str, parameters: Parameters = ()) -> Iterator[sqlite3.Row]:
        """For results too large to hold. It keeps a read snapshot open until exhausted."""
        with explained(self.path):
            # `yield from` would close the cursor late, perhaps after the connection.
            for row in self.connection.execute(sql, parameters):  # noqa: UP028
                yield row

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when it ends. An inner one joins the outer."""
        if self._unwritable:
            raise self._unwritable
        if self.connection.in_transaction:
            yield
            return
        with explained(self.path):
            self.connection.execute("begin immediate")
            with self.connection:
                yield

    def local(self, key: str, default: Any = None) -> Any:
        """State of this replica alone. It is never synced, and must hold no user's words."""
        found = self.value("select value from local where key = ?", [key])
        return default if found is None else json.loads(found)

    def set_local(self, key: str, value: Any) -> None:
        self.query("insert or replace into local values (?, ?)", [key, json.dumps(value)])

    def stamp(self) -> dict[str, Any]:
        """The `origin` and `seq` of a new write. Call it inside that write's transaction."""
        seq = self.value("update local set value = value + 1 where key = 'seq' returning value")
        return {"origin": self.replica, "seq": int(seq)}

    def witness(self, seq: int) -> None:
        """Makes later stamps follow one from another replica. The tick tells backups of it."""
        self.query(
            "update local set value = max(cast(value as integer), ?) + 1 where key = 'seq'", [seq]
        )

    def put(self, table: str, row: Mapping[str, Any]) -> None:
        """Inserts or replaces a synced row by its id, with a new stamp."""
        with self.transaction():
            self.upsert(table, {**row, **self.stamp()})

    def upsert(self, table: str, row: Mapping[str, Any]) -> None:
        """Writes a row as it is. Its keys become SQL, so they must never come from outside."""
        self.query(
            f"insert into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))}) "
            f"on conflict (id) do update set {', '.join(f'{c} = excluded.{c}' for c in row)}",
            list(row.values()),
        )

    def outside_changes(self) -> int:
        """A number that changes when another connection commits."""
        return int(self.value("pragma data_version"))

    def changes(self) -> tuple[int, int]:
        """Stays the same for as long as nobody writes."""
        return self.outside_changes(), self.connection.total_changes


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _has_log(path: Path) -> bool:
    return _size(path.with_name(f"{path.name}-wal")) > 0


def _is_lost(path: Path) -> bool:
    """An empty file is a newborn's, unless there are signs of an earlier life."""
    copies = chain(
        path.parent.glob(f"{BACKUPS}/*.db"), path.parent.glob(f"{DAMAGED}/*/{FILE_NAME}")
    )
    return (_has_log(path) or any(copies)) and not _size(path)


def _is_unwritable(path: Path, error: EchoError) -> bool:
    """Whether the file is whole by itself, and only lacks the means to start a log."""
    code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
    codes = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)
    return code in (*codes, sqlite3.SQLITE_FULL) and _size(path) > 0 and not _has_log(path)


def _lacks_room(error: DiskError) -> bool:
    code = getattr(error.__cause__, "sqlite_errorcode", 0)
    return isinstance(error, DiskFullError) or code in (
        sqlite3.SQLITE_IOERR_SHMOPEN,
        sqlite3.SQLITE_IOERR_SHMSIZE,
    )


def _connect_somehow(path: Path) -> sqlite3.Connection:
    """Even to read, SQLite needs 32 KB for the file by which programs share the memory.

    On a full disk that comes from the reserve. Failing that, this program has the memory alone.
    """
    if path not in _held_alone:
        for room in (nullcontext(), reserve_lent(path.parent)):
            try:
                with room:
                    return _connect(path)
            except DiskError as error:
                if os.name != "posix" or not _lacks_room(error):
                    raise
    connection = _connect(path, "vfs=unix-excl")
    _held_alone.add(path)
    return connection


def _connect(path: Path, option: str = "") -> sqlite3.Connection:
    try:
        with explained(path), ExitStack() as on_failure:
            if _is_lost(path):
                raise DamagedError(path)
            if not path.exists():
                path.touch(mode=0o600)
            connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?{option}" if option else path,
                timeout=LOCK_PATIENCE_S,
                isolation_level=None,
                check_same_thread=False,
                uri=bool(option),
            )
            on_failure.callback(connection.close)
            for pragma in PRAGMAS:
                connection.execute(f"pragma {pragma}")
            migrate(connection, option.startswith("immutable"))
            on_failure.pop_all()
            return connection
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # the header or the schema
        raise DamagedError(path) from error
