"""The things in memory, each at three depths: a line, an overview and the full text."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import Any

from lumen_common.text import shortened
from lumen_memory.browse.conflicts import account_of
from lumen_memory.store import (
    Document,
    Entry,
    Fact,
    Record,
    Store,
    address_of,
    conversation_entries,
    get_card,
    history,
    identity,
    losers_of,
    select_facts,
    unmasked,
)

LINE_CHARACTERS = 90
OVERVIEW_CHARACTERS = 600
Days = dict[str, date]  # conversations, each with the day on which it began


def speaker_of(entry: Entry, own_name: str) -> str:
    if entry.role == "user":
        return entry.speaker or "You"
    return entry.speaker or ("Assistant" if entry.batch else own_name)


class Node(ABC):
    address: str

    @abstractmethod
    def line(self) -> str: ...

    def overview(self) -> str:
        return self.line()

    def full(self) -> Iterator[str]:
        """In pieces, since a month can be long."""
        yield self.overview()
        for child in self.children():
            yield f"\n{child.address}"
            yield from child.full()

    def children(self) -> Iterable["Node"]:
        return ()

    def texts(self) -> Iterator[tuple[str, str]]:
        """The addresses and words of all that lies here, for `grep`."""
        for child in self.children():
            yield from child.texts()


class Folder(Node):
    def __init__(self, address: str, about: str, children: Callable[[], Iterable[Node]]) -> None:
        self.address, self._about, self._children = address, about, children

    def line(self) -> str:
        return self._about

    def overview(self) -> str:
        return f"{self._about}: {sum(1 for _ in self.children()):,} to open with `memory ls`"

    def children(self) -> Iterable[Node]:
        return self._children()


class TurnNode(Node):
    def __init__(self, store: Store, entry: Entry) -> None:
        self.address, self._store, self._entry = address_of("turn", entry.id), store, entry

    def _said(self, text: str) -> str:
        own_name = identity(self._store)["name"] if self._entry.role == "assistant" else ""
        return f"{self._entry.at:%Y-%m-%d %H:%M} {speaker_of(self._entry, own_name)}: {text}"

    def line(self) -> str:
        return shortened(self._said(self._entry.shown), LINE_CHARACTERS)

    def overview(self) -> str:
        entry = self._entry
        lines = [self._said(shortened(entry.shown, OVERVIEW_CHARACTERS))]
        if entry.kind == "turn":
            lines.append(f"In {address_of('conversation', entry.conversation)}")
        for fact in select_facts(self._store, "entry = ?", [entry.id]):
            lines.append(f"Gave {address_of('fact', fact.id)}: {fact.statement}")
        return "\n".join(lines)

    def full(self) -> Iterator[str]:
        yield self._said(self._entry.shown)

    def texts(self) -> Iterator[tuple[str, str]]:
        yield self.address, self._entry.shown


class _Summarized(Node):
    """A conversation, a week or a month. It is there even before its card is made."""

    def __init__(self, store: Store, level: str, ref: str) -> None:
        self.address, self._store, self._ref = address_of(level, ref), store, ref
        self._card_id = f"{level}:{ref}"

    @abstractmethod
    def _title(self) -> str: ...

    def _summary(self) -> str:
        return card.text if (card := get_card(self._store, self._card_id)) else ""

    def line(self) -> str:
        summary = self._summary()
        return shortened(self._title() + (f": {summary}" if summary else ""), LINE_CHARACTERS)

    def overview(self) -> str:
        return f"{self._title()}\n{self._summary()}".strip()

    def texts(self) -> Iterator[tuple[str, str]]:
        # Any other card only repeats its turns.
        if (card := get_card(self._store, self._card_id)) and card.edited:
            yield self.address, card.text
        yield from super().texts()


class ConversationNode(_Summarized):
    def __init__(self, store: Store, ref: str) -> None:
        super().__init__(store, "conversation", ref)

    def _turns(self) -> list[Entry]:
        entries = conversation_entries(self._store, self._ref)
        return [entry for entry in entries if entry.kind == "turn" and not entry.erased]

    def _title(self) -> str:
        turns = self._turns()
        when = f"{turns[0].at:%Y-%m-%d %H:%M}, " if turns else ""
        return when + _count(len(turns), "turn")

    def _summary(self) -> str:
        opening = (shortened(turn.shown, OVERVIEW_CHARACTERS) for turn in self._turns())
        return super()._summary() or next(opening, "")

    def children(self) -> list[Node]:
        return [TurnNode(self._store, turn) for turn in self._turns()]


class WeekNode(_Summarized):
    def __init__(self, store: Store, monday: date, days: Days) -> None:
        super().__init__(store, "week", monday.isoformat())
        self._days = days

    def _title(self) -> str:
        return f"Week of {self._ref}, {_count(len(self._days), 'conversation')}"

    def children(self) -> list[Node]:
        return [ConversationNode(self._store, ref) for ref in self._days]


class MonthNode(_Summarized):
    def __init__(self, store: Store, first: date, days: Days) -> None:
        super().__init__(store, "month", first.isoformat()[:7])
        self._first, self._days = first, days

    def _title(self) -> str:
        return f"{self._first:%B %Y}, {_count(len(self._days), 'conversation')}"

    def children(self) -> list[Node]:
        """Its weeks, without their days in other months."""
        return weeks(self._store, self._days)


def weeks(store: Store, days: Days) -> list[Node]:
    grouped = _grouped(days, lambda day: day - timedelta(days=day.weekday()))
    return [WeekNode(store, monday, within) for monday, within in grouped]


def months(store: Store, days: Days) -> list[Node]:
    grouped = _grouped(days, lambda day: day.replace(day=1))
    return [MonthNode(store, first, within) for first, within in grouped]


def _grouped(days: Days, start_of: Callable[[date], date]) -> list[tuple[date, Days]]:
    groups: dict[date, Days] = {}
    for conversation, day in days.items():
        groups.setdefault(start_of(day), {})[conversation] = day
    return sorted(groups.items())


class FactNode(Node):
    def __init__(self, store: Store, fact: Fact) -> None:
        self.address, self._store, self._fact = address_of("fact", fact.id), store, fact

    def line(self) -> str:
        return shortened(_triple(self._fact), LINE_CHARACTERS)

    def overview(self) -> str:
        return f"{_triple(self._fact)}\n{_source(self._fact)}"

    def full(self) -> Iterator[str]:
        for version in reversed(history(self._store, self._fact)):
            yield f"{_triple(version)}\n  {version.statement}\n  {_source(version)}"

    def texts(self) -> Iterator[tuple[str, str]]:
        for version in history(self._store, self._fact):
            yield address_of("fact", version.id), _triple(version)


class DocumentNode(Node):
    def __init__(self, row: Document) -> None:
        self.address, self._document, self._text = (
            address_of("document", row.id),
            row,
            unmasked(row.text),
        )

    def line(self) -> str:
        return shortened(f"{self._document.name}: {self._document.title}", LINE_CHARACTERS)

    def overview(self) -> str:
        document = self._document
        lines = [
            document.title,
            f"{document.name}, {document.at:%Y-%m-%d}, {_count(len(self._text), 'character')}",
        ]
        if headings := re.findall(r"(?m)^#{2,3} +(.+)", self._text):
            lines.append(shortened(f"Sections: {'; '.join(headings)}", OVERVIEW_CHARACTERS))
        opening = re.sub(r"(?m)^#+ .*", "", self._text[: 4 * OVERVIEW_CHARACTERS])
        return "\n".join([*lines, shortened(opening, OVERVIEW_CHARACTERS)])

    def full(self) -> Iterator[str]:
        yield self._text

    def texts(self) -> Iterator[tuple[str, str]]:
        yield self.address, f"{self._document.name}\n{self._text}"


class RecordNode(Node):
    def __init__(self, store: Store, record: Record) -> None:
        self.address, self._store, self._record = address_of("record", record.id), store, record

    def line(self) -> str:
        data = self._record.data
        gist = next((data[key] for key in ("text", "title", "value") if data.get(key)), None)
        return shortened(
            f"{self._record.kind}: {gist or '; '.join(_fields(data))}", LINE_CHARACTERS
        )

    def overview(self) -> str:
        return "\n".join(shortened(line, OVERVIEW_CHARACTERS) for line in self.full())

    def full(self) -> Iterator[str]:
        yield self._record.kind
        yield from _fields(self._record.data)
        if self._record.entry:
            yield f"From {address_of('turn', self._record.entry)}"
        for conflict in losers_of(self._store, self._record.id):
            lost = account_of(self._store, conflict).lost or "its removal"
            yield f"Lost to it in a sync ({address_of('conflict', conflict.id)}): {lost}"

    def texts(self) -> Iterator[tuple[str, str]]:
        yield self.address, "\n".join(_fields(self._record.data))


class ConflictNode(Node):
    """A version that lost in a sync."""

    def __init__(self, store: Store, record: Record) -> None:
        self.address, self._store, self._record = address_of("conflict", record.id), store, record

    def line(self) -> str:
        account = account_of(self._store, self._record)
        return shortened(f"{account.thing}: {account.lost or 'its removal'}", LINE_CHARACTERS)

    def overview(self) -> str:
        return "\n".join(shortened(line, OVERVIEW_CHARACTERS) for line in self.full())

    def full(self) -> Iterator[str]:
        account = account_of(self._store, self._record)
        yield account.sentence()
        yield from _fields(self._record.data["lost"] or {})
        if self._record.entry:
            yield f"From {address_of('turn', self._record.entry)}"
        if account.address:
            yield f"In the history of {account.address}"

    def texts(self) -> Iterator[tuple[str, str]]:
        yield self.address, "\n".join(_fields(self._record.data["lost"] or {}))


def _fields(data: Mapping[str, Any]) -> Iterator[str]:
    for key, value in data.items():
        if value not in (None, "", []):
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield f"{key}: {shown}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _triple(fact: Fact) -> str:
    return (
        f"{fact.subject} · {fact.relation} · {fact.value}{'' if fact.current else ' (no longer)'}"
    )


def _source(fact: Fact) -> str:
    return f"“{fact.quote}” ({fact.said_at:%Y-%m-%d}, {address_of('turn', fact.entry)})"
