"""Removes the last traces of forgotten words from the disk."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from mmap import ACCESS_READ, mmap

from lumen_common import Cancelled, never
from lumen_common.errors import BusyError, DamagedError, explained, reworded
from lumen_common.home import CACHE, DAMAGED, remove
from lumen_memory.forget.matching import Words
from lumen_memory.forget.visible import visible_text
from lumen_memory.mirror import rewrite_mirror
from lumen_memory.search import purge_index
from lumen_memory.store import (
    SCRUB_DUE,
    Store,
    backup_paths,
    forget_in_backups,
    list_backups,
    new_id,
    opened,
    rewrite_backups,
    update_next_card,
)

REWRITE_DUE = "rewrite_due"
REWRITTEN_AT_ONCE = 32 * 2**20  # bytes of memory, even while someone waits for a reply
_TRACES_REMAIN = "It is erased, but traces remain on the disk. {} Echo removes them when it can."


def scrub(store: Store) -> None:
    """Does nothing unless something was buried. After a power cut, the next call finishes it."""
    at_once = not store.defers_rewrite or store.size() <= REWRITTEN_AT_ONCE
    if store.local(SCRUB_DUE):
        at_once = at_once or store.is_short_of_room()  # only the rewrite gives room back
        with reworded(_TRACES_REMAIN), store.using_reserve():
            # These need no free space, so they go first.
            for path in (*(store.home / CACHE).glob("*"), store.home / DAMAGED):
                remove(path)
            with _settling(store, SCRUB_DUE):
                while update_next_card(store):
                    pass
                forget_in_backups(store)
                purge_index(store)
                rewrite_mirror(store)
                store.set_local(REWRITE_DUE, True)
                if not at_once:
                    _empty_log(store)
    if at_once and store.local(REWRITE_DUE):
        rewrite(store)


def rewrite(store: Store, cancelled: Cancelled = never) -> None:
    """Rebalancing a b-tree leaves copies in unused parts of pages, which `secure_delete` misses.

    If it is cancelled it stays due. SQLite can't be stopped once it copies the new pages back.
    """
    try:
        with reworded(_TRACES_REMAIN), store.using_reserve(), _settling(store, REWRITE_DUE):
            store.connection.set_progress_handler(cancelled, 10_000)
            try:
                store.query("vacuum")
            finally:
                store.connection.set_progress_handler(None, 0)
            _empty_log(store)
            rewrite_backups(store)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
            raise


def copies_mention(store: Store, text: str) -> bool:
    """A backup or a damaged file can hold words that the memory no longer does."""
    words = Words([text])
    for path in backup_paths(store.home):
        with suppress(DamagedError), opened(path) as copy:
            copy.create_function("holds", 1, words.may_be_in)
            earlier = [
                *(row[0] for row in copy.execute("select text from cards where holds(text)")),
                *(
                    visible_text({"data": row[0]})
                    for row in copy.execute("select data from records")
                ),
            ]
            if any(map(words.are_in, earlier)):
                return True
    # Damage may leave no rows to read, so these are searched as bytes.
    mention = re.compile(re.escape(text.strip().encode(errors="replace")), re.IGNORECASE)
    unreadable = [backup.path for backup in list_backups(store.home) if not backup.number]
    with explained(store.home):
        for path in (*unreadable, *(store.home / DAMAGED).glob("*/*")):
            if path.is_file() and path.stat().st_size:
                with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
                    if mention.search(content):
                        return True
    return False


@contextmanager
def _settling(store: Store, flag: str) -> Iterator[None]:
    """Clears the flag at the end, unless another program has raised it again meanwhile."""
    store.set_local(flag, claim := new_id())
    yield
    with store.transaction():
        if store.local(flag) == claim:
            store.set_local(flag, False)


def _empty_log(store: Store) -> None:
    if store.value("pragma wal_checkpoint(truncate)"):
        raise BusyError("Close the program that is reading the memory.")
