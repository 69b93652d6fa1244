"""Writes a page out as Markdown."""

from collections.abc import Iterable

from lumen_memory.mirror.intake import seal, unread_edits
from lumen_memory.mirror.markup import mark
from lumen_memory.mirror.pages import Item, Page
from lumen_memory.store import remove_record


def render(page: Page, items: list[Item]) -> str:
    """With the typing that was not understood, where it was typed."""
    marks = {item.key: mark(item.key, seal(page, item)) for item in items}
    rows = {item.key: (item.heading, item.text, marks[item.key]) for item in items}
    for record in unread_edits(page):
        keys, typed = record.data["keys"], (record.data["heading"], record.data["text"])
        remark = f"<!-- not understood: {record.data['why']} -->"
        if not all(key in marks for key in keys):  # what it garbled is gone, perhaps forgotten
            remove_record(page.store, record)
        elif len(keys) == 1:
            rows[keys[0]] = (*typed, f"{marks[keys[0]]} {remark}")
        else:
            rows[record.id] = (*typed, remark)
    parts = page.preamble()
    if page.marks_headings:
        # Text without a heading goes first, where it can't be taken for part of a card.
        ordered = sorted(rows.values(), key=lambda row: bool(row[0]))
        parts += [f"{heading} {comment}\n\n{text}".strip() for heading, text, comment in ordered]
    else:
        groups: dict[str, list[str]] = {}
        for heading, text, comment in rows.values():
            groups.setdefault(heading, []).append(f"{text} {comment}")
        parts += [part for head, lines in groups.items() for part in (head, "\n".join(lines))]
    return "".join(f"{part}\n\n" for part in parts if part)


def render_index(pages: Iterable[Page]) -> str:
    links = "".join(f"- [{page.title}]({page.name})\n" for page in pages)
    return (
        "# Echo's memory\n\nEdit these files and save: Echo takes the change in. The comments in "
        f"them tie each line to the memory, so leave them be.\n\n{links}"
    )
