"""Everything in memory has an address. This finds what is there."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from lumen_common.errors import InputError, NotFoundError
from lumen_common.text import Folded
from lumen_memory.browse.nodes import (
    LINE_CHARACTERS,
    ConflictNode,
    ConversationNode,
    Days,
    DocumentNode,
    FactNode,
    Folder,
    Node,
    RecordNode,
    TurnNode,
    months,
    weeks,
)
from lumen_memory.store import (
    CONFLICT,
    CURRENT,
    DOUBT,
    MASK,
    TITLE_OF_CHAT,
    Document,
    Entry,
    Span,
    Store,
    address_of,
    current_facts,
    list_records,
    select_facts,
)

__all__ = ["address_of", "find", "grep"]

# Kinds of record that are not listed.
_BOOKKEEPING = ("import", "unread_edit", "older_event", "undo", CONFLICT, DOUBT, TITLE_OF_CHAT)
_ROOT = ("months", "facts", "documents", "records", "conflicts")
_ABOUT = {
    "months": "Conversations, by month and week",
    "facts": "What Echo was told",
    "documents": "Imported files",
    "records": "Identity, instructions, reminders and the like",
    "conflicts": "Versions that lost when two copies changed one thing",
    "weeks": "Conversations, by week",
    "conversations": "Every conversation",
    "turns": "Every turn",
}
_STARTS_WITH = "between ?1 and ?1 || char(0x10ffff)"


def find(store: Store, address: str) -> Node:
    """Any start of an id will do, if only one thing has it. A document also goes by its name."""
    folder, _, ref = address.strip().strip("/").partition("/")
    if not folder:
        return Folder("/", "Echo's memory", lambda: [find(store, name) for name in _ROOT])
    if folder not in _ABOUT:
        raise InputError(f"{address!r} is no address. One starts with: {', '.join(_ABOUT)}.")
    if not ref:
        return Folder(folder, _ABOUT[folder], lambda: _members(store, folder, ""))
    found = list(_members(store, folder, ref))
    exact = [node for node in found if node.address == f"{folder}/{ref}"]
    if len(found := exact or found) == 1:
        return found[0]
    if found and not exact:
        some = ", ".join(node.address for node in found[:3])
        raise InputError(
            f"{address!r} fits {len(found):,} things, such as {some}. Give more of it."
        )
    if exact:  # two copies each imported a version of one file
        return Folder(address, f"{len(exact)} things with this address", lambda: exact)
    raise NotFoundError(
        f"There is nothing at {address!r}. `memory ls {folder}` lists what there is."
    )


def _members(store: Store, folder: str, start: str) -> Iterable[Node]:
    match folder:
        case "months" | "weeks":
            periods = (months if folder == "months" else weeks)(store, _days(store, ""))
            return [node for node in periods if node.address.startswith(f"{folder}/{start}")]
        case "conversations":
            return [ConversationNode(store, ref) for ref in _days(store, start)]
        case "turns":
            # A fact's source has an address even if nobody said it, but is not listed as a turn.
            where = f"id {_STARTS_WITH}" if start else "kind = 'turn' and ?1 = ''"
            rows = store.stream(f"select * from entries where {where} order by seq", [start])
            return (TurnNode(store, e) for e in map(Entry.from_row, rows) if not e.erased)
        case "facts":
            chosen = f"facts.id {_STARTS_WITH}"
            facts = select_facts(store, chosen, [start]) if start else current_facts(store)
            return [FactNode(store, fact) for fact in facts]
        case "documents":
            rows = store.stream(
                f"select * from documents where (name = ?1 or id {_STARTS_WITH}) and {CURRENT} "
                "order by name",
                [start],
            )
            return (DocumentNode(Document.from_row(row)) for row in rows)
        case "conflicts":
            noted = list_records(store, CONFLICT)
            return [ConflictNode(store, record) for record in noted if record.id.startswith(start)]
    listed = (record for record in list_records(store) if record.kind not in _BOOKKEEPING)
    return [RecordNode(store, record) for record in listed if record.id.startswith(start)]


def _days(store: Store, start: str) -> Days:
    rows = store.query(
        f"select conversation, at, min(epoch) from entries where conversation {_STARTS_WITH} "
        "and kind = 'turn' and trim(text, ?2) != '' group by 1 order by 3",
        [start, MASK],
    )
    return {conversation: date.fromisoformat(at[:10]) for conversation, at, _ in rows}


def grep(node: Node, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """The address of each line that matches, as it is or folded, and the words around the match."""
    for address, text in node.texts():
        for line in text.split("\n"):
            if span := _search(pattern, line):
                start, end = max(0, span[0] - LINE_CHARACTERS // 2), span[1] + LINE_CHARACTERS
                words = " ".join(line[start:end].split())
                yield address, f"{'…' * (start > 0)}{words}{'…' * (end < len(line))}"


def _search(pattern: re.Pattern[str], line: str) -> Span | None:
    if match := pattern.search(line):
        return match.span()
    if not line.isascii() and (match := pattern.search((plain := Folded(line)).text)):
        return plain.span(*match.span())
    return None
