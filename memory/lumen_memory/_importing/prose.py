"""Files that become documents: Markdown, text and PDF, and memories that a model wrote."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from lumen_memory._documents import digests_of, document_id
from lumen_memory._errors import StoreError
from lumen_memory._importing.items import Item, Skipped, Text
from lumen_memory._importing.source import Source, cleaned
from lumen_memory._importing.times import local_time
from lumen_memory._words import shortened

MAX_TEXT_MEGABYTES = 10
MAX_PDF_MEGABYTES = 100
_TITLE_CHARACTERS = 100
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*\n", re.S)


def read_text(source: Source) -> Iterator[Item]:
    source.refuse_over(MAX_TEXT_MEGABYTES, "a document")
    with source.text() as file:
        text = cleaned(file.read())
    front = _FRONT_MATTER.match(text)
    fields = dict(
        re.findall(r"""(?m)^(\w+):[ \t]*["']?(.*?)["']?[ \t]*$""", front[1] if front else "")
    )
    heading = re.match(r"\s*#+ +(.+)", text[front.end() if front else 0 :])
    path = PurePosixPath(source.name)
    title = fields.get("title") or (heading and heading[1].strip("# ")) or path.stem
    day = re.match(r"\d{4}-\d\d-\d\d", path.name)
    at = _time(fields.get("date") or fields.get("created")) or _time(day and day[0])
    yield Text(source.name, shortened(title, _TITLE_CHARACTERS), text, at or source.modified)


def _time(value: object) -> datetime | None:
    with suppress(ValueError):
        return local_time(value)
    return None


def read_pdf(source: Source) -> Iterator[Item]:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    source.refuse_over(MAX_PDF_MEGABYTES, "a PDF")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it narrates every repair
    pages: list[str] = []
    room = MAX_TEXT_MEGABYTES * 1_000_000
    # A damaged PDF makes pypdf raise nearly anything.
    with source.open() as file:
        try:
            reader = PdfReader(file)
            contents, title, at = list(reader.pages), "", None
        except (FileNotDecryptedError, DependencyError):
            raise StoreError("The PDF is encrypted. Save a copy without a password.") from None
        except Exception as error:
            raise StoreError(f"The PDF is damaged ({error}). Save it again.") from None
        with suppress(Exception):
            if about := reader.metadata:
                title = cleaned(about.title or "")
                at = _time(about.creation_date)
        for number, page in enumerate(contents, 1):
            try:
                pages.append(cleaned(page.extract_text()))
            except Exception as error:
                yield Skipped(f"page {number}: it is damaged ({error}).")
                continue
            if (room := room - len(pages[-1])) < 0:
                raise StoreError(f"It has over {MAX_TEXT_MEGABYTES} MB of text. Split it.")
    if not any(pages):
        raise StoreError("The PDF holds no text. If it is a scan, run OCR on it first.")
    title = shortened(title or PurePosixPath(source.name).stem, _TITLE_CHARACTERS)
    yield Text(source.name, title, "\n\n".join(filter(None, pages)), at or source.modified)


def read_mem0(record: Mapping[str, Any]) -> Iterator[Item]:
    """A model's words about the user, so a document and never a fact."""
    text = record.get("memory")
    if not isinstance(text, str) or not (text := cleaned(text)):
        raise ValueError('it has no "memory"')
    if len(text) > MAX_TEXT_MEGABYTES * 1_000_000:
        raise ValueError(f"it is over {MAX_TEXT_MEGABYTES} MB")
    given = record.get("updated_at") or record.get("created_at")
    label = cleaned(str(record.get("id") or digests_of(document_id("", text))[1]))[:64]
    owner = record.get("user_id")
    title = f"Mem0 note about {shortened(cleaned(str(owner)), 40)}" if owner else "Mem0 note"
    yield Text(f"mem0/{label}", title, text, local_time(given) if given else None)
