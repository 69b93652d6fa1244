"""The requests that the page can make. A function answers each, under its own name."""

from collections.abc import Callable

from lumen_common.errors import InputError, NotFoundError
from lumen_memory.merge import Message, field, optional_text
from lumen_memory.mirror import refresh_mirror
from lumen_memory.store import Record, Store, get_record, storable

MAX_FIELD_CHARACTERS = 1000
Route = Callable[[Store, Message], Message]


def routes(*, reading: tuple[Route, ...], changing: tuple[Route, ...]) -> dict[str, Route]:
    return {r.__name__: r for r in reading} | {r.__name__: _mirrored(r) for r in changing}


def typed(message: Message, name: str, limit: int = MAX_FIELD_CHARACTERS) -> str:
    text = field(message, name, str).strip()
    if len(text) > limit:
        raise InputError(f"Keep the {name} under {limit:,} characters.")
    return storable(text)


def chosen_record(store: Store, message: Message, kind: str) -> Record | None:
    """The one with the message's `id`. A message without an id is for a new one."""
    if not (identity := optional_text(message, "id")):
        return None
    if (record := get_record(store, identity)) and record.kind == kind:
        return record
    raise NotFoundError(f"That {kind.replace('_', ' ')} is no longer in the memory.")


def _mirrored(action: Route) -> Route:
    """Edits in the Markdown files come in first, and the files show the change afterwards."""

    def route(store: Store, message: Message) -> Message:
        notices = refresh_mirror(store)
        return action(store, message) | {"notices": notices + refresh_mirror(store)}

    return route
