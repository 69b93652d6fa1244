"""Summary cards: one for each conversation, rolled up by week and by month.

A card is made of the user's own sentences. So it can't invent anything, costs no model time,
and can be made again at once when something in it is forgotten.
"""

import json
import re
import sqlite3
from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, Self

from lumen_common.text import digest
from lumen_memory.store.connection import Store
from lumen_memory.store.log import Entry, conversation_entries, get_entry, storable
from lumen_memory.store.summary import choose_sentences

CARD_CHARACTERS = 320
Level = Literal["conversation", "week", "month"]
_ROLL_UP = re.compile(r"week:\d{4}-\d\d-\d\d|month:\d{4}-\d\d")


@dataclass(frozen=True)
class Card:
    id: str  # "conversation:<its id>", "week:<its Monday>" or "month:<YYYY-MM>"
    level: Level
    text: str
    first_at: datetime
    last_at: datetime
    sources: tuple[str, ...]  # the turns that it quotes
    edited: bool

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        times = [datetime.fromisoformat(row[name]) for name in ("first_at", "last_at")]
        sources = tuple(json.loads(row["sources"]))
        return cls(
            row["id"], row["level"], row["text"], times[0], times[1], sources, bool(row["edited"])
        )


def get_card(store: Store, identity: str) -> Card | None:
    rows = store.query("select * from cards where id = ?", [identity])
    return Card.from_row(rows[0]) if rows else None


def list_cards(store: Store, level: Level = "conversation", limit: int = -1) -> list[Card]:
    """The newest first. A card that the user emptied is left out."""
    rows = store.query(
        "select * from cards where level = ? and text != '' "
        "order by julianday(last_at) desc limit ?",
        [level, limit],
    )
    return [Card.from_row(row) for row in rows]


def cards_within(store: Store, first: date, last: date) -> list[Card]:
    """The conversations' cards of a period: the way from a roll-up back to the turns."""
    rows = store.query(
        "select * from cards where +level = 'conversation' and text != '' "
        "and first_at between ? and ? || '~' order by first_at, id",
        [first.isoformat(), last.isoformat()],
    )
    return [Card.from_row(row) for row in rows]


def edit_card(store: Store, card: Card, text: str) -> None:
    """The user's wording stays, whatever is said later. An empty text hides the card."""
    with store.transaction():
        for row in store.query("select * from cards where id = ?", [card.id]):
            store.put("cards", {**row, "text": storable(text).strip(), "edited": True})


def basis_of(store: Store, sources: Sequence[str]) -> str:
    """A digest of the quoted turns as they stand. It changes when part of one is forgotten."""
    texts = [entry.text if (entry := get_entry(store, source)) else None for source in sources]
    return digest(json.dumps(texts), 16)


def update_next_card(store: Store) -> bool:
    """Brings one changed conversation's card, or a roll-up, up to date. False if none is left."""
    waiting = store.query("select conversation from uncarded order by rowid limit 2")
    if waiting:
        update_card(store, waiting[0][0], roll_up_later=len(waiting) > 1)
    return bool(waiting)


def update_card(store: Store, conversation: str, *, roll_up_later: bool = False) -> None:
    """Later roll-ups queue behind the conversations, so an import makes each just once."""
    with store.transaction():
        store.query("delete from uncarded where conversation = ?", [conversation])
        identity = f"conversation:{conversation}"
        earlier = get_card(store, identity)
        entries = [e for e in conversation_entries(store, conversation) if not e.erased]
        _write(store, identity, "conversation", entries)
        began = min((entry.at for entry in entries), default=earlier.first_at if earlier else None)
        for period in _periods_of(began.date()) if began else ():
            if roll_up_later:
                store.query("insert or ignore into uncarded values (?)", [period])
            else:
                _roll_up(store, period)
        if _ROLL_UP.fullmatch(conversation):
            with suppress(ValueError, OverflowError):  # an imported name that only looks like one
                _roll_up(store, conversation)


def _periods_of(day: date) -> tuple[str, str]:
    return f"week:{day - timedelta(days=day.weekday())}", f"month:{day.isoformat()[:7]}"


def _roll_up(store: Store, identity: str) -> None:
    name, _, start = identity.partition(":")
    level: Level = "week" if name == "week" else "month"
    first = date.fromisoformat(start if level == "week" else f"{start}-01")
    days = 7 if level == "week" else monthrange(first.year, first.month)[1]
    parts = cards_within(store, first, first + timedelta(days=days - 1))
    quoted = (get_entry(store, s) for card in parts if not card.edited for s in card.sources)
    _write(store, identity, level, [entry for entry in quoted if entry])


def _write(store: Store, identity: str, level: Level, entries: list[Entry]) -> None:
    earlier = get_card(store, identity)
    if earlier and earlier.edited:
        return
    text, sources = choose_sentences(store, entries, CARD_CHARACTERS)
    if not text and not earlier:
        return
    times = [entry.at for entry in entries] or ([earlier.first_at] if earlier else [])
    if earlier and (earlier.text, earlier.last_at) == (text, max(times)):
        return
    row = {"id": identity, "level": level, "text": text, "edited": False}
    row |= {"first_at": min(times).isoformat(), "last_at": max(times).isoformat()}
    store.put("cards", row | {"sources": json.dumps(sources), "basis": basis_of(store, sources)})


def update_recent_cards(store: Store) -> None:
    """Makes the cards that are behind for the latest conversations, but not a whole import's."""
    latest = "select conversation from entries order by epoch desc limit 500"
    for row in store.query(f"select * from uncarded where conversation in ({latest})"):
        update_card(store, row[0])


def previous_card_text(store: Store, conversation: str) -> str:
    """What the card of the latest other conversation says."""
    text: str | None = store.value(
        "select text from cards where level = 'conversation' and text != '' and id != ? "
        "order by julianday(last_at) desc limit 1",
        [f"conversation:{conversation}"],
    )
    return text or ""
