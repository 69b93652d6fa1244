"""A plan: what forgetting would erase, and what else mentions it. Making one changes nothing."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from lumen_memory.store import Fact, Span

Table = Literal["entries", "facts", "documents", "records", "cards"]
_LABELS = {
    "turn": "said",
    "reply": "Echo's reply",
    "item": "list item",
    "conflict": "version that lost in a sync",
}


@dataclass(frozen=True)
class Cut:
    """What one row would lose."""

    table: Table
    ref: str  # the row's id
    kind: str  # fact, turn, reply, document, card, or a record's kind
    words: tuple[str, ...]  # that go, as a person sees them
    spans: tuple[Span, ...] = ()  # of its text; with none, all of it goes
    at: datetime | None = None
    name: str = ""  # a document's
    fact: Fact | None = None
    with_thread: bool = False  # the fact takes the versions that other copies hold, too
    spared: frozenset[str] = frozenset()  # threads of the facts that quote the turn, and stay
    sought: Span | None = None  # words of which other copies are to erase every mention

    def lines(self) -> list[str]:
        """For a preview: a line for each stretch that goes."""
        label = _LABELS.get(self.kind, self.kind.replace("_", " "))
        if self.name:
            label = f"{'from' if self.spans else 'all of'} the document {self.name}"
        if self.at:
            label = f"{self.at:%Y-%m-%d} {label}"
        return [f"{label}: {' '.join(words.split())}" for words in self.words] or [label]


@dataclass(frozen=True)
class Other:
    """Something outside the core that mentions it, and stays unless it is picked."""

    cuts: tuple[Cut, ...]  # the thing itself first, then what would go with it
    lookalike: bool = False  # it may be another word, as "bill" is to Bill

    @property
    def key(self) -> str:
        return f"{self.cuts[0].table}:{self.cuts[0].ref}:{self.lookalike:d}"

    @property
    def kind(self) -> str:
        return self.cuts[0].kind

    def lines(self) -> list[str]:
        return [line for cut in self.cuts for line in cut.lines()]


@dataclass(frozen=True)
class Plan:
    """False if its core is empty, though it may have others."""

    core: tuple[Cut, ...] = ()
    others: tuple[Other, ...] = ()
    secrets: tuple[str, ...] = ()  # the words that were sought, which no reply should repeat
    everything: bool = False

    def __bool__(self) -> bool:
        return bool(self.core)

    @property
    def facts(self) -> list[Fact]:
        """Of the core, with their history."""
        return [cut.fact for cut in self.core if cut.fact]

    def lines(self) -> list[str]:
        """The preview: all that `erase` would take."""
        return [line for cut in self.core for line in cut.lines()]

    def including(self, picked: Iterable[Other]) -> "Plan":
        """The plan with these others in its core."""
        chosen = {other.key: other for other in picked}
        cuts = (*self.core, *(cut for other in chosen.values() for cut in other.cuts))
        left = tuple(other for other in self.others if other.key not in chosen)
        return replace(self, core=tuple(dict.fromkeys(cuts)), others=left)

    def remainder(self) -> "Plan":
        """For after the core is erased: its core is the others, but for the lookalikes."""
        return replace(self, core=()).including(o for o in self.others if not o.lookalike)

    def digest(self) -> str:
        """Equal for two plans only if they would erase and offer the same."""
        cuts = (*self.core, *(cut for other in self.others for cut in other.cuts))
        shown = [len(self.core), *((cut.ref, cut.spans, cut.words) for cut in cuts)]
        return hashlib.sha256(ascii(shown).encode()).hexdigest()
