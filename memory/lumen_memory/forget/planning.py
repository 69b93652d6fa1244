"""The ways to say what is to be forgotten. Each gives a plan."""

import re
from collections.abc import Iterable, Sequence

from lumen_common.errors import InputError
from lumen_common.text import folded
from lumen_memory.forget.draft import Draft
from lumen_memory.forget.mentions import Mentions
from lumen_memory.forget.plan import Cut, Plan
from lumen_memory.forget.planner import Planner
from lumen_memory.forget.telling import bare_value, telling_words
from lumen_memory.store import (
    DOUBT,
    USER,
    Document,
    Entry,
    Fact,
    Store,
    list_records,
    select_facts,
    subjects,
)


def plan_for_facts(store: Store, facts: Iterable[Fact]) -> Plan:
    """The core is the facts, their history, the words that told them, and replies with them."""
    return _plan_around(store, _draft_of(store, facts))


def plan_for_entries(store: Store, entries: Sequence[Entry]) -> Plan:
    """The core is whole turns, with their replies and the facts and records that they gave."""
    core = Draft(store)
    for entry in entries:
        if not entry.erased:
            core.add_entry(entry)
    for record in list_records(store):
        if record.entry and record.entry in core:
            core.add_record(record)
    return _plan_around(store, core)


def plan_for_words(store: Store, words: str) -> Plan:
    """The core is the facts whose value or subject the words are, or failing that hold them.

    Where no fact does, it is the user's own sentences with them, and a document of that name.
    """
    words = bare_value(words) or words.strip()
    mentions = Mentions(store, [words] if re.search(r"\w", words) else [])
    holding = [fact for fact, found in mentions.facts if found.mentions]
    exact = {f: own for f in holding for own in (f.subject, f.value) if _same(own, words)}
    if holding:
        # The memory's spelling tells a name from a common word, which the user's may not.
        sought = map(bare_value, exact.values()) if exact else [words]
        return _plan_around(store, _draft_of(store, exact or holding), sought)
    planner = Planner(store, Draft(store), mentions)
    planner.add_sentences()
    return planner.plan()


def plan_for_subject(store: Store, *names: str) -> Plan:
    """The core is all the facts about one person or thing, under a name or a role ("uncle")."""
    naming = select_facts(store, "topic = 'name' and subject != ?", [USER])
    called = list(names)
    for fact in naming:
        if any(_same(name, own) for name in names for own in (fact.subject, fact.value)):
            called += [fact.subject, fact.value]
    filed = [each for each in subjects(store) if any(_same(each, name) for name in called)]
    facts = [fact for each in filed for fact in select_facts(store, "subject = ?", [each])]
    sought = [name for name in (*filed, *called[len(names) :]) if name != USER]
    if not facts:
        return plan_for_words(store, names[0]) if names else Plan()
    for fact, found in Mentions(store, sought).facts:
        if found.mentions and any(_same(fact.value, name) for name in sought):
            facts.append(fact)
    return _plan_around(store, _draft_of(store, facts), sought)


def plan_for_text(store: Store, *texts: str) -> Plan:
    """The core is every mention of the text. The others are only lookalikes."""
    if any(len(text.strip()) < 2 or not re.search(r"\w", text) for text in texts):
        raise InputError("Name what to forget with at least two characters.")
    return Planner(store, Draft(store), Mentions(store, texts), every=True).plan()


def plan_for_everything(store: Store) -> Plan:
    rest = Draft(store)
    for row in store.stream("select * from documents"):
        rest.add_document(Document.from_row(row))
    for record in list_records(store):
        if record.kind != DOUBT:  # it goes with its fact
            rest.add_record(record)
    for identity, text in store.query("select id, text from cards where edited and text != ''"):
        rest.add_card(identity, text)
    facts = (
        Cut("facts", fact.id, "fact", (fact.statement,), fact=fact, with_thread=True)
        for fact in select_facts(store)
    )
    entries = (
        Cut("entries", e.id, "turn" if e.role == "user" else "reply", (e.shown,), at=e.at)
        for e in map(Entry.from_row, store.stream("select * from entries order by seq"))
        if not e.erased
    )
    return Plan((*facts, *entries, *rest.cuts()), everything=True)


def _same(one: str, other: str) -> bool:
    return folded(bare_value(one) or one) == folded(bare_value(other) or other)


def _draft_of(store: Store, facts: Iterable[Fact]) -> Draft:
    core = Draft(store)
    for fact in facts:
        core.add_fact(fact)
    return core


def _plan_around(store: Store, core: Draft, words: Iterable[str] = ()) -> Plan:
    facts = [cut.fact for cut in core.facts.values() if cut.fact]
    sought = [*words, *(word for fact in facts for word in telling_words(fact))]
    planner = Planner(store, core, Mentions(store, sought))
    planner.add_repeats(facts)
    return planner.plan()
