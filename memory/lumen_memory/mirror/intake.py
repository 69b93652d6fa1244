"""Takes in the edits of one saved file.

An editor may save a copy that is older than the memory. So a line counts as changed only if it
differs from its own mark, and as deleted only if the file's revision once showed it.
"""

import re
from collections.abc import Mapping

from lumen_common.errors import EchoError, InputError
from lumen_common.text import digest
from lumen_memory.mirror.markup import Block, split_end_mark
from lumen_memory.mirror.pages import Item, Page
from lumen_memory.store import Record, list_records, new_id, put_record, remove_record

# Typing that was not understood is kept as a record, where forgetting can find it.
UNREAD = "unread_edit"
_CUT_SHORT = (
    "it lacks its last comment, so it may be half written. Nothing in it was taken, and its lines "
    "are back. Make any change again, and keep that comment."
)
_TORN = (
    "part of it is damaged, as a power cut can leave a file. Nothing in it was taken, and its "
    "lines are back. Make any change again."
)
_NOISY = 8  # different control characters, which a sector of noise has and typing has not


def seal(page: Page, block: Block | Item) -> str:
    return digest(page.content(block), 6)


def unread_edits(page: Page) -> list[Record]:
    return [
        r for r in list_records(page.store, UNREAD) if r.id.startswith(f"{UNREAD}:{page.name}:")
    ]


def take_edits(page: Page, text: str, shown_since: Mapping[str, int], scrubbed: int) -> list[str]:
    """Returns what the user should be told.

    `shown_since` has each key's first revision; `scrubbed` is the last that forgetting made.
    """
    if "\0" in text or len(set(re.findall("[\x01-\x08\x0e-\x1f]", text))) >= _NOISY:
        return [_TORN]  # the lines that it lacks were not deleted
    text, revision = split_end_mark(text)
    lines = [
        (n, line)
        for n, line in enumerate(text.split("\n"), 1)
        if not page.is_preamble(line.strip())
    ]
    blocks = list(page.blocks(lines))
    items = {item.key: item for item in page.items()}
    messages: list[str] = []
    changes, absent = _compare(page, blocks, items, messages, (revision or 0) < scrubbed)
    if revision is None:  # it may break off anywhere, even inside a value
        return [_CUT_SHORT] if changes or absent else []

    unread: list[tuple[Block, str]] = []
    for block, old in changes:
        try:
            if len(block.marks) > 1:
                raise InputError("two lines have run together, so part them")
            page.take(block, old)
        except EchoError as error:
            unread.append((block, str(error).rstrip(".")))
    fresh = _keep_unread(page, unread)
    messages += [
        f"line {block.line} was not understood: {why}. It stays in the file, and changes nothing."
        for block, why in fresh
    ]

    deleted = [item for item in absent if shown_since.get(item.key, revision + 1) <= revision]
    if not deleted:
        return messages
    if len(deleted) > 1 and len(absent) == len(items) and page.guarded:
        messages.append(
            "it was emptied, so nothing was deleted and its lines are back. Delete lines a few at "
            "a time."
        )
    elif any(not block.marks for block, _ in fresh):  # it may be what is left of a missing line
        messages.append("the missing lines are back. Mend that first, then delete them.")
    else:
        for item in deleted:
            page.remove(item)
    return messages


def _compare(
    page: Page,
    blocks: list[Block],
    items: dict[str, Item],
    messages: list[str],
    predates_scrub: bool,
) -> tuple[list[tuple[Block, Item | None]], list[Item]]:
    """The new and changed blocks, each with what it changes; and the items that have no block."""
    absent = dict(items)
    edited, unmarked = [], []
    for block in blocks:
        if not block.marks:
            unmarked.append(block)
        elif [was for _, was in block.marks] == [seal(page, block)]:
            absent.pop(block.marks[0][0], None)
        else:
            edited.append(block)

    changes: list[tuple[Block, Item | None]] = []
    for block in edited:
        found = [absent.pop(key, None) for key, _ in block.marks]
        if any(
            key not in items
            or (predates_scrub and page.marks_headings and was != seal(page, items[key]))
            for key, was in block.marks
        ):
            messages.append(
                f"line {block.line} changes something that has since been removed or forgotten, "
                "so it was left out. Open the file again."
            )
        elif found[0] is None:  # copied, as a pattern for a new line
            unmarked.append(Block(block.heading, block.text, (), block.line))
        elif page.content(block) != page.content(found[0]):
            changes.append((block, found[0]))

    by_content = {(page.slot(item), page.content(item)): key for key, item in items.items()}
    new = []
    for block in unmarked:
        if (content := (page.slot(block), page.content(block))) in by_content:
            absent.pop(by_content[content], None)
        else:
            by_content[content] = ""
            new.append(block)
    for block in new:
        slot = page.slot(block)
        key = next((key for key, item in absent.items() if slot and page.slot(item) == slot), "")
        changes.append((block, absent.pop(key, None)))
    return changes, list(absent.values())


def _keep_unread(page: Page, unread: list[tuple[Block, str]]) -> list[tuple[Block, str]]:
    """Makes the records match the file. Returns the blocks that had none yet."""
    kept = {(r.data["heading"], r.data["text"]): r for r in unread_edits(page)}
    fresh = []
    for block, why in unread:
        if kept.pop((block.heading, block.text), None) is None:
            fresh.append((block, why))
            data = {"heading": block.heading, "text": block.text, "why": why}
            data_and_keys = data | {"keys": [key for key, _ in block.marks]}
            put_record(
                page.store, UNREAD, data_and_keys, identity=f"{UNREAD}:{page.name}:{new_id()}"
            )
    for record in kept.values():
        remove_record(page.store, record)
    return fresh
