"""Facts: an index into the user's own words.

The versions of one fact form a thread. The highest version is current and the rest are its
history; the stamp breaks a tie, so every replica picks the same one.
"""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Literal, Self

from lumen_common.errors import InputError
from lumen_common.text import is_chinese
from lumen_memory.store.connection import Store, new_id
from lumen_memory.store.log import Entry, append, storable, unmasked

USER = "user"
FACT_SOURCES = "notes"  # the conversation that holds the sources of edited facts

# `corrected` marks a version that says the one before it was never true.
How = Literal["inferred", "corrected", "edited", "imported"]

_SUPERSEDED = """exists (
    select 1 from facts later where later.thread = facts.thread
    and (later.version, later.seq, later.origin, later.id)
        > (facts.version, facts.seq, facts.origin, facts.id)
)"""
_SELECT = f"""
select facts.*, entries.at, entries.speaker,
    substr(entries.text, quote_start + 1, quote_end - quote_start) as quote,
    not {_SUPERSEDED} as current
from facts cross join entries on entries.id = facts.entry
"""


@dataclass(frozen=True)
class Claim:
    """What a fact says."""

    subject: str
    relation: str
    value: str
    statement: str  # a sentence addressed to the user, in their language: "You live in Ely."
    topic: str = ""  # a common kind of fact, such as `home`; empty for any other
    held: str | None = None  # the ISO date that it is about, if the user gave one


@dataclass(frozen=True)
class Fact(Claim):
    id: str = ""
    thread: str = ""
    version: int = 0
    entry: str = ""
    span: tuple[int, int] = (0, 0)
    quote: str = ""
    said_at: datetime = datetime.min
    how: How = "inferred"
    pinned: bool = False
    current: bool = True

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        plain = ("subject", "relation", "value", "statement", "topic", "held", "id", "thread")
        return cls(
            **{name: row[name] for name in (*plain, "version", "entry", "how")},
            span=(row["quote_start"], row["quote_end"]),
            quote=unmasked(row["quote"]),
            said_at=datetime.fromisoformat(row["at"]),
            pinned=bool(row["pinned"]),
            current=bool(row["current"]),
        )

    def as_json(self) -> dict[str, Any]:
        names = ("subject", "relation", "value", "quote", "statement", "held", "current", "id")
        said = {"turn": self.entry, "said_at": self.said_at.isoformat()}
        return {name: getattr(self, name) for name in names} | said


def select_facts(
    store: Store, where: str = "1", parameters: Sequence[Any] = (), *, newest: int = -1
) -> list[Fact]:
    """Oldest first: all, or the `newest` few. `where` may use `facts`' columns, and `current`."""
    rows = store.query(
        f"{_SELECT} where {where} "
        f"order by facts.seq desc, facts.origin desc, facts.id desc limit {newest:d}",
        parameters,
    )
    return [Fact.from_row(row) for row in reversed(rows)]


def current_facts(store: Store, *, newest: int = -1) -> list[Fact]:
    return select_facts(store, "current", newest=newest)


def subjects(store: Store) -> list[str]:
    """Whom and what the facts are about."""
    return [row[0] for row in store.query("select distinct subject from facts")]


def facts_held(store: Store, first: date, last: date) -> list[Fact]:
    """The owner's current facts that are about these days, the earliest first."""
    where = "held between ? and ? and current and speaker is null"
    found = select_facts(store, where, [first.isoformat(), last.isoformat()])
    return sorted(found, key=lambda fact: fact.held or "")


def fact_names(store: Store) -> list[tuple[str, str]]:
    """Each subject with each name that it has had, the current ones last."""
    rows = store.query(
        f"select subject, value from facts where topic = 'name' order by not {_SUPERSEDED}, seq"
    )
    return [(subject, name) for subject, name in rows]


def superseded_values(store: Store) -> list[tuple[str, str]]:
    """The value and id of each version that is history. It reads only the revised threads."""
    rows = store.query(
        "select value, facts.id from facts cross join entries on entries.id = entry "
        "where thread in (select thread from facts indexed by facts_that_revise "
        f"where version != 0) and {_SUPERSEDED}"
    )
    return [(value, identity) for value, identity in rows]


def get_fact(store: Store, identity: str) -> Fact | None:
    return next(iter(select_facts(store, "facts.id = ?", [identity])), None)


def history(store: Store, fact: Fact) -> list[Fact]:
    """All versions of the fact, the current one last."""
    versions = select_facts(store, "thread = ?", [fact.thread])
    return sorted(versions, key=lambda version: version.version)


def add_fact(
    store: Store,
    claim: Claim,
    source: Entry,
    span: tuple[int, int] | None = None,
    *,
    how: How = "inferred",
    after: Fact | None = None,
    before: Fact | None = None,
    identity: str | None = None,
) -> Fact:
    """Stores a fact: new, superseding `after`, or as history of `before`."""
    start, end = span or (0, len(source.text))
    identity = identity or new_id()
    with store.transaction():
        thread, version = identity, 0
        if relative := after or before:
            thread, edge = relative.thread, "max(version) + 1" if after else "min(version) - 1"
            version = store.value(f"select {edge} from facts where thread = ?", [thread]) or 0
        row = {name: getattr(claim, name) for name in Claim.__dataclass_fields__}
        row |= {"id": identity, "thread": thread, "version": version, "entry": source.id}
        row |= {"quote_start": start, "quote_end": end, "how": how}
        store.put("facts", row | {"pinned": bool(after and after.pinned)})
        return select_facts(store, "facts.id = ?", [identity])[0]


def amend_fact(store: Store, fact: Fact, **columns: str | int | None) -> None:
    """Changes how a fact is filed (`pinned`, `thread`, `version`), not what it says."""
    with store.transaction():
        for row in store.query("select * from facts where id = ?", [fact.id]):
            store.put("facts", {**row, **columns})


def fold_into(store: Store, keeper: Fact, other: Fact) -> None:
    """Makes `other`, with its own history, part of the keeper's history."""
    lowest = history(store, keeper)[0].version
    for step, version in enumerate(reversed(history(store, other)), 1):
        amend_fact(store, version, thread=keeper.thread, version=lowest - step)


def retire_fact(store: Store, fact: Fact, identity: str | None = None) -> None:
    """Makes every version of the fact history, with no new value in their place.

    The mark is a last version that says nothing and has no source, so no query for facts gives it.
    """
    with store.transaction():
        version = store.value("select max(version) + 1 from facts where thread = ?", [fact.thread])
        row = vars(Claim(USER, "", "", "")) | {"thread": fact.thread, "entry": ""}
        row |= {"id": identity or new_id()}
        row |= {"quote_start": 0, "quote_end": 0, "how": "edited", "pinned": False}
        store.put("facts", row | {"version": version or 1})


def plain_claim(subject: str, relation: str, value: str, topic: str = "") -> Claim:
    """A claim from three fields that a person or a file gave."""
    subject, relation, value = (storable(part).strip() for part in (subject, relation, value))
    if not (subject and relation and value):
        raise InputError("A fact needs a subject, a relation and a value.")
    if is_chinese(relation + value):
        statement = f"{'你' if subject == USER else subject}（{relation}）：{value}。"
    else:
        statement = f"{'You' if subject == USER else subject} ({relation}): {value}."
    return Claim(subject, relation, value, statement, topic)


def edit_fact(
    store: Store,
    subject: str,
    relation: str,
    value: str,
    old: Fact | None = None,
    *,
    topic: str = "",
    statement: str = "",
) -> Fact:
    """Stores a fact that the user wrote by hand, superseding `old`.

    A new value keeps the old topic, and the old wording unless there is a `statement`.
    """
    claim = plain_claim(subject, relation, value, topic)
    claim = replace(claim, statement=statement or claim.statement)
    if old and (old.subject, old.relation) == (subject, relation):
        claim = replace(claim, topic=old.topic or topic)
        if not statement and old.statement.count(old.value) == 1:
            claim = replace(claim, statement=old.statement.replace(old.value, claim.value))
    with store.transaction():
        source = append(
            store, FACT_SOURCES, None, "user", f"{subject} {relation} {value}", kind="note"
        )
        return add_fact(store, claim, source, how="edited", after=old)
