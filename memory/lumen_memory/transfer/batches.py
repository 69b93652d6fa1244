"""Past imports, and undoing one.

A row names the import that added it. If it outlives that one's undoing, it belongs to the earliest
import that holds it too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from lumen_common.errors import NotFoundError
from lumen_common.text import counted
from lumen_memory.calendars import EVENT, OLDER_EVENT, take_back_event
from lumen_memory.forget import scrub
from lumen_memory.store import (
    SCRUB_DUE,
    TITLE_OF_CHAT,
    Store,
    get_record,
    list_records,
    put_record,
    remove_record,
)
from lumen_memory.transfer.generations import withdraw
from lumen_memory.transfer.holdings import IMPORT, batch_of, holders

_UNDONE = "undone"  # ends the id of a record that marks an import whose rows were partly spared
_EVENTS = (OLDER_EVENT, EVENT)
_MEMBERS = f"""
select batch, iif(kind = 'note', 'fact', 'turn') as noun, id, id as key from entries
    where batch is not null
union all select batch, 'document', id, id from documents where batch is not null
union all select json_extract(data, '$.batch'), 'event', id, json_extract(data, '$.digest')
    from records where kind in {_EVENTS} and json_extract(data, '$.batch') is not null
"""


@dataclass(frozen=True)
class PastImport:
    id: str
    name: str
    at: datetime | None
    holds: Counter[str]  # what is left of it, by noun


class Undone(NamedTuple):
    removed: Counter[str]
    spared: Counter[str]  # since another import holds it too

    def summary(self) -> str:
        kept = f" Kept {counted(self.spared)} that another import holds." if self.spared else ""
        return f"Removed {counted(self.removed)}.{kept}"


class _Member(NamedTuple):
    noun: str
    id: str
    owners: list[str]


def record_import(store: Store, batch: str, name: str) -> None:
    data = {"name": name, "at": store.clock.now().isoformat(timespec="seconds")}
    put_record(store, IMPORT, data, identity=f"{IMPORT}:{batch}")


def past_imports(store: Store) -> list[PastImport]:
    """Those of which something is left, the latest last."""
    holds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    undone = _undone(store)
    for batch, noun, count in store.query(
        f"select batch, noun, count(*) from ({_MEMBERS}) group by 1, 2"
    ):
        if batch not in undone:
            holds[batch][noun] = count
    for member in _members(store, undone) if undone else ():
        holds[member.owners[0]][member.noun] += 1
    named = {
        batch_of(each): each.data for each in list_records(store, IMPORT) if "name" in each.data
    }
    # Forgetting may have taken a file's name, and left the rest of it.
    found = [PastImport(batch, "…", None, holds[batch]) for batch in holds if batch not in named]
    return found + [
        PastImport(batch, data["name"], datetime.fromisoformat(data["at"]), holds[batch])
        for batch, data in named.items()
        if batch in holds
    ]


def undo_import(store: Store, batch: str) -> Undone:
    """Removes what only this import holds, and what was learned from it, here and on paired copies.

    A document or an event that it changed is again as it was.
    """
    with store.using_reserve(), store.transaction():
        members = [m for m in _members(store, {batch, *_undone(store)}) if m.owners[0] == batch]
        if not members:
            raise NotFoundError(f"There is no import {batch!r}. `memory imports` lists them.")
        going = [member for member in members if set(member.owners) == {batch}]
        # Older versions of events go first, lest one of them return.
        for member in sorted(going, key=lambda member: member.id.startswith(f"{EVENT}:")):
            if member.noun != "event":
                withdraw(store, member.id)
            elif event := get_record(store, member.id):
                take_back_event(store, event)
        gone = {member.id for member in going}
        for title in list_records(store, TITLE_OF_CHAT):
            if title.entry in gone:
                remove_record(store, title)
        for record in list_records(store, IMPORT):
            if batch_of(record) == batch:
                remove_record(store, record)
        if len(going) < len(members):
            put_record(store, IMPORT, {}, identity=f"{IMPORT}:{batch}:{_UNDONE}")
        store.set_local(SCRUB_DUE, True)
    scrub(store)
    removed = Counter(member.noun for member in going)
    return Undone(removed, Counter(member.noun for member in members) - removed)


def _undone(store: Store) -> set[str]:
    return {batch_of(each) for each in list_records(store, IMPORT) if each.id.endswith(_UNDONE)}


def _members(store: Store, batches: set[str]) -> Iterator[_Member]:
    """What these imports added that is still there."""
    held, undone = holders(store), _undone(store)
    for batch in sorted(batches):
        own = [] if batch in undone else [batch]
        for noun, identity, key in store.query(
            f"select noun, id, key from ({_MEMBERS}) where batch = ?", [batch]
        ):
            # Two copies may each have undone one of its two imports.
            yield _Member(noun, identity, own + held.get(key, []) or [batch])
