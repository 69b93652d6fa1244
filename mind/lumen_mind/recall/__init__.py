"""Finds the memories that bear on a turn."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.recall.answers import Answers, named, unknown
    from lumen_mind.recall.event_finder import EventFinder
    from lumen_mind.recall.events import Events
    from lumen_mind.recall.evidence import EVIDENCE_WEIGHTS, Query
    from lumen_mind.recall.excerpts import best_excerpts
    from lumen_mind.recall.happenings import TOPICS, happenings_of
    from lumen_mind.recall.lookup import Lookup
    from lumen_mind.recall.portraits import portrait
    from lumen_mind.recall.quotes import quote_of
    from lumen_mind.recall.recaps import earlier_turn, recap, source_of
    from lumen_mind.recall.snippet_finder import SnippetFinder, time_snippet
    from lumen_mind.recall.vectors import RecentVectors

__all__ = [
    "EVIDENCE_WEIGHTS",
    "TOPICS", "Answers", "EventFinder", "Events", "Lookup", "Query", "RecentVectors",
    "SnippetFinder", "best_excerpts", "earlier_turn", "happenings_of", "named", "portrait",
    "quote_of", "recap", "source_of", "time_snippet", "unknown",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
