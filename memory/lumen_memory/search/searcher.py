"""Search over turns, facts, cards and documents, by words, meaning and time."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial

import numpy as np

from lumen_common.errors import InputError
from lumen_memory.search.embedder import Embedder, Vectors
from lumen_memory.search.matching import Column, Matches
from lumen_memory.search.passages import load_source, passage_text
from lumen_memory.search.ranking import Ranker, weights_for
from lumen_memory.search.tables import KINDS, ensure_tables
from lumen_memory.store import Store, unmasked

_CACHE_KB = 64_000  # one search reads 2,000 scattered pages, and a growing draft the same again
_REASONS = 4
_REPEAT_PENALTY = 3.0


@dataclass(frozen=True)
class Hit:
    kind: str
    ref: str  # the id of its row
    source_id: str  # a turn's id in the file that it came from, a document's name, or else `ref`
    text: str  # the whole turn, fact or card; of a document, the passage
    passage: str  # the part that matched best
    score: float  # comparable only within one search
    similarity: float  # the cosine of query and passage, or 0 without vectors
    at: datetime
    role: str | None
    speaker: str | None
    conversation: str | None
    why: Mapping[str, float]  # the features that lifted it most above the other candidates


class Searcher:
    """Finds what `update_index` has indexed, through any connection. Keep one: it caches."""

    def __init__(self, store: Store, embedder: Embedder | None) -> None:
        self._store, self._ranker = store, Ranker(store, embedder)
        store.query(f"pragma cache_size = -{_CACHE_KB}")

    def mark_used(self, refs: Iterable[str]) -> None:
        """Notes that these memories served today, so that they start to fade anew."""
        store = self._store
        ensure_tables(store)
        store.query(
            "insert into recalled select value, ?2 from json_each(?1) where true "
            "on conflict do update set day = ?2 where day < ?2",
            [json.dumps(list(refs)), store.clock.now().toordinal()],
        )

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        kinds: Collection[str] | None = None,
        vector: Vectors | None = None,
        exclude: Collection[str] = (),
    ) -> list[Hit]:
        """The best first, one for each turn, fact or card, and for each passage of a document.

        `vector` is the query's embedding, if the caller has it. `exclude` holds refs.
        """
        kinds = kinds or KINDS
        if unknown := set(kinds).difference(KINDS):
            raise InputError(f"There is no kind {min(unknown)!r}. Choose from {', '.join(KINDS)}.")
        ensure_tables(self._store)
        found = self._ranker.candidates(query, kinds, limit + min(len(exclude), 200), vector)
        if found is None:
            return []
        matches, features = found
        weights, names = weights_for(features), list(features)
        parts = np.stack([weights[name] * features[name] for name in names], axis=1)
        reasons, variants = _variants(tuple(names))
        lifts = (parts - parts.mean(axis=0)) @ variants
        listed = zip(matches.values["kind"], matches.values["ref"], strict=True)
        wanted = [kind in kinds and ref not in exclude for kind, ref in listed]
        scores = _without_repeats(np.where(wanted, parts.sum(axis=1), -np.inf), matches)
        source_of = cache(partial(load_source, self._store))
        hits: dict[object, Hit] = {}
        for index in np.argsort(-scores, kind="stable")[: sum(wanted)]:
            if len(hits) >= limit:
                break
            row = matches.rows[index]
            whole = row["kind"] != "document"
            key = row["ref"] if whole else row["n"]
            # The index may lag, so the words always come from the row as it is now.
            if key in hits or not (source := source_of(row["kind"], row["ref"])):
                continue
            if not (passage := passage_text(source, (row["start"], row["stop"]))):
                continue
            hits[key] = Hit(
                kind=source.kind,
                ref=source.ref,
                source_id=source.source_id,
                text=unmasked(source.text) if whole else passage,
                passage=passage,
                score=float(scores[index]),
                similarity=float(matches.similarity[index]),
                at=source.at,
                role=source.role,
                speaker=source.speaker,
                conversation=source.conversation,
                why=_strongest(reasons, lifts[index]),
            )
        return list(hits.values())


@cache
def _variants(features: tuple[str, ...]) -> tuple[list[str], Column]:
    """The reasons, and each one's features. A variant, named after a comma, counts with its own."""
    owners = [name.partition(",")[0] for name in features]
    reasons = list(dict.fromkeys(owners))
    return reasons, np.array([[owner == reason for reason in reasons] for owner in owners], float)


def _strongest(reasons: Sequence[str], lifts: Column) -> dict[str, float]:
    best = np.argsort(-lifts, kind="stable")[:_REASONS].tolist()
    return {reasons[i]: round(float(lifts[i]), 2) for i in best if lifts[i] > 0.05}


def _without_repeats(scores: Column, matches: Matches) -> Column:
    """The same words said again make way for something else."""
    said = list(zip(*(matches.values[name] for name in ("kind", "speaker", "digest")), strict=True))
    seen = set()
    for index in np.argsort(-scores, kind="stable").tolist():
        if said[index] in seen:
            scores[index] -= _REPEAT_PENALTY
        seen.add(said[index])
    return scores
