"""An embedder that keeps its latest queries, since several steps of a turn need the same one."""

from collections.abc import Sequence
from functools import lru_cache

from lumen_memory.search import Embedder, Vectors

_KEPT = 64


class RecentVectors:
    def __init__(self, embedder: Embedder) -> None:
        self.name, self._embedder = embedder.name, embedder
        self.vector = lru_cache(_KEPT)(self._vector)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self.vector(texts[0])[None] if len(texts) == 1 else self._embedder.embed(texts)

    def wipe(self) -> None:
        self.vector.cache_clear()

    def _vector(self, text: str) -> Vectors:
        vector: Vectors = self._embedder.embed([text])[0]
        return vector
