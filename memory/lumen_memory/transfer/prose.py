"""Files that become documents: Markdown and text, and memories that a model wrote."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from lumen_common.text import shortened
from lumen_memory.store import digest_of
from lumen_memory.transfer.items import Item, LeftOut, Remark, Text
from lumen_memory.transfer.source import Source, cleaned
from lumen_memory.transfer.times import date_in_name, local_time

MAX_TEXT_MEGABYTES = 10
_TITLE_CHARACTERS = 100
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*\n", re.S)


def read_text(source: Source) -> Iterator[Item]:
    source.refuse_over(MAX_TEXT_MEGABYTES, "a document")
    with source.text() as file:
        text = cleaned(file.read())
    front = _FRONT_MATTER.match(text)
    lines = re.findall(r"(?m)^(\w+):(.*)", front[1] if front else "")
    fields = {key: value.strip().strip("\"'") for key, value in lines}
    heading = re.match(r"\s*#+ +(.+)", text[front.end() if front else 0 :])
    title = fields.get("title") or (heading and heading[1].strip("# "))
    stated = fields.get("date") or fields.get("created")
    yield from as_document(source, title or PurePosixPath(source.name).stem, text, stated)


def as_document(
    source: Source, title: str, text: str, stated: object, created: object = None
) -> Iterator[Item]:
    """Dated by the first that can be read: its own words, its name, its making, its file."""
    at = source.modified
    for date in filter(None, (stated, date_in_name(source.name), created)):
        try:
            at = local_time(date)
            break
        except ValueError:
            yield Remark(
                f"{source.name}: the date {str(date)[:40]!r} is unclear, and was not used."
            )
    yield Text(source.name, shortened(title, _TITLE_CHARACTERS), text, at, source.path)


def read_mem0(record: Mapping[str, Any]) -> Iterator[Item]:
    """A model's words about the user, so a document and never a fact."""
    text = record.get("memory")
    if not isinstance(text, str) or not (text := cleaned(text)):
        raise ValueError('it has no "memory"')
    if len(text) > MAX_TEXT_MEGABYTES * 1_000_000:
        raise ValueError(f"it is over {MAX_TEXT_MEGABYTES} MB")
    given = record.get("updated_at") or record.get("created_at")
    label = cleaned(str(record.get("id") or digest_of(text)))[:64]
    owner = record.get("user_id")
    title = f"Mem0 note about {shortened(cleaned(str(owner)), 40)}" if owner else "Mem0 note"
    yield Text(f"mem0/{label}", title, text, local_time(given) if given else None, unique_name=True)
    yield LeftOut("Mem0 metadata field", len(record.get("metadata") or ()))
