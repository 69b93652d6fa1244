"""What was said and what was imported: the timeline, conversations and documents."""

from datetime import datetime
from pathlib import Path

from lumen_common.errors import NotFoundError
from lumen_common.text import counted, shortened
from lumen_host.web.routes import routes, typed
from lumen_memory.browse import conversations_by_month, conversations_until
from lumen_memory.merge import Message, field, optional_text
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import Phrase
from lumen_memory.store import (
    TITLE_OF_CHAT,
    Document,
    Entry,
    Store,
    conversation_entries,
    current_documents,
    edit_card,
    get_card,
    get_document,
    identity,
    list_records,
    storable,
    unmasked,
)
from lumen_memory.transfer import batches, import_file, past_imports

CONVERSATIONS_AT_ONCE = 30
TURNS_AT_ONCE = 200
_MOST_MARKS = 500


class Chats:
    """The titles of conversations, and who answered in them."""

    def __init__(self, store: Store) -> None:
        self._echo = identity(store)["name"]
        self._known = {str(r.data.get("id")): r.data for r in list_records(store, TITLE_OF_CHAT)}

    def title(self, conversation: str | None) -> str:
        return str(self._known.get(conversation or "", {}).get("title", ""))

    def assistant(self, conversation: str | None, imported: bool) -> str:
        unknown = "Assistant" if imported else self._echo
        return str(self._known.get(conversation or "", {}).get("origin", unknown))

    def speaker(self, turn: Entry) -> str:
        assistant = self.assistant(turn.conversation, turn.batch is not None)
        return turn.speaker or ("You" if turn.role == "user" else assistant)


def timeline(store: Store, message: Message) -> Message:
    """From the end of `month` backwards, leaving out the first `skip`."""
    month, skip = optional_text(message, "month") or "9999", min(field(message, "skip", int), 2**31)
    found, chats = conversations_until(store, month, skip, CONVERSATIONS_AT_ONCE + 1), Chats(store)
    shown = found[:CONVERSATIONS_AT_ONCE]
    return {
        "conversations": [
            vars(each)
            | {"opening": shortened(each.opening, 140), "title": chats.title(each.id)}
            | {"assistant": chats.assistant(each.id, each.imported)}
            | {"card": _card(store, f"conversation:{each.id}")}
            for each in shown
        ],
        "cards": {name: _card(store, f"month:{name}") for name in {c.at[:7] for c in shown}},
        "months": [] if skip else list(conversations_by_month(store).items()),
        "more": len(found) > len(shown),
    }


def conversation(store: Store, message: Message) -> Message:
    """A stretch of it: from `start`, or else around the turn `focus`."""
    name, chats = field(message, "id", str), Chats(store)
    turns = [e for e in conversation_entries(store, name) if e.kind == "turn" and not e.erased]
    places = {turn.id: place for place, turn in enumerate(turns)}
    around = places.get(optional_text(message, "focus") or "", 0) - TURNS_AT_ONCE // 2
    start = max(0, field(message, "start", int) if "start" in message else around)
    shown = turns[start : start + TURNS_AT_ONCE]
    return {
        "title": chats.title(name),
        "turns": [
            {"id": turn.id, "role": turn.role, "speaker": chats.speaker(turn)}
            | {"text": turn.shown, "at": turn.at.isoformat()}
            for turn in shown
        ],
        "earlier": max(0, start - TURNS_AT_ONCE) if start else None,
        "later": start + len(shown) if start + len(shown) < len(turns) else None,
    }


def save_card(store: Store, message: Message) -> Message:
    if not (card := get_card(store, field(message, "id", str))):
        raise NotFoundError("That card is no longer in the memory.")
    edit_card(store, card, typed(message, "text"))
    return {}


def documents(store: Store, _: Message) -> Message:
    return {"documents": [_document(each) for each in current_documents(store)]}


def document(store: Store, message: Message) -> Message:
    """All of it, with the first of the phrases in `find` that it holds marked."""
    if not (found := get_document(store, field(message, "id", str))):
        raise NotFoundError("That document is no longer in the memory.")
    text = unmasked(found.text)
    wanted = (Phrase(str(each)[:1000]).spans(text) for each in message.get("find") or ())
    return _document(found) | {"pieces": marked(text, next(filter(None, wanted), [])[:_MOST_MARKS])}


def marked(text: str, spans: list[tuple[int, int]]) -> list[str]:
    """The text in pieces, of which every second one is to be marked."""
    pieces, reached = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            pieces += [text[reached:start], text[start:end]]
            reached = end
    return [*pieces, text[reached:]]


def imports(store: Store, _: Message) -> Message:
    return {
        "imports": [
            {"id": past.id, "name": past.name, "at": _iso(past.at), "holds": counted(past.holds)}
            for past in reversed(past_imports(store))
        ]
    }


def undo_import(store: Store, message: Message) -> Message:
    return {"removed": counted(batches.undo_import(store, field(message, "id", str)).removed)}


def take_file(store: Store, path: Path, name: str, preview: bool) -> Message:
    report = import_file(store, path, name=storable(name)[-200:], dry_run=preview, temporary=True)
    return {
        "summary": report.summary(preview),
        "adds": bool(report.added.total()),
        "samples": report.samples,
        "problems": report.problems,
        "failure": report.error,
        "notices": refresh_mirror(store),
    }


def _iso(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _document(document: Document) -> Message:
    names = {"id": document.id, "name": document.name, "title": document.title}
    return names | {"at": _iso(document.at), "start": shortened(unmasked(document.text[:400]), 160)}


def _card(store: Store, name: str) -> Message | None:
    card = get_card(store, name)
    return {"id": card.id, "text": card.text, "edited": card.edited} if card else None


ROUTES = routes(
    reading=(timeline, conversation, documents, document, imports),
    changing=(save_card, undo_import),
)
