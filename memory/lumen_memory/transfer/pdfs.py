"""PDF files, with what was typed into their forms and comments."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from lumen_common.errors import InputError
from lumen_memory.transfer.items import Item, LeftOut, Remark, Skipped
from lumen_memory.transfer.prose import MAX_TEXT_MEGABYTES, as_document
from lumen_memory.transfer.source import Source, cleaned

MAX_PDF_MEGABYTES = 100


def is_pdf(source: Source) -> bool:
    return bool(re.match(rb"\s*%PDF-\d", source.first_bytes))


def read_pdf(source: Source) -> Iterator[Item]:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    source.refuse_over(MAX_PDF_MEGABYTES, "a PDF")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it narrates every repair
    parts: list[str] = []
    blank: list[str] = []
    room = MAX_TEXT_MEGABYTES * 1_000_000
    # A damaged PDF makes pypdf raise nearly anything.
    with source.open() as file:
        try:
            reader = PdfReader(file)
            pages, title, created = list(reader.pages), "", None
        except (FileNotDecryptedError, DependencyError):
            raise InputError("The PDF is encrypted. Save a copy without a password.") from None
        except Exception as error:
            raise InputError(f"The PDF is damaged ({error}). Save it again.") from None
        with suppress(Exception):
            if about := reader.metadata:
                title = cleaned(about.title or "")
                created = about.creation_date
        for number, page in enumerate(pages, 1):
            try:
                parts.append(cleaned(page.extract_text()))
                blank += [] if parts[-1] else [str(number)]
                parts[-1] = "\n".join(filter(None, [parts[-1], *_comments(page)]))
            except Exception as error:
                yield Skipped(f"page {number}: it is damaged ({error}).")
                continue
            if (room := room - len(parts[-1])) < 0:
                raise InputError(f"It has over {MAX_TEXT_MEGABYTES} MB of text. Split it.")
        try:
            parts.append("\n".join(_filled_fields(reader)))
            yield LeftOut("attachment", len(reader.attachments))
            if "/XFA" in (reader.root_object.get("/AcroForm") or {}) and not parts[-1]:
                yield Remark(f"The form fields of {source.name} are XFA, and were left out.")
        except Exception as error:
            yield Skipped(f"its form fields or attachments: they are damaged ({error}).")
    if not any(parts):
        raise InputError("The PDF holds no text. If it is a scan, run OCR on it first.")
    if blank:
        yield Remark(f"{source.name} has no text on page {', '.join(blank)}. A scan needs OCR.")
    text = "\n\n".join(filter(None, parts))
    yield from as_document(source, title or PurePosixPath(source.name).stem, text, None, created)


def _comments(page: Any) -> Iterator[str]:
    for reference in page.annotations or []:
        mark = reference.get_object()
        if isinstance(mark, dict) and mark.get("/Subtype") not in ("/Widget", "/Link", "/Popup"):
            yield _text(mark.get("/Contents"))


def _filled_fields(reader: Any) -> Iterator[str]:
    for name, field in (reader.get_fields() or {}).items():
        if value := _text(field.get("/V")):
            yield f"{_text(field.get('/TU')) or cleaned(name)}: {value}"


def _text(given: Any) -> str:
    """Of a string, a tick box's state, or a list of choices."""
    from pypdf.generic import NameObject

    value = given if given is None else given.get_object()
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    if isinstance(value, NameObject):
        return "" if value == "/Off" else cleaned(value[1:])
    return cleaned(value) if isinstance(value, str) else ""
