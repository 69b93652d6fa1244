"""Has the pair reader look over the best hits of a search that the user asked for.

A turn's own search goes without, since that also runs on each draft of a message.
"""

from collections.abc import Sequence
from dataclasses import replace

from lumen_memory.search import RERANKED, Hit
from lumen_mind.understand import PairReader

_WEIGHT = 0.4  # of the reader's log-odds, beside search's own


def reranked(pairs: PairReader, query: str, hits: Sequence[Hit]) -> list[Hit]:
    """The best first. The reader only ever adds to a score, so the unread hits stay behind."""
    said = (
        f"{hit.speaker}: {hit.passage}" if hit.speaker else hit.passage for hit in hits[:RERANKED]
    )
    odds = [verdict.odds for verdict in pairs.answers_each(query, said)]
    least = min(odds, default=0)
    read = (
        replace(hit, score=hit.score + _WEIGHT * (own - least))
        for hit, own in zip(hits, odds, strict=False)
    )
    return [*sorted(read, key=lambda hit: -hit.score), *hits[RERANKED:]]
