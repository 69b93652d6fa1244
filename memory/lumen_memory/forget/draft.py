"""Gathers one part of a plan: the core, or one other thing with all that would go with it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from lumen_common.text import content_words
from lumen_memory.forget.matching import Words
from lumen_memory.forget.plan import Cut
from lumen_memory.forget.spans import joined, overlap, sentences_around, without
from lumen_memory.forget.telling import value_spans
from lumen_memory.forget.visible import visible_text
from lumen_memory.store import (
    MASK,
    NAME,
    TITLE,
    Document,
    Entry,
    Fact,
    Record,
    Span,
    Store,
    get_entry,
    history,
    losers_of,
    masked,
    select_facts,
    unmasked,
)


@dataclass
class _Turn:
    entry: Entry
    wanted: list[Span] = field(default_factory=list)  # these go, but for other facts' quotes
    words: list[Span] = field(default_factory=list)  # these go even from inside such a quote
    whole: bool = False


class Draft:
    def __init__(self, store: Store, core: "Draft | None" = None) -> None:
        """`core` is what goes in any case, if this is another thing."""
        self._store, self._core = store, core
        self.facts: dict[str, Cut] = {}
        self._turns: dict[str, _Turn] = {}
        self._others: dict[str, Cut] = {}
        self.sought: dict[str, Span] = {}  # by row: see `Cut.sought`

    def __contains__(self, ref: str) -> bool:
        return ref in self.facts or ref in self._turns or ref in self._others

    def __iter__(self) -> Iterator[str]:
        """The ids of all the rows that it touches."""
        return iter([*self.facts, *self._turns, *self._others])

    def takes_whole(self, entry: Entry) -> bool:
        return entry.id in self._turns and self._turns[entry.id].whole

    def told_at(self) -> datetime | None:
        return min((turn.entry.at for turn in self._turns.values()), default=None)

    def add_fact(self, fact: Fact, *, with_history: bool = True) -> None:
        """With its quote. A past value goes alone, and leaves the later ones."""
        if not fact.id:  # a remark that gave no fact
            self._add_quote(fact)
            return
        versions = history(self._store, fact)
        if not (whole := with_history and (fact.current or fact in versions[-1:])):
            versions = [version for version in versions if version.id == fact.id]
        for version in reversed(versions):
            if whole or version.id not in self.facts:
                shown = (version.statement,)
                cut = Cut("facts", version.id, "fact", shown, fact=version, with_thread=whole)
                self.facts[version.id] = cut
                self._add_quote(version)

    def add_spans(self, entry: Entry, wanted: Iterable[Span], words: Iterable[Span]) -> None:
        turn = self._turns.setdefault(entry.id, _Turn(entry))
        turn.wanted += wanted
        turn.words += words

    def add_entry(self, entry: Entry) -> None:
        """All of it, with the facts that it gave."""
        if entry.role == "assistant":
            if not entry.erased:
                cut = Cut("entries", entry.id, "reply", (entry.shown,), at=entry.at)
                self._others[entry.id] = cut
            return
        self._turns.setdefault(entry.id, _Turn(entry)).whole = True
        for fact in select_facts(self._store, "entry = ?", [entry.id]):
            self.add_fact(fact, with_history=False)

    def add_document(self, document: Document) -> None:
        self._others[document.id] = Cut(
            "documents", document.id, "document", (), name=document.name
        )

    def add_sentences(self, document: Document, spans: list[Span], words: Words | None) -> None:
        """Those around the spans; and its name or title, if that holds the words."""
        text, cut = document.text, sentences_around(document.text, spans)
        shown = [text[start:end] for start, end in cut]
        labels = (NAME, "name", document.name), (TITLE, "title", document.title)
        for mark, label, value in labels:
            if words and words.are_in(value):
                cut, shown = [*cut, mark], [*shown, f"its {label}, {value}"]
        if cut:
            self._others[document.id] = Cut(
                "documents",
                document.id,
                "document",
                tuple(shown),
                tuple(cut),
                name=document.name,
                sought=self.sought.get(document.id),
            )

    def add_record(self, record: Record) -> None:
        shown = visible_text(record.data).replace("\n", "; ")
        self._others[record.id] = Cut("records", record.id, record.kind, (shown,) * bool(shown))
        self._add_losers(record.id)

    def add_card(self, identity: str, text: str) -> None:
        self._others[identity] = Cut("cards", identity, "card", (text,))
        self._add_losers(identity)

    def add_replies(self, drawn_from: Mapping[str, list[Entry]], words: Words) -> None:
        """A reply can repeat in any words what it answers, or what it was made from."""
        for source in list(self):
            for reply in drawn_from.get(source, []):
                recited = reply.data.get("facts")  # code wrote it from just these
                if not recited or words.are_in(reply.text) or self._takes_any(recited):
                    self.add_entry(reply)
        parents = list(self._turns)
        while parents:
            sql = "select * from entries where parent = ? and role = 'assistant' order by seq"
            for reply in map(Entry.from_row, self._store.query(sql, [parents.pop()])):
                self.add_entry(reply)
                parents.append(reply.id)

    def cuts(self) -> tuple[Cut, ...]:
        turns = filter(None, map(self._cut, self._turns.values()))
        own = (cut for cut in self._others.values() if not self._core or self._is_new(cut))
        return (*filter(self._is_new, self.facts.values()), *turns, *own)

    def _is_new(self, cut: Cut) -> bool:
        if not self._core:
            return True
        return cut != (self._core.facts.get(cut.ref) or self._core._others.get(cut.ref))

    def _takes_any(self, facts: Iterable[str]) -> bool:
        return any(ref in self.facts or (self._core and ref in self._core.facts) for ref in facts)

    def _add_losers(self, ref: str) -> None:
        """The versions that lost in a sync are its history, and go with it."""
        for conflict in losers_of(self._store, ref):
            if conflict.id not in self:
                self.add_record(conflict)

    def _add_quote(self, fact: Fact) -> None:
        if entry := get_entry(self._store, fact.entry):
            self.add_spans(entry, [fact.span], value_spans(fact, entry.text) or [fact.span])

    def _cut(self, turn: _Turn) -> Cut | None:
        entry, text = turn.entry, turn.entry.text
        quoting = select_facts(self._store, "entry = ?", [entry.id])
        staying = [fact for fact in quoting if not self._takes_any([fact.id])]
        values = [span for fact in staying for span in value_spans(fact, text)]
        spans = without(turn.wanted, (fact.span for fact in staying)) + without(turn.words, values)
        spans = [(a, b) for a, b in joined(spans) if text[a:b].strip(f"{MASK} ")]
        if turn.whole or (spans and not staying and not content_words(masked(text, spans))):
            spans, shown = [], [entry.shown]
        elif not (shown := [unmasked(text[start:end]) for start, end in spans]):
            return None
        sought = self.sought.get(entry.id)
        if sought and spans and without([sought], spans):
            sought = None
        spared = (f.thread for f in staying if any(overlap(f.span, span) for span in spans))
        return Cut(
            "entries",
            entry.id,
            "turn",
            tuple(shown),
            tuple(spans),
            entry.at,
            spared=frozenset(spared),
            sought=sought,
        )
