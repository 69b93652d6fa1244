"""What the page shows. Each function answers one request."""

from collections.abc import Callable
from datetime import datetime

from lumen_common.errors import NotFoundError
from lumen_common.text import counted, shortened
from lumen_host.link import Device, last_sync, pairings
from lumen_memory.merge import Message, field, optional_text
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import (
    INSTRUCTION,
    MASK,
    Entry,
    Fact,
    Store,
    conversation_entries,
    current_facts,
    get_card,
    get_entry,
    get_fact,
    history,
    identity,
    list_records,
    unmasked,
    update_card,
)
from lumen_memory.transfer import past_imports

CONVERSATIONS_AT_ONCE = 30
TURNS_AT_ONCE = 200
CONTEXT_CHARACTERS = 200
_TURNS = f"from entries where kind = 'turn' and trim(text, '{MASK}') != ''"

Route = Callable[[Store, Message], Message]


def existing_fact(store: Store, message: Message) -> Fact:
    if fact := get_fact(store, field(message, "id", str)):
        return fact
    raise NotFoundError("That fact is no longer in the memory.")


def status(store: Store, _: Message) -> Message:
    devices = pairings(store.home, Device)
    return {
        "name": identity(store)["name"],
        "devices": [{"name": d.name, "synced_at": last_sync(store, d)} for d in devices],
    }


def profile(store: Store, _: Message) -> Message:
    notices = refresh_mirror(store)
    turns, conversations = store.query(f"select count(*), count(distinct conversation) {_TURNS}")[0]
    return {
        "facts": [_fact(fact) for fact in current_facts(store)],
        "instructions": [
            {"id": r.id, "text": r.data["text"]} for r in list_records(store, INSTRUCTION)
        ],
        "turns": turns,
        "conversations": conversations,
        "notices": notices,
    }


def fact(store: Store, message: Message) -> Message:
    """Its versions, the current one first, each with the words around its quote."""
    versions = []
    for version in reversed(history(store, existing_fact(store, message))):
        if entry := get_entry(store, version.entry):
            (start, end), text = version.span, entry.text
            source = {
                "before": unmasked(text[max(0, start - CONTEXT_CHARACTERS) : start]),
                "after": unmasked(text[end : end + CONTEXT_CHARACTERS]),
                "conversation": entry.conversation if entry.kind == "turn" else None,
                "speaker": entry.speaker,
            }
            versions.append(_fact(version) | source)
    return {"versions": versions}


def timeline(store: Store, message: Message) -> Message:
    start = field(message, "start", int)
    rows = store.query(
        f"select conversation, at, text, min(epoch), count(*) as turns {_TURNS} "
        "group by conversation order by min(epoch) desc, conversation limit ? offset ?",
        [CONVERSATIONS_AT_ONCE + 1, min(start, 2**31)],
    )
    found = []
    for name, at, opening, _, turns in rows[:CONVERSATIONS_AT_ONCE]:
        # A laptop has no idle time in which to make cards, so they are made when first seen.
        if store.value("select 1 from uncarded where conversation = ?", [name]):
            update_card(store, name)
        card, opening = _card(store, f"conversation:{name}"), shortened(unmasked(opening), 140)
        found.append({"id": name, "at": at, "turns": turns, "opening": opening, "card": card})
    months = {month: _card(store, f"month:{month}") for month in {c["at"][:7] for c in found}}
    return {"conversations": found, "months": months, "more": len(rows) > len(found)}


def conversation(store: Store, message: Message) -> Message:
    """A stretch of it: from `start`, or else around the turn `focus`."""
    entries = conversation_entries(store, field(message, "id", str))
    turns = [entry for entry in entries if entry.kind == "turn" and not entry.erased]
    places = {turn.id: place for place, turn in enumerate(turns)}
    around = places.get(optional_text(message, "focus") or "", 0) - TURNS_AT_ONCE // 2
    start = max(0, field(message, "start", int) if "start" in message else around)
    shown = turns[start : start + TURNS_AT_ONCE]
    return {
        "turns": [_turn(turn) for turn in shown],
        "earlier": max(0, start - TURNS_AT_ONCE) if start else None,
        "later": start + len(shown) if start + len(shown) < len(turns) else None,
    }


def search(store: Store, message: Message) -> Message:
    """After a large sync the index is behind: the page asks again while `indexing` is true."""
    indexing = update_index(store, None, limit=2000)
    names = ("kind", "ref", "source_id", "passage", "role", "speaker", "conversation")
    hits = Searcher(store, None).search(field(message, "query", str), limit=30)
    # A week's and a month's card often say just what their one conversation's says.
    hits = [
        hit
        for hit in hits
        if not hit.ref.startswith(("week:", "month:"))
        or all(other.passage != hit.passage or other.ref >= hit.ref for other in hits)
    ]
    found = [{name: getattr(hit, name) for name in names} | {"at": _iso(hit.at)} for hit in hits]
    return {"hits": found, "indexing": indexing}


def imports(store: Store, _: Message) -> Message:
    return {
        "imports": [
            {"id": past.id, "name": past.name, "at": _iso(past.at), "holds": counted(past.holds)}
            for past in reversed(past_imports(store))
        ]
    }


def _iso(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _fact(fact: Fact) -> Message:
    return fact.as_json() | {"pinned": fact.pinned, "how": fact.how}


def _turn(turn: Entry) -> Message:
    said = {"text": turn.shown, "at": _iso(turn.at)}
    return {"id": turn.id, "role": turn.role, "speaker": turn.speaker} | said


def _card(store: Store, name: str) -> Message | None:
    card = get_card(store, name)
    return {"id": card.id, "text": card.text, "edited": card.edited} if card else None


ROUTES: dict[str, Route] = {
    route.__name__: route
    for route in (status, profile, fact, timeline, conversation, search, imports)
}
