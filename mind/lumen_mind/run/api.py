"""The Python API."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

from lumen_common.errors import InputError
from lumen_common.home import find_home
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import FACT_SOURCES, Store, all_facts, append, current_facts
from lumen_memory.store import Fact as StoredFact
from lumen_mind.dialogue import NotKept, Token
from lumen_mind.learn import Learner
from lumen_mind.run.mind import Mind
from lumen_mind.startup import load_embedder
from lumen_mind.understand import load_readers


@dataclass(frozen=True, kw_only=True)
class Fact:
    subject: str
    relation: str
    value: str
    quote: str
    said_at: datetime
    current: bool


@dataclass(frozen=True, kw_only=True)
class Hit:
    kind: str
    source_id: str
    text: str


class Echo:
    """One Echo, for use from one thread. The chat model loads at the first `say` or `stream`."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, model: str | None = None
    ) -> None:
        self._home = find_home(home)
        self._model = model or os.environ.get("LUMEN_MODEL", "")
        self._store = Store(self._home)
        self._mind: Mind | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._mind:
            self._mind.close()
        self._store.close()

    def say(self, text: str) -> str:
        """One turn of conversation. Both sides are on disk when it returns."""
        return "".join(self.stream(text))

    def stream(self, text: str) -> Iterator[str]:
        """Like `say`, piece by piece. Closing the iterator interrupts the reply."""
        if not self._mind:
            self._mind = Mind(self._home, self._model)
            self._mind.wake()
        stopped = False
        events = self._mind.respond(text, cancelled=lambda: stopped)
        try:
            for event in events:
                if isinstance(event, Token):
                    yield event.text
                elif isinstance(event, NotKept):
                    raise event.error
        except GeneratorExit:
            stopped = True
            list(events)  # lets the turn end, and be logged as far as it got
            raise

    def remember(self, text: str) -> list[Fact]:
        """Stores the text as the user's words, and returns the facts that it added."""
        if not text.strip():
            raise InputError("There is nothing to remember: the text is empty.")
        entry = append(
            self._store, f"{FACT_SOURCES}:{self._store.clock.now():%Y-%m-%d}", None, "user", text
        )
        return [_public(fact) for fact in self._learner.learn(entry, for_certain=True)]

    def facts(self, *, history: bool = False) -> list[Fact]:
        """The current facts, oldest first; with `history`, the superseded ones too."""
        found = all_facts(self._store) if history else current_facts(self._store)
        return [_public(fact) for fact in found]

    def search(self, query: str, *, limit: int = 5) -> list[Hit]:
        """Turns, facts, cards and documents, best first."""
        update_index(self._store, load_embedder(self._home))
        hits = self._searcher.search(query, limit=limit)
        return [Hit(kind=hit.kind, source_id=hit.source_id, text=hit.text) for hit in hits]

    def forget(self, text: str) -> bool:
        """Erases every mention of the text, for good. False if there was none."""
        with self._store.using_reserve():
            refresh_mirror(self._store)
            if plan := plan_for_text(self._store, text):
                erase(self._store, plan)
        return bool(plan)

    @cached_property
    def _learner(self) -> Learner:
        return Learner(self._store, *load_readers())

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._store, load_embedder(self._home))


def _public(fact: StoredFact) -> Fact:
    return Fact(**{name: getattr(fact, name) for name in Fact.__dataclass_fields__})
