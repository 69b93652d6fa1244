"""Finds facts by their words, without reading them all."""

import json
from collections.abc import Iterable
from contextlib import suppress

from lumen_common.errors import DiskError
from lumen_memory.search.index import index_facts
from lumen_memory.search.postings import read_postings
from lumen_memory.store import Fact, Store, select_facts

_MAX_TERMS = 32


def facts_about(store: Store, terms: Iterable[str], limit: int) -> list[Fact]:
    """Current facts that hold any of the terms, oldest first. Of many, those with the rarest."""
    with suppress(DiskError):  # a full disk hides only the facts that came as it filled
        index_facts(store)
    wanted = sorted(set(terms), key=lambda term: (-len(term), term))[:_MAX_TERMS]
    best = read_postings(store, wanted, ["fact"]).best("fact", limit)
    listed = "select ref from passages where n in (select value from json_each(?))"
    return select_facts(store, f"facts.id in ({listed}) and current", [json.dumps(best)])
