"""The memory file's format. A released migration never changes: add another after it.

This is format 1, first released in 3bde205. The number rises only with a migration that earlier
releases could not live with, since they refuse a higher one.

Rows of the `SYNCED` tables carry a stamp: `origin`, the replica that last wrote the row, and
`seq`, that replica's Lamport clock. `(seq, origin)` orders all writes without the time of day.
"""

import sqlite3
import uuid

from sqlite_utils import Database, Migrations

from lumen_common.errors import NewerFormatError

FORMAT_VERSION = 1
SYNCED = ("tombstones", "entries", "facts", "cards", "documents", "records")
# The tables that search covers, and the kind of hit that each gives.
SEARCHED = {"entries": "turn", "facts": "fact", "cards": "card", "documents": "document"}
LINEAGE_LENGTH = 200  # the versions of one row that are remembered

_STAMP = "origin text not null, seq integer not null"
_FIRST_TABLES = f"""
create table local (key text primary key, value text not null) without rowid;
create table entries (
    id text not null unique, parent text, conversation text not null, kind text not null,
    role text not null, text text not null, at text not null, epoch real not null,
    speaker text, source_id text, batch text, data text not null, {_STAMP});
create index entries_by_conversation on entries (conversation);
create index entries_by_parent on entries (parent);
create index entries_that_summarize on entries (conversation)
    where kind in ('compaction', 'branch_summary');
create index entries_by_speaker on entries (speaker) where speaker is not null;
create index entries_by_epoch on entries (epoch);
create index entries_by_batch on entries (batch) where batch is not null;
create table facts (
    id text not null unique, thread text not null, version integer not null,
    subject text not null, relation text not null, value text not null, topic text not null,
    statement text not null, entry text not null, quote_start integer not null,
    quote_end integer not null, held text, how text not null, pinned integer not null, {_STAMP});
create index facts_by_thread on facts (thread, version, seq, origin);
create index facts_by_entry on facts (entry);
create index facts_by_subject on facts (subject, topic);
create table cards (
    id text not null unique, level text not null, text text not null, first_at text not null,
    last_at text not null, sources text not null, basis text not null, edited integer not null,
    {_STAMP});
create table documents (
    id text not null unique, name text not null, title text not null, text text not null,
    at text not null, batch text, {_STAMP});
create table records (
    id text not null unique, kind text not null, data text, entry text, {_STAMP});
create index records_by_kind on records (kind);
create table tombstones (
    id text not null unique, target text not null, span_start integer, span_end integer,
    {_STAMP});
create index tombstones_by_target on tombstones (target);
create table unindexed (kind text not null, ref text not null, primary key (kind, ref));
create table unlearned (entry text primary key);
create table uncarded (conversation text primary key)
"""

migrations = Migrations("lumen")


@migrations()
def first_format(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    for table in SYNCED:
        db.execute(f"create index {table}_by_stamp on {table} (origin, seq)")
    # Triggers queue the derived work, so that no writer (chat, import, sync) can miss it.
    for table, kind in SEARCHED.items():
        for change, row in (("insert", "new"), ("update", "new"), ("delete", "old")):
            db.execute(
                f"create trigger {table}_{change} after {change} on {table} begin "
                f"insert into unindexed values ('{kind}', {row}.id) on conflict do nothing; end"
            )
    for change, row in (("insert", "new"), ("update", "new"), ("delete", "old")):
        db.execute(
            f"create trigger card_on_{change} after {change} on entries "
            f"when {row}.kind = 'turn' begin "
            f"insert into uncarded values ({row}.conversation) on conflict do nothing; end"
        )
    db.execute(
        "create trigger learn_on_insert after insert on entries "
        "when new.kind = 'turn' and new.role = 'user' begin "
        "insert into unlearned values (new.id) on conflict do nothing; end"
    )
    db.execute(
        "insert into local values ('replica', json_quote(?)), ('seq', 0)", [uuid.uuid4().hex]
    )


@migrations()
def ten_years(db: Database) -> None:
    """So that neither start-up nor a turn reads every fact or card."""
    db.execute("drop index facts_by_subject")
    for index in (
        "facts_by_subject on facts (subject, topic, seq)",
        "facts_by_subject_and_age on facts (subject, seq)",
        "facts_by_topic on facts (topic, seq)",
        "facts_that_are_pinned on facts (pinned) where pinned = 1",
        "facts_by_day on facts (held) where held is not null",
        "facts_that_revise on facts (thread) where version != 0",
        "cards_by_start on cards (first_at)",
        "cards_by_end on cards (level, julianday(last_at))",
    ):
        db.execute(f"create index {index}")
    for table in ("facts", "cards"):
        db.execute(f"insert into local values ('{table}_changed', 0)")
        for change in ("insert", "update", "delete"):
            db.execute(
                f"create trigger count_{table}_{change} after {change} on {table} begin "
                f"update local set value = value + 1 where key = '{table}_changed'; end"
            )


@migrations()
def lineages(db: Database) -> None:
    """So that sync can tell a later change from a rival one. See `lineage.py`."""
    db.execute(
        "create table lineages (ref text not null, seq integer not null, origin text not null, "
        "nonce text not null, automatic integer not null, primary key (ref, seq, origin, nonce)) "
        "without rowid"
    )
    nonce = (
        "case when json_quote(new.origin) = (select value from local where key = 'replica') "
        "then lower(hex(randomblob(6))) else '' end"
    )
    oldest_kept = (
        "select seq from lineages where ref = new.id "
        f"order by seq desc limit 1 offset {LINEAGE_LENGTH - 1}"
    )
    for table, wanted in (("records", "1"), ("cards", "new.edited")):
        db.execute(
            f"insert into lineages select id, seq, origin, '', 0 from {table} as new "
            f"where {wanted} on conflict do nothing"
        )
        for name, change in (("insert", "insert"), ("update", "update of seq, origin")):
            db.execute(
                f"create trigger lineage_{table}_{name} after {change} on {table} when {wanted} "
                f"begin insert into lineages values (new.id, new.seq, new.origin, {nonce}, 0) "
                "on conflict do nothing; "
                f"delete from lineages where ref = new.id and seq < ({oldest_kept}); end"
            )
        db.execute(
            f"create trigger lineage_{table}_delete after delete on {table} "
            "begin delete from lineages where ref = old.id; end"
        )


@migrations()
def rereading(db: Database) -> None:
    """So that what an earlier release learned by rules is read again. See `rereading.py`."""
    db.execute(
        "create table rereading "
        "(entry text primary key, epoch real not null, done integer not null)"
    )
    db.execute("create index rereading_to_do on rereading (epoch) where not done")
    db.execute(
        "insert into rereading select id, epoch, 0 from entries where kind = 'turn' "
        "and role = 'user' and id not in (select entry from unlearned) order by seq, origin"
    )
    db.execute("create table arrived_facts (id text primary key)")
    db.execute(
        "create trigger fact_arrives after insert on facts "
        "when new.how in ('inferred', 'corrected') "
        "and json_quote(new.origin) != (select value from local where key = 'replica') "
        "begin insert into arrived_facts values (new.id) on conflict do nothing; end"
    )


def migrate(connection: sqlite3.Connection, read_only: bool = False) -> None:
    (version,) = connection.execute("pragma user_version").fetchone()
    if version > FORMAT_VERSION:
        raise NewerFormatError(
            f"This memory has format {version}, and this Echo reads up to {FORMAT_VERSION}. "
            "Update Echo."
        )
    latest = "select 1 from _sqlite_migrations where name = ?", [rereading.__name__]
    if version < FORMAT_VERSION or not (read_only or connection.execute(*latest).fetchall()):
        # One write lock around it all, so that two programs can open a new home at once.
        connection.execute("begin immediate")
        with connection:
            migrations.apply(Database(connection, execute_plugins=False))
            connection.execute(f"pragma user_version = {FORMAT_VERSION}")
