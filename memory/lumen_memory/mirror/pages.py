"""The editable files: what each shows, and what an edit to it means."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from lumen_common.errors import EchoError, InputError
from lumen_common.text import digest
from lumen_memory.mirror.markup import Block, escaped, one_line, split_marks, unescaped
from lumen_memory.profile import end_fact, write_fact
from lumen_memory.store import (
    IDENTITY,
    IDENTITY_KEYS,
    INSTRUCTION,
    USER,
    Card,
    Fact,
    Store,
    address_of,
    current_facts,
    edit_card,
    get_fact,
    get_record,
    identity,
    list_records,
    put_record,
    remove_record,
    set_identity,
    storable,
)

INDEX = "index.md"
YOU = "You"
MAX_LINE_CHARACTERS = 1000
_BULLET = re.compile(r"(?:[-*+•]|\d+[.)])(?:\s+|$)|-")


@dataclass(frozen=True)
class Item:
    """Something in memory, as its page shows it."""

    ref: str
    heading: str
    text: str
    held: Any = None

    @property
    def key(self) -> str:
        return digest(self.ref, 10)


class Page(ABC):
    """A list of lines under headings."""

    name: str
    title: str
    advice: str
    example: str
    marks_headings: ClassVar[bool] = False
    guarded: ClassVar[bool] = False  # against losing every line in one save

    def __init__(self, store: Store) -> None:
        self.store = store

    @abstractmethod
    def items(self) -> list[Item]: ...

    @abstractmethod
    def take(self, block: Block, old: Item | None) -> None:
        """Stores a new or changed block. Raises `EchoError` if it can't be understood."""

    @abstractmethod
    def remove(self, item: Item) -> None: ...

    def content(self, block: Block | Item) -> str:
        """What counts as a change. Spacing and the kind of bullet don't."""
        return " ".join(_without_bullet(block.text).split())

    def slot(self, block: Block | Item) -> str | None:
        """A new line in the slot of a deleted one is that line typed again."""
        return None

    def preamble(self) -> list[str]:
        return [f"# {self.title}", f"[Echo's memory]({INDEX})", self.advice]

    def is_preamble(self, line: str) -> bool:
        """The advice is known by its first sentence, as an older release may have written it."""
        return line in self.preamble() or line.startswith(self.advice.partition(". ")[0] + ". ")

    def blocks(self, lines: Sequence[tuple[int, str]]) -> Iterator[Block]:
        for number, line in lines:
            text, marks = split_marks(line)
            if _without_bullet(text):
                yield Block("", text, marks, number)

    def _words(self, block: Block) -> str:
        if not _BULLET.match(block.text):
            raise self._malformed()
        if len(block.text) > MAX_LINE_CHARACTERS:
            raise InputError(f"keep a line under {MAX_LINE_CHARACTERS:,} characters")
        return storable(unescaped(_without_bullet(block.text)))

    def _pair(self, block: Block, known_label: str = "") -> tuple[str, str]:
        words = self._words(block)
        label = f"{re.escape(known_label)}|" if known_label else ""  # it may hold a colon
        match = re.fullmatch(rf"({label}[^:：]+?)\s*[:：]\s*(\S.*)", words)
        if not match:
            raise self._malformed()
        return match[1], match[2]

    def _malformed(self) -> EchoError:
        return InputError(f'write it like "{self.example}"')


def _without_bullet(text: str) -> str:
    return text[match.end() :] if (match := _BULLET.match(text)) else text


def _label(text: str) -> str:
    return re.split("[:：]", _without_bullet(text))[0].strip().casefold()


class IdentityPage(Page):
    name, title, example = "identity.md", "Identity", "- place: the kitchen"
    advice = (
        "Who Echo is. A line can set `name`, `creator`, `place`, or `address_as` (what it calls "
        "you), like `- place: the kitchen`."
    )

    def items(self) -> list[Item]:
        values = identity(self.store)
        keys = (key for key in IDENTITY_KEYS if key in values)
        return [Item(key, "", f"- {key}: {one_line(values[key])}") for key in keys]

    def slot(self, block: Block | Item) -> str:
        return _label(block.text)

    def take(self, block: Block, old: Item | None) -> None:
        label, value = self._pair(block)
        key = label.lower().replace(" ", "_")
        if key not in IDENTITY_KEYS:
            raise InputError(f"start it with one of {', '.join(IDENTITY_KEYS)}")
        if old and old.ref != key:
            self.remove(old)
        set_identity(self.store, key, value)

    def remove(self, item: Item) -> None:
        if record := get_record(self.store, f"{IDENTITY}:{item.ref}"):
            remove_record(self.store, record)


class InstructionsPage(Page):
    name, title, example = "instructions.md", "Instructions", "- Use metric units."
    advice = (
        "What Echo always does. Change a line, delete one, or add one like `- Use metric units.`"
    )

    def items(self) -> list[Item]:
        found = list_records(self.store, INSTRUCTION)
        return [Item(each.id, "", f"- {one_line(each.data['text'])}", each) for each in found]

    def take(self, block: Block, old: Item | None) -> None:
        text = self._words(block)
        put_record(self.store, INSTRUCTION, {"text": text}, identity=old.ref if old else None)

    def remove(self, item: Item) -> None:
        remove_record(self.store, item.held)


class ProfilePage(Page):
    name, title, example = "profile.md", "Profile", "- lives in: Ely"
    guarded = True
    advice = (
        "What Echo knows, under whom it is about. Change a line, or add one like `- plays: chess`. "
        "A deleted line becomes history. To erase it for good, use `memory forget`."
    )

    def items(self) -> list[Item]:
        facts = sorted(current_facts(self.store), key=lambda f: (f.subject != USER, f.subject))
        return [
            Item(
                fact.thread, _heading(fact), f"- {one_line(f'{fact.relation}: {fact.value}')}", fact
            )
            for fact in facts
        ]

    def content(self, block: Block | Item) -> str:
        return f"{block.heading}\n{super().content(block)}"

    def slot(self, block: Block | Item) -> str:
        return f"{block.heading}\n{_label(block.text)}"

    def blocks(self, lines: Sequence[tuple[int, str]]) -> Iterator[Block]:
        heading = f"## {YOU}"
        for block in super().blocks(lines):
            if (match := re.fullmatch(r"#+\s*([^#\s].*)", block.text)) and not block.marks:
                heading = f"## {match[1]}"
            else:
                yield Block(heading, block.text, block.marks, block.line)

    def take(self, block: Block, old: Item | None) -> None:
        fact: Fact | None = old.held if old else None
        relation, value = self._pair(block, fact.relation if fact else "")
        subject = unescaped(block.heading.removeprefix("## "))
        if fact and _heading(fact) == block.heading:
            subject = fact.subject
        elif subject.casefold() in ("you", "me", USER, "我", "你"):
            subject = USER
        write_fact(self.store, subject, relation, value, fact, beside=True)

    def remove(self, item: Item) -> None:
        fact = get_fact(self.store, item.held.id)
        if fact and fact.current:  # a new line of the same save may have replaced it
            end_fact(self.store, fact)


def _heading(fact: Fact) -> str:
    return f"## {YOU if fact.subject == USER else one_line(fact.subject)}"


class CardsPage(Page):
    """A year of cards, the newest first."""

    marks_headings = guarded = True
    advice = (
        "Summaries of months, weeks and conversations. Reword one and your wording stays; delete "
        "one and it is hidden. `memory show ADDRESS` opens the turns behind it."
    )

    def __init__(self, store: Store, year: str) -> None:
        super().__init__(store)
        self.year, self.name, self.title = year, f"cards-{year}.md", f"Cards of {year}"

    def items(self) -> list[Item]:
        rows = self.store.query(
            "select * from cards where text != '' and substr(first_at, 1, 4) = ?", [self.year]
        )
        found = sorted(map(Card.from_row, rows), key=_place, reverse=True)
        return [Item(card.id, _card_heading(card), escaped(card.text), card) for card in found]

    def content(self, block: Block | Item) -> str:
        return " ".join(block.text.split())

    def slot(self, block: Block | Item) -> str:
        return block.heading

    def blocks(self, lines: Sequence[tuple[int, str]]) -> Iterator[Block]:
        sections: list[tuple[Block, list[str]]] = [(Block("", "", line=1), [])]
        for number, line in lines:
            text, marks = split_marks(line)
            if marks or re.match(r"#+\s", text):
                sections.append((Block(text, "", marks, number), []))
            elif text:
                sections[-1][1].append(text)
        for head, body in sections:
            if body or (head.heading and not head.marks):
                yield Block(head.heading, "\n".join(body), head.marks, head.line)

    def take(self, block: Block, old: Item | None) -> None:
        if old is None:
            raise InputError("only the text under a card's own heading can be changed")
        if len(block.text) > 2 * MAX_LINE_CHARACTERS:
            raise InputError(f"keep a card under {2 * MAX_LINE_CHARACTERS:,} characters")
        edit_card(self.store, old.held, unescaped(block.text))

    def remove(self, item: Item) -> None:
        edit_card(self.store, item.held, "")


def _place(card: Card) -> tuple[str, bool, tuple[int, int], bool, datetime]:
    at = card.first_at
    week = at.isocalendar()[:2]
    return f"{at:%Y-%m}", card.level == "month", week, card.level == "week", at


def _card_heading(card: Card) -> str:
    at = card.first_at
    title = {
        "month": f"## {at:%B %Y}",
        "week": f"### Week of {card.id.partition(':')[2]}",
        "conversation": f"#### {at:%Y-%m-%d %H:%M}",
    }[card.level]
    return f"{title} `{address_of('card', card.id)}`"
