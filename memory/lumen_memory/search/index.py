"""Keeps the search index in step with the turns, facts, cards and documents."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from lumen_common.dates import find_periods
from lumen_common.text import terms
from lumen_memory.search.embedder import Embedder
from lumen_memory.search.form import form_of
from lumen_memory.search.passages import Source, Span, cut, load_source
from lumen_memory.search.postings import Worded, change_words, rewrite_words
from lumen_memory.search.tables import ensure_tables
from lumen_memory.search.vectors import drop_vectors, embedder_number, packed, put_vectors
from lumen_memory.store import Store, digests_of, in_bulk, version_ids

_ROWS_AT_ONCE = 1000
_EMBEDDED_AT_ONCE = 32
_ROWS_A_VECTOR = 16  # indexed in less time than one passage is embedded
_BACKLOG = 64
_MAX_DIMENSIONS = 8192
# Two ranges, where `!=` would read the whole index.
_UNEMBEDDED = "embedder < ?1 or embedder > ?1"

Progress = Callable[[int, int], object]


def update_index(
    store: Store,
    embedder: Embedder | None,
    *,
    limit: int | None = None,
    progress: Progress | None = None,
) -> bool:
    """Indexes the words of what changed, then embeds what lacks a vector, the newest first.

    `limit` bounds the passages embedded, or without an embedder the rows indexed.
    `progress(done, total)` follows the embedding. True if work remains.
    """
    ensure_tables(store)
    if embedder is None:
        return _index_words(store, limit)
    rows = limit and limit * _ROWS_A_VECTOR
    return _index_words(store, rows) or _embed(store, embedder, limit, progress)


def catch_up_index(store: Store, embedder: Embedder) -> None:
    """What a turn can wait for: the latest changes. A backlog is left to `update_index`."""
    ensure_tables(store)
    latest = "select kind, ref from unindexed order by rowid desc limit ?"
    if rows := store.query(latest, [_BACKLOG]):
        with store.transaction():
            _reindex(store, [(kind, ref) for kind, ref in reversed(rows)])
    if len(rows) < _BACKLOG and len(_unembedded(store, embedder, _BACKLOG)) < _BACKLOG:
        _embed(store, embedder, _BACKLOG, None)


def index_facts(store: Store) -> None:
    """Their words alone, ahead of whatever else waits."""
    ensure_tables(store)
    waiting = "select kind, ref from unindexed where kind = 'fact' order by rowid"
    rows = [(kind, ref) for kind, ref in store.query(waiting)]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        with in_bulk(store):
            _reindex(store, rows[start : start + _ROWS_AT_ONCE])


def purge_index(store: Store) -> None:
    """Leaves no trace in the index of what was deleted or masked."""
    update_index(store, None)
    with store.transaction():
        rewrite_words(store)
        store.query(
            "delete from passage_speakers "
            "where not exists (select 1 from entries where speaker = name)"
        )
        store.query("delete from recalled where ref not in (select ref from passages)")


def read_vectors(store: Store, embedder: str, kind: str, ref: str) -> list[tuple[int, bytes]]:
    """For another replica: each passage's digest, and its vector by the embedder of that name."""
    ensure_tables(store)
    rows = store.query(
        "select digest, vector from passages join passage_vectors using (n) "
        "where ref = ? and +kind = ? and +embedder = ? order by start",
        [ref, kind, embedder_number(store, embedder)],
    )
    return [(row["digest"], row["vector"]) for row in rows]


def write_vectors(
    store: Store, embedder: str, offers: Mapping[tuple[str, str], Iterable[tuple[int, bytes]]]
) -> set[tuple[str, str]]:
    """Takes what `read_vectors` gave elsewhere, by kind and ref, and says which were of use.

    A vector is used only if its passage lacks one and has the very same text here.
    """
    ensure_tables(store)
    waits = "select 1 from unindexed where kind = ? and ref = ?"
    used, usable = set(), {}
    with store.transaction():
        _reindex(store, [key for key in offers if store.value(waits, key)])
        width = store.value(
            "select length(vector) from passages join passage_vectors using (n) "
            "where embedder = ? limit 1",
            [embedder_number(store, embedder)],
        )
        for key, pairs in offers.items():
            offered = {digest: v for digest, v in pairs if 0 < len(v) <= _MAX_DIMENSIONS}
            for n, digest in store.query(
                "select n, digest from passages where +kind = ? and ref = ? and +embedder = 0", key
            ):
                if (vector := offered.get(digest)) and len(vector) == (width or len(vector)):
                    usable[n], width = vector, len(vector)
                    used.add(key)
        if usable:
            put_vectors(store, embedder_number(store, embedder, add=True) or 0, usable)
    return used


def _index_words(store: Store, limit: int | None) -> bool:
    done = 0
    while store.value("select 1 from unindexed limit 1"):
        if limit is not None and done >= limit:
            return True
        count = _ROWS_AT_ONCE if limit is None else min(_ROWS_AT_ONCE, limit - done)
        with in_bulk(store):
            rows = store.query("select kind, ref from unindexed order by rowid limit ?", [count])
            _reindex(store, [(kind, ref) for kind, ref in rows])
        done += count
    return False


def _reindex(store: Store, queued: Sequence[tuple[str, str]]) -> None:
    added: list[Worded] = []
    removed: list[Worded] = []
    for kind, ref in dict.fromkeys(each for row in queued for each in _affected(store, *row)):
        new, old = _replace_passages(store, kind, ref)
        added += new
        removed += old
    change_words(store, added, removed)
    for row in queued:
        store.query("delete from unindexed where kind = ? and ref = ?", row)
    passages, length = store.local("index_size")  # how many there are, and how many terms in them
    length += sum(len(p.terms.split()) for p in added) - sum(len(p.terms.split()) for p in removed)
    store.set_local("index_size", [passages + len(added) - len(removed), length])


def _affected(store: Store, kind: str, ref: str) -> list[tuple[str, str]]:
    if kind == "fact":
        return [(kind, version) for version in _thread_of(store, ref)]
    if kind == "document":  # a version that comes or goes hides another, or brings it back
        return [(kind, version) for version in (ref, *version_ids(store, digests_of(ref)[0]))]
    # Sync can bring a fact before its turn, without which it can't be read.
    facts = store.query("select id from facts where entry = ?", [ref]) if kind == "turn" else []
    return [(kind, ref), *(("fact", row["id"]) for row in facts)]


def _thread_of(store: Store, fact: str) -> list[str]:
    """A change to one version can make any other current, in its old thread or its new one."""
    rows = store.query(
        "select id from facts where thread in (select thread from facts where id = ?1 "
        "union select conversation from passages where ref = ?1 and +kind = 'fact')",
        [fact],
    )
    return list(dict.fromkeys([fact, *(row["id"] for row in rows)]))


def _replace_passages(store: Store, kind: str, ref: str) -> tuple[list[Worded], list[Worded]]:
    """Returns the passages added and removed. An unchanged one keeps its vector."""
    source = load_source(store, kind, ref)
    old = {
        (row["digest"], row["start"], row["terms"]): row
        for row in store.query("select * from passages where ref = ? and +kind = ?", [ref, kind])
    }
    added = []
    for row in [_describe(source, span, text) for span, text in cut(source)] if source else []:
        if kind == "fact":
            row["conversation"] = store.value("select thread from facts where id = ?", [ref])
        if row["speaker"]:
            store.query("insert or ignore into passage_speakers values (?)", [row["speaker"]])
        if kept := old.pop((row["digest"], row["start"], row["terms"]), None):
            if any(kept[column] != value for column, value in row.items()):
                columns = ", ".join(f"{column} = :{column}" for column in row)
                store.query(f"update passages set {columns} where n = :n", row | {"n": kept["n"]})
            continue
        n = store.value(
            f"insert into passages ({', '.join(row)}) values (:{', :'.join(row)}) returning n", row
        )
        added.append(Worded(kind, n, row["terms"]))
    removed = [Worded(kind, row["n"], row["terms"]) for row in old.values()]
    drop_vectors(store, [passage.n for passage in removed])
    for passage in removed:
        store.query("delete from passages where n = ?", [passage.n])
    return added, removed


def _describe(source: Source, span: Span, text: str) -> dict[str, Any]:
    said, about = terms(text), None
    if source.kind != "document" and (periods := find_periods(text, source.at)):
        shortest = min(periods, key=lambda p: (p.first == source.at.date(), p.last - p.first))
        about = shortest.first.toordinal(), shortest.last.toordinal()
    elif source.held:
        with suppress(ValueError):
            about = (date.fromisoformat(source.held).toordinal(),) * 2
    return {
        "kind": source.kind,
        "ref": source.ref,
        "start": span[0],
        "stop": span[1],
        "digest": digest_of(text),
        "terms": " ".join(said + [term for term in terms(source.title) if term not in said]),
        "form": int(form_of(text)),
        "role": source.role,
        "speaker": source.speaker,
        "conversation": source.conversation,
        "follows": source.follows,
        "epoch": source.at.timestamp(),
        "day": source.at.toordinal(),
        "about_first": about and about[0],
        "about_last": about and about[1],
    }


def digest_of(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])


def _unembedded(store: Store, embedder: Embedder, count: int) -> list[sqlite3.Row]:
    """Passages with no vector, and then those with another model's."""
    number = embedder_number(store, embedder.name) or -1
    rows: list[sqlite3.Row] = []
    for other in range(len(store.local("index_embedders", [])) + 1):
        if other != number:
            rows += store.query(
                "select n, kind, ref, start, digest from passages where embedder = ? "
                "and not exists (select 1 from unindexed u "
                "where (u.kind, u.ref) = (passages.kind, passages.ref)) "
                "order by n desc limit ?",
                [other, count - len(rows)],
            )
    return rows


def _embed(store: Store, embedder: Embedder, limit: int | None, progress: Progress | None) -> bool:
    done, total = 0, 0
    if progress:
        number = embedder_number(store, embedder.name) or -1
        total = store.value(f"select count(*) from passages where {_UNEMBEDDED}", [number])
    texts: dict[tuple[str, str], dict[int, str]] = {}
    most = limit or 1 << 30
    while rows := _unembedded(store, embedder, max(1, min(_EMBEDDED_AT_ONCE, most - done))):
        if limit is not None and done >= limit:
            return True
        keys = {(row["kind"], row["ref"]) for row in rows}
        texts = {key: texts.get(key) or _texts_by_digest(store, *key) for key in keys}
        found = {row["n"]: texts[row["kind"], row["ref"]].get(row["digest"]) for row in rows}
        ready = {n: text for n, text in found.items() if text}
        vectors = map(packed, embedder.embed(list(ready.values())))
        with store.transaction():
            number = embedder_number(store, embedder.name, add=True) or 0
            put_vectors(store, number, dict(zip(ready, vectors, strict=True)))
            if changed := [(row["kind"], row["ref"]) for row in rows if row["n"] not in ready]:
                _reindex(store, changed)
                texts = {}
        done += len(rows)
        if progress:
            progress(done, max(done, total))
    return False


def _texts_by_digest(store: Store, kind: str, ref: str) -> dict[int, str]:
    source = load_source(store, kind, ref)
    return {digest_of(text): text for _, text in cut(source)} if source else {}
