"""Sorts all that mentions some words into a plan's core and its others."""

from collections.abc import Iterable
from functools import cache, cached_property

from lumen_common.text import folded
from lumen_memory.forget.draft import Draft
from lumen_memory.forget.matching import Found
from lumen_memory.forget.mentions import Mentions, replies_drawn_from
from lumen_memory.forget.plan import Other, Plan
from lumen_memory.forget.spans import clauses_around, sentences_around, without
from lumen_memory.forget.telling import Telling, value_spans
from lumen_memory.store import (
    TITLE_OF_CHAT,
    Entry,
    Fact,
    Record,
    Span,
    Store,
    get_record,
    list_records,
    select_facts,
)

UNDO = "undo"
# Records that only copy words from elsewhere, which nobody would think to pick.
_COPIES = (UNDO, "unread_edit")


class Planner:
    def __init__(self, store: Store, core: Draft, mentions: Mentions, every: bool = False) -> None:
        """With `every`, all mentions belong to the core, and only lookalikes are others."""
        self._store, self._core, self._mentions, self._every = store, core, mentions, every
        self._others: list[tuple[Draft, bool]] = []
        self._placed: dict[str, list[Span]] = {}  # by turn: the words that go with a fact

    def add_repeats(self, facts: list[Fact]) -> None:
        """Adds to the core the facts and the clauses that say the same again."""
        gists = set(map(_gist, facts))
        for fact, _ in self._mentions.facts:
            if _gist(fact) in gists and fact.id not in self._core:
                self._core.add_fact(fact, with_history=False)
        tellings = [Telling(fact) for fact in facts]
        orders = {r.entry for r in self._records if r.kind not in (UNDO, TITLE_OF_CHAT)}
        for entry, found in self._said():
            is_source = entry.id in self._core
            quotes = [fact.span for fact in self._facts_of(entry)]
            free = without(found.mentions, quotes)
            for start, end in clauses_around(entry.text, free):
                if is_source or (
                    entry.id not in orders
                    and any(each.is_repeated_by(entry.text[start:end]) for each in tellings)
                ):
                    self._core.add_spans(entry, [(start, end)], [])
                    self._placed.setdefault(entry.id, []).append((start, end))

    def add_sentences(self) -> None:
        """Adds to the core the user's sentences that hold the words, or a document of that name."""
        for entry, found in self._said():
            if found.mentions:
                wanted = sentences_around(entry.text, found.mentions)
                self._core.add_spans(entry, wanted, found.mentions)
                self._placed[entry.id] = wanted
        for document in filter(self._mentions.names, self._mentions.documents):
            self._core.add_document(document)

    def plan(self) -> Plan:
        self._sort_facts()
        self._sort_turns()
        self._sort_documents()
        self._sort_records()
        drafts = [self._core, *(draft for draft, _ in self._others)]
        drawn_from = replies_drawn_from(self._store, {ref for draft in drafts for ref in draft})
        for draft in drafts:
            draft.add_replies(drawn_from, self._mentions.words)
        self._sort_replies()
        self._add_undo_steps()
        others = (Other(cuts, alike) for draft, alike in self._others if (cuts := draft.cuts()))
        unique = {other.key: other for other in others}
        ordered = sorted(unique.values(), key=lambda other: other.lookalike)
        return Plan(self._core.cuts(), tuple(ordered), self._mentions.words.phrases)

    def _draft(self, is_mention: object) -> Draft:
        """Where a thing belongs."""
        if is_mention and self._every:
            return self._core
        self._others.append((Draft(self._store, self._core), not is_mention))
        return self._others[-1][0]

    def _sort_facts(self) -> None:
        taken: set[str] = set()
        newest_first = sorted(self._mentions.facts, key=lambda each: -each[0].version)
        for fact, found in sorted(newest_first, key=lambda each: not each[1].mentions):
            if fact.id in self._core or fact.id in taken:
                continue
            draft = self._draft(found.mentions)
            draft.add_fact(fact)
            if draft is not self._core:
                taken.update(draft.facts)
                for version in filter(None, (cut.fact for cut in draft.facts.values())):
                    if found.mentions or not self._every:
                        self._placed.setdefault(version.entry, []).append(version.span)

    def _sort_turns(self) -> None:
        for turns in self._mentions.speakers():
            draft = self._draft(True)
            for entry in turns:
                draft.add_entry(entry)
                self._placed[entry.id] = [(0, len(entry.text))]
        for entry, found in self._said():
            if self._core.takes_whole(entry) and not self._every:
                continue
            placed = self._placed.get(entry.id, [])
            going = [fact for fact in self._facts_of(entry) if fact.id in self._core]
            if not self._every:
                placed = placed + self._quotes_taken(entry, going)
            for spans, is_mention in ((found.mentions, True), (found.lookalikes, False)):
                if not is_mention:
                    placed = placed + [fact.span for fact in going]
                if left := without(spans, placed):
                    draft, wanted = self._draft(is_mention), clauses_around(entry.text, left)
                    draft.add_spans(entry, wanted, left)
                    placed = placed + wanted
                    if draft is self._core:
                        draft.sought[entry.id] = left[0]

    def _quotes_taken(self, entry: Entry, going: list[Fact]) -> list[Span]:
        """What the core's facts take of the turn."""
        staying = [fact.span for fact in self._facts_of(entry) if fact not in going]
        values = [span for fact in going for span in value_spans(fact, entry.text)]
        return without((fact.span for fact in going), staying) + values

    def _sort_documents(self) -> None:
        words = self._mentions.words
        # The versions of a document are offered as one.
        draft_for = cache(lambda _name, mentioned: self._draft(mentioned))
        for document in self._mentions.documents:
            if document.id in self._core:
                continue
            if self._mentions.names(document):
                draft_for(document.name, True).add_document(document)
                continue
            found = words.find(document.text)
            if found.mentions or words.are_in(f"{document.name}\n{document.title}"):
                draft = draft_for(document.name, True)
                if found.mentions and self._every:
                    draft.sought[document.id] = found.mentions[0]
                draft.add_sentences(document, found.mentions, words)
            if left := without(found.lookalikes, sentences_around(document.text, found.mentions)):
                draft_for(document.name, False).add_sentences(document, left, None)

    def _sort_records(self) -> None:
        gone = {d.name for d in self._mentions.documents if d.id in self._core}
        for record, found in self._mentions.records():
            names_it = record.kind == "import" and record.data.get("name") in gone
            if record.id in self._core or names_it or (found.mentions and record.kind in _COPIES):
                self._core.add_record(record)
            elif record.kind != UNDO:
                draft = self._draft(found.mentions)
                earlier = (get_record(self._store, ref) for ref in record.data.get("earlier", ()))
                for version in filter(None, (record, *earlier)):  # those that imports replaced
                    draft.add_record(version)
        for identity, text, found in self._mentions.cards():
            self._draft(found.mentions).add_card(identity, text)

    def _sort_replies(self) -> None:
        """A later one with the words, and no other source of them, must repeat the core."""
        explained = {ref for draft, alike in self._others if not alike for ref in draft}
        alike = {ref for draft, alike in self._others if alike for ref in draft}
        told_at = self._core.told_at()
        for entry, found in self._mentions.entries:
            if entry.role != "assistant" or entry.id in self._core or entry.id in explained:
                continue
            if found.mentions and told_at and entry.at >= told_at and not entry.batch:
                self._core.add_entry(entry)
            elif found.mentions or (entry.id not in alike and entry.kind == "turn"):
                self._draft(found.mentions).add_entry(entry)

    def _add_undo_steps(self) -> None:
        """An undo step may hold an earlier wording of a record that goes."""
        steps = [(r, set(_strings(r.data)) | {r.entry}) for r in self._records if r.kind == UNDO]
        for draft in (self._core, *(draft for draft, _ in self._others)) if steps else ():
            refs = set(draft)
            for step, named in steps:
                if named & refs:
                    draft.add_record(step)

    @cached_property
    def _records(self) -> list[Record]:
        return list_records(self._store)

    def _said(self) -> Iterable[tuple[Entry, Found]]:
        return (each for each in self._mentions.entries if each[0].role == "user")

    def _facts_of(self, entry: Entry) -> list[Fact]:
        return select_facts(self._store, "entry = ?", [entry.id])


def _gist(fact: Fact) -> tuple[str, str, str]:
    return fact.subject, fact.topic or fact.relation, folded(fact.value)


def _strings(data: object) -> Iterable[str]:
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list):
        return [text for part in data for text in _strings(part)]
    return [data] if isinstance(data, str) else []
