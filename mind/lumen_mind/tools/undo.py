"""Keeps what each change replaced, so that it can be put back, also after a restart.

Each changed record gets an `undo` record of its own. That holds a copy of the earlier record and
belongs to the same turn as it did, so whatever forgets the one reaches the other.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from lumen_common import Language, listed, say
from lumen_common.text import shortened
from lumen_memory.calendars import EVENT
from lumen_memory.store import (
    IDENTITY,
    INSTRUCTION,
    Record,
    Store,
    get_record,
    is_buried,
    list_records,
    new_id,
    put_record,
    remove_record,
)

UNDO = "undo"
KINDS = ("reminder", EVENT, "list_item", "note", "skill", IDENTITY, INSTRUCTION)
_CHANGES_KEPT = 20
_MOST_NAMED = 5
_NAMES = ("text", "title", "name", "value")


@contextmanager
def undoable(store: Store, entry: str | None, kinds: Sequence[str] = KINDS) -> Iterator[None]:
    """Makes the block's changes to records one transaction, which `/undo` can reverse.

    `entry` is the id of the user's turn. All the changes of one turn are undone together.
    """
    with store.transaction():
        before = _snapshot(store, kinds)
        yield
        after = _snapshot(store, kinds)
        changed = [key for key in before | after if before.get(key) != after.get(key)]
        common = {"change": entry or new_id(), "at": store.clock.now().timestamp()}
        for key in changed:
            old = before.get(key)
            copy = {"id": key, "kind": (old or after[key]).kind, "was": old and old.data}
            put_record(store, UNDO, common | copy, entry=(old and old.entry) or entry)
        for change in _changes(store)[:-_CHANGES_KEPT] if changed else ():
            for step in change:
                remove_record(store, step)


def last_change(store: Store) -> list[Record]:
    return next(reversed(_changes(store)), [])


def made_at(change: list[Record]) -> datetime:
    return datetime.fromtimestamp(change[-1].data["at"]).astimezone()


def names_in(store: Store, change: list[Record], language: Language) -> str:
    names = [_name(store, step, language) for step in change]
    return _listed([name for name in names if name], language)


def reverse(store: Store, change: list[Record], language: Language) -> str:
    """Puts back what the change replaced, and says so. Empty if nothing of it is left."""
    said: dict[str, list[str]] = {"restored": [], "removed": []}
    with store.transaction():
        for step in reversed(change):
            key, kind, was = step.data["id"], step.data["kind"], step.data["was"]
            current, name = get_record(store, key), _name(store, step, language)
            if was is None and current:
                remove_record(store, current)
                said["removed"].insert(0, name)
            elif was is not None and (kind == IDENTITY or not is_buried(store, key)):
                put_record(store, kind, was, identity=key, entry=step.entry)
                said["restored"].insert(0, name)
            remove_record(store, step)
    said["removed"] = [name for name in said["removed"] if name not in said["restored"]]
    sentences = (
        say(language, f"tools.undo_{verb}", things=_listed(names, language))
        for verb, names in said.items()
        if names
    )
    return say(language, "when.space").join(sentences)


def _name(store: Store, step: Record, language: Language) -> str:
    current = get_record(store, step.data["id"])
    data = step.data["was"] or (current.data if current else {})
    if words := next((data[key] for key in _NAMES if data.get(key)), ""):
        return say(language, "tools.quoted", text=shortened(str(words), 60))
    return say(language, f"schedule.the_{data['kind']}") if "kind" in data else ""


def _listed(names: list[str], language: Language) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - _MOST_NAMED
    rest = [say(language, "tools.more", count=more)] if more > 0 else []
    return listed(language, names[:_MOST_NAMED] + rest)


def _snapshot(store: Store, kinds: Sequence[str]) -> dict[str, Record]:
    return {record.id: record for kind in kinds for record in list_records(store, kind)}


def _changes(store: Store) -> list[list[Record]]:
    changes: dict[str, list[Record]] = {}
    for step in list_records(store, UNDO):
        if step.data.keys() >= {"change", "at", "id", "kind", "was"}:
            changes.setdefault(step.data["change"], []).append(step)
    return list(changes.values())
