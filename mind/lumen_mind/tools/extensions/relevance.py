"""Finds the few skills or tools, among many, that a request is about."""

from collections.abc import Mapping

from lumen_common.text import is_han, sentences, terms
from lumen_memory.search import Embedder, Vectors
from lumen_mind.tools.extensions.request import Request

_WORD_WORTH, _MOST_WORDS = 0.12, 3
_BOILERPLATE = frozenset(terms("use ask user want skill tool give tell return many long need"))


class Relevance:
    """Each description is embedded once, so a turn costs one small product for each."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, tuple[Vectors, set[str]]] = {}

    def learn(self, description: str) -> tuple[Vectors, set[str]]:
        if description not in self._known:
            parts = [description[start:end] for start, end in sentences(description)][:5]
            vectors = self._embedder.embed(list({description, *parts}))
            self._known[description] = vectors, telling_terms(description)
        return self._known[description]

    def ranked(self, request: Request, descriptions: Mapping[str, str]) -> list[tuple[float, str]]:
        """Best first: the nearest sentence's cosine, and a little for each word in common."""
        words, scores = telling_terms(request.text), []
        for name, description in descriptions.items():
            vectors, known = self.learn(description)
            shared = _WORD_WORTH * min(len(words & known), _MOST_WORDS)
            scores.append((float((vectors @ request.vector).max()) + shared, name))
        return sorted(scores, reverse=True)


def telling_terms(text: str) -> set[str]:
    found = {term for term in terms(text.replace("_", " ")) if len(term) > 1 or not is_han(term)}
    return found - _BOILERPLATE
