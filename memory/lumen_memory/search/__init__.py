"""Finds turns, facts, cards and documents by words, meaning and time, and keeps the index."""

from lumen_memory.search.embedder import Embedder, Vectors
from lumen_memory.search.fact_words import facts_about
from lumen_memory.search.index import (
    catch_up_index,
    purge_index,
    read_vectors,
    update_index,
    write_vectors,
)
from lumen_memory.search.literal import Phrase, literal_hits
from lumen_memory.search.query import speakers_named
from lumen_memory.search.searcher import Hit, Searcher
from lumen_memory.search.tables import KINDS, ensure_tables

__all__ = [
    "KINDS", "Embedder", "Hit", "Phrase", "Searcher", "Vectors", "catch_up_index", "ensure_tables",
    "facts_about", "literal_hits", "purge_index", "read_vectors", "speakers_named", "update_index",
    "write_vectors",
]  # fmt: skip
