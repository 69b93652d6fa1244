"""The index's tables. All are derived, so a new layout just starts them again."""

from lumen_memory.store import Store

VERSION = 3
KINDS = ("turn", "fact", "card", "document")

# A passage names its words by offsets, and `terms` is the only copy of them in the index.
_TABLES = {
    "passages": """table passages (
        n integer primary key autoincrement, kind text not null, ref text not null,
        start integer not null, stop integer not null, digest integer not null,
        terms text not null, form integer not null, role text, speaker text, conversation text,
        follows text, epoch real not null, day integer not null,
        about_first integer, about_last integer, embedder integer not null default 0)""",
    "passage_words": """virtual table passage_words using fts5(
        terms, content='', detail=none, columnsize=0, tokenize='ascii')""",
    "passage_vectors": "table passage_vectors (n integer primary key, vector blob not null)",
    "passage_signs": """table passage_signs (
        embedder integer not null, block integer not null, stamp integer not null,
        kinds blob not null, bits blob not null, primary key (embedder, block))""",
    "passage_speakers": "table passage_speakers (name text primary key) without rowid",
}
_INDEXES = (
    "passages_by_ref on passages (ref)",
    "passages_by_follows on passages (follows) where follows is not null",
    "passages_by_day on passages (day)",
    "passages_by_about on passages (about_first, about_last) where about_first is not null",
    "passages_by_embedder on passages (embedder)",
    "passage_signs_by_stamp on passage_signs (embedder, stamp)",
)


def is_current(store: Store) -> bool:
    return bool(store.local("index_version") == VERSION)


def ensure_tables(store: Store) -> None:
    if is_current(store):
        return
    with store.transaction():
        if not is_current(store):
            rebuild(store)


def rebuild(store: Store) -> None:
    """Empties the index and queues everything for it."""
    with store.transaction():
        for name, definition in _TABLES.items():
            store.query(f"drop table if exists {name}")
            store.query(f"create {definition}")
        for index in _INDEXES:
            store.query(f"create index {index}")
        # Not derived, so it outlives a rebuild.
        store.query(
            "create table if not exists recalled "
            "(ref text primary key, day integer not null) without rowid"
        )
        store.query(
            "insert or ignore into unindexed "
            "select 'turn', id from entries where kind = 'turn' union all "
            "select 'fact', id from facts union all select 'card', id from cards union all "
            "select 'document', id from documents"
        )
        store.set_local("index_version", VERSION)
        store.set_local("index_builds", store.local("index_builds", 0) + 1)
        store.set_local("index_size", [0, 0])
