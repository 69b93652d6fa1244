"""Notes: the user's own words, kept to be read back."""

from lumen_common import named
from lumen_common.text import folded, is_pronoun, shortened
from lumen_memory.store import NOTE, Record, list_records, put_record, remove_record
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order, at_place, best_matches

_MOST_SHOWN = 5


def add(order: Order) -> Answer:
    text = order.slot("text", "title", "what", "item")
    if not text or is_pronoun(text):
        quoted = order.turn.reading.of("quote")
        text = order.listed(order.meant_by_it()) if text or quoted else ""
    if text:
        return _keep(order, text)
    return order.ask(
        "what", order.say("lists.note_what"), lambda reply: _keep(reply, reply.given_words())
    )


def read(order: Order) -> Answer | None:
    found = _meant(order)
    if not found:  # an imported file may be what "my notes on the boiler" means
        return None if order.slot("what") else order.done("lists.no_notes")
    order.memory.notes = [note.id for note in found[-_MOST_SHOWN:]]
    return order.done("lists.notes", count=len(found), notes=_quoted(order, found, 300))


def delete(order: Order) -> Answer:
    found = _meant(order)
    if not order.each("what", "text", "which", "all"):
        found = [note for note in found if note.id in order.memory.notes] or found
    if not found:
        return order.failed("lists.no_such_note")
    notes = _quoted(order, found, 60)

    def proceed(reply: Order) -> Answer:
        for note in found:
            remove_record(reply.store, note)
        return reply.done("lists.notes_deleted", notes=notes)

    if order.sure and len(found) == 1:
        return proceed(order)
    return order.ask(
        "confirm", order.say("lists.delete_notes", count=len(found), notes=notes), proceed
    )


def _keep(order: Order, text: str) -> Answer:
    order.memory.notes = [put_record(order.store, NOTE, {"text": text}, entry=order.entry).id]
    return order.done("lists.noted", text=shortened(text, 120))


def _meant(order: Order) -> list[Record]:
    """The oldest first."""
    notes, about = list_records(order.store, NOTE), order.slot("what", "text", "title")
    if is_pronoun(about):
        notes = [note for note in notes if note.id in order.memory.notes] or notes[-1:]
    elif about:
        notes = [notes[i] for i in best_matches(about, [note.data["text"] for note in notes])]
    which = order.slot("which")
    if age := named("age", folded(which)):
        return notes[-1:] if age == "newest" else notes[:1]
    return at_place(which, notes) if which else notes


def _quoted(order: Order, notes: list[Record], length: int) -> str:
    shown = notes[-_MOST_SHOWN:]
    texts = [order.say("tools.quoted", text=shortened(note.data["text"], length)) for note in shown]
    if more := len(notes) - len(shown):
        texts.append(order.say("lists.older", count=more))
    return order.say("tools.semicolon").join(texts)
