"""A conflict in plain words, made from the memory as it stands."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from lumen_common.text import printable, shortened
from lumen_memory.store import (
    CARD,
    FACT,
    IDENTITY,
    USER,
    Fact,
    Record,
    Store,
    address_of,
    get_card,
    get_record,
    select_facts,
)

_QUOTED_CHARACTERS = 80
_THINGS = {
    "item": "a list item",
    CARD: "a summary card",
    f"{IDENTITY}:name": "Echo's name",
    f"{IDENTITY}:creator": "who made Echo",
    f"{IDENTITY}:place": "where Echo is",
    f"{IDENTITY}:address_as": "what Echo calls you",
}


@dataclass(frozen=True)
class Account:
    thing: str
    now: str | None  # None if it is removed
    lost: str | None  # None if the loser was its removal
    address: str | None  # of the thing

    def sentence(self) -> str:
        now = f"It is now {_quoted(self.now)}." if self.now is not None else "It is now removed."
        lost = "The other copy had removed it."
        if self.lost is not None:
            lost = f"The version that lost is {_quoted(self.lost)}."
        return f"Two copies changed {self.thing}. {now} {lost}"


def report(store: Store, conflict: Record) -> str:
    """One line, safe for a terminal."""
    where = address_of("conflict", conflict.id)
    return printable(f"{account_of(store, conflict).sentence()} See `memory show {where}`.")


def account_of(store: Store, conflict: Record) -> Account:
    kind, ref, lost = (conflict.data[key] for key in ("kind", "id", "lost"))
    if kind == FACT:
        return _of_fact(store, ref)
    if kind == CARD:
        card = get_card(store, ref)
        now = card.text if card and card.text else None
        address = address_of(CARD, ref) if card else None
    else:
        record = get_record(store, ref)
        now = _gist(record.data) if record else None
        address = address_of("record", ref) if record else None
    noun = f"{'an' if kind[:1] in 'aeiou' else 'a'} {kind.replace('_', ' ')}"
    thing = _THINGS.get(ref) or _THINGS.get(kind, noun)
    return Account(thing, now, None if lost is None else _gist(lost), address)


def _of_fact(store: Store, ref: str) -> Account:
    versions = select_facts(store, "thread = (select thread from facts where id = ?)", [ref])
    now = next((fact for fact in versions if fact.current), None)
    lost = next((fact for fact in versions if fact.id == ref), None)
    shown = now or lost
    address = address_of(FACT, shown.id) if shown else None
    return Account(
        "a fact", _stated(now) if now else None, _stated(lost) if lost else None, address
    )


def _stated(fact: Fact) -> str:
    return f"{'' if fact.subject == USER else fact.subject + ' · '}{fact.relation}: {fact.value}"


def _gist(data: Mapping[str, Any]) -> str:
    names = (data.get(key) for key in ("text", "title", "value", "name", "kind"))
    parts = [str(next(filter(None, names), "…")), data.get("place")]
    with suppress(KeyError, TypeError, ValueError):
        parts.append(f"{datetime.fromisoformat(data['when']):%Y-%m-%d %H:%M}")
    with suppress(KeyError, TypeError, ValueError, IndexError):
        parts.append(_start_of(data["ical"]))
    return ", ".join(str(part) for part in parts if part)


def _start_of(ical: str) -> str:
    from icalendar import Calendar

    calendar: Any = Calendar.from_ical(ical)
    return str(calendar.walk("VEVENT")[0]["dtstart"].dt)[: len("2027-06-16 10:00")]


def _quoted(text: str) -> str:
    return f"“{shortened(text, _QUOTED_CHARACTERS)}”"
