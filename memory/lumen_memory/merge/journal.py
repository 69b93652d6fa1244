"""What changed in this copy, in the order it changed, and how far other copies have read.

A reader holds a *bookmark*: a random token for a place in the writer's journal. A copy that was
restored from a backup, or cloned, does not know the bookmarks given out since, so its readers
start again from the top. Nothing here rests on a clock or on a replica's id.

A *link* is this copy's reading of another's journal. Changes that came by a link are not sent
back along it.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from lumen_memory.store import SYNCED, Store, new_id

LEARNED = "learned"
SKILLS = "sync_skills"
MAX_LINKS = 100

_TABLES = f"""
create table sync_changes (
    place integer primary key autoincrement, kind text not null, ref text not null, link integer,
    unique (kind, ref));
create table sync_bookmarks (bookmark text primary key, place integer not null) without rowid;
create table sync_links (
    id integer primary key autoincrement, bookmark text not null, settled integer not null);
create table {SKILLS} (
    id text not null unique, digest text, origin text not null, seq integer not null)
"""


class Link(NamedTuple):
    id: int
    # The other end had read our journal up to here before it forgot anything that we have yet
    # to hear of.
    settled: int


class Reader(NamedTuple):
    """The other end of a link, when it made a batch."""

    link: int
    place: int  # how far it had read this journal


def open_journal(store: Store) -> None:
    """Starts the journal at the first sync, so that a memory that never syncs keeps none."""
    if has_table(store, "sync_changes"):
        return
    with store.transaction():
        if has_table(store, "sync_changes"):
            return
        for statement in _TABLES.split(";"):
            store.query(statement)
        for table in (*SYNCED, SKILLS):
            store.query(
                f"insert into sync_changes (kind, ref) select ?, id from {table} order by seq",
                [table],
            )
            # Masking leaves `seq` alone: it is the tombstone that travels.
            watch(store, f"{table}_added", f"insert on {table}", f"'{table}'", "new.id")
            watch(store, f"{table}_changed", f"update of seq on {table}", f"'{table}'", "new.id")
            store.query(
                f"create trigger sync_{table}_gone after delete on {table} begin "
                f"delete from sync_changes where kind = '{table}' and ref = old.id; end"
            )
        watch(store, LEARNED, "delete on unlearned", f"'{LEARNED}'", "old.entry")


def has_table(store: Store, name: str) -> bool:
    return bool(store.value("select 1 from sqlite_master where name = ?", [name]))


def watch(store: Store, name: str, event: str, kind: str, ref: str) -> None:
    """Has SQLite journal an event, so that no writer can miss it. `kind` and `ref` are SQL."""
    store.query(
        f"create trigger sync_{name} after {event} begin "
        f"delete from sync_changes where kind = {kind} and ref = {ref}; "
        f"insert into sync_changes (kind, ref) values ({kind}, {ref}); end"
    )


def changes_after(store: Store, place: int, link: Link | None, limit: int) -> list[sqlite3.Row]:
    return store.query(
        "select place, kind, ref from sync_changes where place > ? and link is not ? "
        "order by place limit ?",
        [place, link.id if link else -1, limit],
    )


def count_after(store: Store, place: int, link: Link | None) -> int:
    sql = "select count(*) from sync_changes where place > ? and link is not ?"
    return int(store.value(sql, [place, link.id if link else -1]))


def is_unread(store: Store, reader: Reader, table: str, ref: str) -> bool:
    """Whether it neither sent nor read the row. It may still have it from a third copy."""
    sql = "select 1 from sync_changes where kind = ? and ref = ? and link is not ? and place > ?"
    return bool(store.value(sql, [table, ref, *reader]))


def unread_rows(store: Store, reader: Reader, table: str) -> list[dict[str, Any]]:
    rows = store.query(
        f"select {table}.* from sync_changes cross join {table} on {table}.id = ref "
        "where +sync_changes.kind = ? and link is not ? and place > ? order by place",
        [table, *reader],
    )
    return [dict(row) for row in rows]


def last_place(store: Store) -> int:
    return int(store.value("select max(place) from sync_changes") or 0)


def credit(store: Store, link: Link, kind: str, refs: Iterable[str]) -> None:
    """Notes that these changes came by the link."""
    store.query(
        "update sync_changes set link = ? "
        "where kind = ? and ref in (select value from json_each(?))",
        [link.id, kind, json.dumps(list(refs))],
    )


def resend_tombstones(store: Store, targets: Sequence[str]) -> None:
    store.query(
        "insert or replace into sync_changes (kind, ref) select 'tombstones', id from tombstones "
        "where target in (select value from json_each(?))",
        [json.dumps(targets)],
    )


def new_bookmark(store: Store, place: int) -> str:
    bookmark = new_id()
    store.query("insert into sync_bookmarks values (?, ?)", [bookmark, place])
    return bookmark


def place_of(store: Store, bookmark: str | None) -> int:
    return int(store.value("select place from sync_bookmarks where bookmark = ?", [bookmark]) or 0)


def furthest_known(store: Store, bookmarks: Sequence[str]) -> str | None:
    """Of the bookmarks that a reader holds, the one furthest into this journal."""
    found: str | None = store.value(
        "select bookmark from sync_bookmarks where bookmark in (select value from json_each(?)) "
        "order by place desc limit 1",
        [json.dumps(bookmarks[:MAX_LINKS])],
    )
    return found


def held_bookmarks(store: Store) -> list[str]:
    rows = store.query("select bookmark from sync_links order by id desc limit ?", [MAX_LINKS])
    return [row["bookmark"] for row in rows]


def link_at(store: Store, bookmark: str | None) -> Link | None:
    rows = store.query("select id, settled from sync_links where bookmark = ?", [bookmark])
    return Link(*rows[0]) if rows else None


def advance(store: Store, after: str | None, bookmark: str) -> Link:
    """Moves the link that was at `after` on, or starts one."""
    if link := link_at(store, after):
        store.query("update sync_links set bookmark = ? where id = ?", [bookmark, link.id])
        return link
    sql = "insert into sync_links (bookmark, settled) values (?, 0) returning id"
    return Link(store.value(sql, [bookmark]), 0)


def settle(store: Store, link: Link, place: int) -> None:
    store.query("update sync_links set settled = ? where id = ?", [place, link.id])
