"""SYNTHETIC vectors, and a short cut to the index that `update_index` would make with them."""

import zlib
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from itertools import islice

import numpy as np

from lumen_common.text import terms
from lumen_memory.search import KINDS, Vectors, ensure_tables, update_index
from lumen_memory.search.form import form_of
from lumen_memory.search.index import digest_of
from lumen_memory.search.postings import rewrite_words
from lumen_memory.search.vectors import embedder_number, packed, signs_of, write_signs
from lumen_memory.store import Store
from support.synthetic_life import insert

_AT_ONCE = 4096
_SOURCES = """
select 'turn', id, text, role, conversation, parent, at from entries union all
select 'card', id, text, null, substr(id, 14), null, first_at from cards"""
_COLUMNS = """n, kind, ref, start, stop, digest, terms, form, role, conversation, follows, epoch,
day, about_first, about_last, embedder"""


class SyntheticEmbedder:
    """A sum of random vectors, one for each word, so that texts with words in common are close."""

    def __init__(self, name: str, width: int) -> None:
        self.name = name
        self._table = np.random.default_rng(0).standard_normal((8191, width), np.float32)

    def embed(self, texts: Sequence[str]) -> Vectors:
        spelled = (text.rstrip(".?").encode().split() for text in texts)
        rows = ([zlib.crc32(word) % 8191 for word in words if len(word) > 4] for words in spelled)
        sums: Vectors = np.array([self._table[row or [0]].sum(axis=0) for row in rows])
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums


@cache
def _terms_of_word(word: str) -> str:
    return " ".join(terms(word))


@cache
def _form_of_endings(endings: str) -> int:
    return int(form_of("\n".join(f"I do{mark}" for mark in endings)))


def _passage(row: Sequence[str]) -> tuple[object, ...]:
    """A made-up turn or card is one passage, and its form shows in how its lines end."""
    kind, ref, text, role, conversation, follows, time = row
    at = datetime.fromisoformat(time)
    said = " ".join(filter(None, map(_terms_of_word, text.split())))
    form = _form_of_endings("".join(line[-1] for line in text.split("\n")))
    about = at.toordinal() - 1 if "yesterday" in text else None
    words = 0, len(text), digest_of(text), said, form
    return (
        kind,
        ref,
        *words,
        role,
        conversation,
        follows,
        at.timestamp(),
        at.toordinal(),
        about,
        about,
    )


def index_in_bulk(store: Store, embedder: SyntheticEmbedder) -> None:
    """For a new synthetic memory. The facts alone go the usual way."""
    ensure_tables(store)
    number, count, length = embedder_number(store, embedder.name, add=True) or 0, 0, 0
    sources = store.stream(_SOURCES)
    while rows := [tuple(row) for row in islice(sources, _AT_ONCE)]:
        passages = [(n, *_passage(row), number) for n, row in enumerate(rows, count + 1)]
        vectors = list(enumerate(map(packed, embedder.embed([row[2] for row in rows])), count + 1))
        insert(store, "passages", _COLUMNS, passages)
        insert(store, "passage_vectors", "n, vector", vectors)
        signs = {
            n: (KINDS.index(row[0]) + 1, signs_of(np.frombuffer(vector, np.int8)))
            for row, (n, vector) in zip(rows, vectors, strict=True)
        }
        write_signs(store, number, signs)
        count += len(rows)
        length += sum(str(passage[6]).count(" ") + 1 for passage in passages)
    rewrite_words(store)
    store.set_local("index_size", [count, length])
    store.query("delete from unindexed where kind != 'fact'")
    update_index(store, embedder)
