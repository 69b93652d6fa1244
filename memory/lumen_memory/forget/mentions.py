"""Finds everything in the memory that holds some words."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath

from lumen_common.text import units
from lumen_memory.forget.matching import Found, Words
from lumen_memory.forget.spans import overlap
from lumen_memory.forget.visible import visible_text
from lumen_memory.store import (
    CURRENT,
    USER,
    Document,
    Entry,
    Fact,
    Record,
    Store,
    digests_of,
    list_records,
    select_facts,
    speakers,
    subjects,
    versions_of,
)


class Mentions:
    def __init__(self, store: Store, phrases: Iterable[str]) -> None:
        self._store = store
        names = store.query("select distinct value from facts where topic = 'name'")
        self.words = Words(phrases, [*(row[0] for row in names), *subjects(store)])

    @cached_property
    def facts(self) -> list[tuple[Fact, Found]]:
        """Those that say the words. A clause that gave two facts counts for the one it is about."""
        stated = self._holding("subject || ' ' || relation || ' ' || value || ' ' || statement")
        own = {f: self.words.find(_own_words(f)) for f in select_facts(self._store, stated)}
        claimed: dict[str, list[Fact]] = {}
        for fact in (fact for fact, found in own.items() if found.mentions):
            claimed.setdefault(fact.entry, []).append(fact)
        for fact, found in own.items():
            siblings = claimed.get(fact.entry, [])
            if not any(found) and not any(overlap(fact.span, each.span) for each in siblings):
                own[fact] = self.words.find(fact.statement)
        return [(fact, found) for fact, found in own.items() if any(found)]

    @cached_property
    def entries(self) -> list[tuple[Entry, Found]]:
        sql = f"select * from entries where {self._holding('text')} order by seq, origin, id"
        entries = map(Entry.from_row, self._store.query(sql))
        return [(entry, found) for entry in entries if any(found := self.words.find(entry.text))]

    def speakers(self) -> Iterator[list[Entry]]:
        """All the turns of each speaker of that name."""
        for name in filter(self.words.are_in, speakers(self._store)):
            sql = "select * from entries where speaker = ? order by seq, origin, id"
            yield [Entry.from_row(row) for row in self._store.query(sql, [name])]

    @cached_property
    def documents(self) -> list[Document]:
        """With every version of one that the words name."""
        held = self._holding("name || ' ' || title || ' ' || text")
        rows = self._store.query(f"select * from documents where {held} order by name, id")
        found = {row["id"]: Document.from_row(row) for row in rows} | self._named
        return list(found.values())

    def names(self, document: Document) -> bool:
        """Whether the words are the own name or title of the document's current version."""
        return document.id in self._named

    @cached_property
    def _named(self) -> dict[str, Document]:
        held, named = self._holding("name || ' ' || title"), dict[str, Document]()
        rows = self._store.query(f"select * from documents where {held} and {CURRENT}")
        for document in map(Document.from_row, rows):
            path = PurePosixPath(document.name)
            own = [units(name) for name in (document.name, path.name, path.stem, document.title)]
            if any(units(phrase) in own for phrase in self.words.phrases):
                versions = versions_of(self._store, digests_of(document.id)[0])
                named |= {each.id: each for each in (document, *versions)}
        return named

    def records(self) -> Iterator[tuple[Record, Found]]:
        for record in list_records(self._store):
            if any(found := self.words.find(visible_text(record.data))):
                yield record, found
            elif source := self.words.find(str(record.data.get("calendar") or "")).mentions:
                yield record, Found([], source)  # the name of the file that an event came from

    def cards(self) -> Iterator[tuple[str, str, Found]]:
        """The id and text of those that the user wrote. The others are made anew."""
        for identity, text in self._store.query("select id, text from cards where edited"):
            if any(found := self.words.find(text)):
                yield identity, text, found

    def _holding(self, column: str) -> str:
        self._store.connection.create_function("holds", 1, self.words.may_be_in)
        return f"holds({column})" if self.words.phrases else "0"


def _own_words(fact: Fact) -> str:
    return f"{'' if fact.subject == USER else fact.subject}\n{fact.relation}\n{fact.value}"


def replies_drawn_from(store: Store, sources: Iterable[str]) -> dict[str, list[Entry]]:
    """For each of these turns, facts and documents, the replies that were made from it."""
    rows = store.query(
        "select source.value as source, entries.* from entries, json_tree(data) as source "
        "where role = 'assistant' and kind = 'turn' and data != '{}' "
        "and source.value in (select value from json_each(?)) order by seq, origin",
        [json.dumps(list(sources))],
    )
    found: dict[str, list[Entry]] = {}
    for row in rows:
        found.setdefault(row["source"], []).append(Entry.from_row(row))
    return found
