"""From a query to scored candidates. The score is a weighted sum of named features."""

import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from lumen_common.text import terms
from lumen_memory.search.candidates import neighbours, outdated_turns, seeds
from lumen_memory.search.embedder import Embedder, Vectors
from lumen_memory.search.features import Features, features_of
from lumen_memory.search.matching import Matches, Meaning
from lumen_memory.search.postings import read_postings
from lumen_memory.search.query import Query, read_query
from lumen_memory.search.vectors import SignScan, embedder_number
from lumen_memory.store import Store

WEIGHTS_FILE = files("lumen_memory.search") / "weights.toml"
_EXPANDED = 40  # the candidates whose neighbours are read
_KEPT = 160
_WORDS_EMBEDDED = 8
_WORDS_CACHED = 2000


@cache
def weight_tables() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def weights_for(features: Features) -> Mapping[str, float]:
    tables = weight_tables()
    return tables["fixed"] | tables["with_meaning" if "meaning" in features else "words_alone"]


class Ranker:
    def __init__(self, store: Store, embedder: Embedder | None) -> None:
        self._store, self._embedder = store, embedder
        self._signs = SignScan()
        self._word_vectors: dict[str, Vectors] = {}

    def candidates(
        self, text: str, kinds: Collection[str], at_least: int, vector: Vectors | None = None
    ) -> tuple[Matches, Features] | None:
        """They include other kinds, where those shed light on the wanted ones."""
        store, now = self._store, self._store.clock.now()
        speakers = (row["name"] for row in store.query("select name from passage_speakers"))
        query = read_query(text, now, speakers)
        if not any(map(str.isalnum, query.text)):
            return None
        names = [term for speaker in query.speakers for term in terms(speaker)[:1]]
        postings = read_postings(store, list(dict.fromkeys([*query.terms, *names])))
        meaning = self._meaning(query, postings.rarity, vector)
        distances = None
        if meaning:
            distances = self._signs.distances(store, meaning.embedder, meaning.as_told)
        keys = {*kinds, "fact"} if "turn" in kinds else set(kinds)
        if not (rows := seeds(store, query, postings, distances, keys, at_least)):
            return None
        order = np.argsort(-Matches(rows, query, postings, meaning).rough_score(), kind="stable")
        best = [rows[index] for index in order]
        wanted = [row for row in best if row["kind"] in kinds][: _KEPT + at_least]
        kept = best[:_EXPANDED] + wanted + neighbours(store, best[:_EXPANDED])
        rows = sorted({row["n"]: row for row in kept}.values(), key=lambda row: -row["n"])
        matches = Matches(rows, query, postings, meaning)
        passages, length = store.local("index_size")
        outdated = outdated_turns(store, (row["ref"] for row in rows))
        return matches, features_of(matches, length / max(passages, 1), now.toordinal(), outdated)

    def _meaning(
        self, query: Query, rarity: Mapping[str, float], vector: Vectors | None
    ) -> Meaning | None:
        number = self._embedder and embedder_number(self._store, self._embedder.name)
        if not self._embedder or not number:
            return None
        if len(self._word_vectors) > _WORDS_CACHED:
            self._word_vectors.clear()
        english = [term for term, word in query.terms.items() if word.isalpha()]
        rarest = sorted(english, key=lambda term: -rarity[term])[:_WORDS_EMBEDDED]
        words = [query.terms[term] for term in rarest]
        known = self._word_vectors | ({} if vector is None else {query.text: vector})
        texts = [t for t in dict.fromkeys([query.text, query.as_told, *words]) if t not in known]
        known |= zip(texts, self._embedder.embed(texts) if texts else (), strict=True)
        self._word_vectors |= {word: known[word] for word in words}
        whole = known[query.text]
        rows = np.zeros((len(query.terms), len(whole)), np.float32)
        for index, (term, word) in enumerate(query.terms.items()):
            if term in rarest:
                rows[index] = known[word]
        return Meaning(number, whole, known[query.as_told], rows)
