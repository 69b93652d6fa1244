"""Lists, notes and standing instructions: records that are a piece of text."""

from lumen_common import named
from lumen_common.errors import InputError
from lumen_common.text import folded
from lumen_host.web.routes import MAX_FIELD_CHARACTERS, chosen_record, routes, typed
from lumen_memory.merge import Message, field
from lumen_memory.store import (
    INSTRUCTION,
    LIST_ITEM,
    MAX_TURN_CHARACTERS,
    NOTE,
    Record,
    Store,
    list_records,
    put_record,
    remove_record,
)

TEXT_KINDS = (LIST_ITEM, NOTE, INSTRUCTION)


def lists(store: Store, _: Message) -> Message:
    return {
        "items": [as_text(record) for record in list_records(store, LIST_ITEM)],
        "notes": [as_text(record) for record in reversed(list_records(store, NOTE))],
    }


def save_text(store: Store, message: Message) -> Message:
    """An empty text removes it."""
    if (kind := field(message, "kind", str)) not in TEXT_KINDS:
        raise InputError(f"The kind must be one of: {', '.join(TEXT_KINDS)}.")
    limit = MAX_TURN_CHARACTERS if kind == NOTE else MAX_FIELD_CHARACTERS
    data, old = {"text": typed(message, "text", limit)}, chosen_record(store, message, kind)
    if not data["text"]:
        if old:
            remove_record(store, old)
        return {}
    if kind == LIST_ITEM:
        if not (name := folded(typed(message, "list"))):
            raise InputError("A list needs a name.")
        data["list"] = named("list", name, whole=True) or name  # as Echo files it
    # An instruction without a turn is the user's own edit, which wins a conflict.
    entry = old.entry if old and kind != INSTRUCTION else None
    put_record(store, kind, data, identity=old.id if old else None, entry=entry)
    return {}


def as_text(record: Record) -> Message:
    shown = {key: str(record.data.get(key, "")) for key in ("text", "list")}
    return {"id": record.id, "kind": record.kind} | shown


ROUTES = routes(reading=(lists,), changing=(save_text,))
