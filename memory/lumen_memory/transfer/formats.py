"""Finds a file's format from its content."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, chain
from typing import IO, Any

from lumen_common.errors import InputError
from lumen_common.text import UNICODE
from lumen_memory.calendars import event_listing
from lumen_memory.transfer.archive import ARCHIVE, read_archive
from lumen_memory.transfer.chats import read_chatgpt, read_claude, read_pi
from lumen_memory.transfer.items import Calendar, Item, Remark, Text, each_record
from lumen_memory.transfer.pdfs import is_pdf, read_pdf
from lumen_memory.transfer.prose import MAX_TEXT_MEGABYTES, read_mem0, read_text
from lumen_memory.transfer.source import Source, cleaned
from lumen_memory.transfer.table import find_header, read_table
from lumen_memory.transfer.transcript import json_object, read_transcript, read_turn

RecordReader = Callable[[Mapping[str, Any]], Iterator[Item]]
# The key that gives a JSON record away, the format's name, what a record is, and its reader.
_JSON_FORMATS: dict[str, tuple[str, str, RecordReader]] = {
    "mapping": ("ChatGPT", "conversation", read_chatgpt),
    "chat_messages": ("Claude", "conversation", read_claude),
    "memory": ("Mem0", "memory", read_mem0),
    "role": ("transcript", "turn", read_turn),
}
_PROSE = (".md", ".markdown")
_LINES_TO_JUDGE_BY = 20
_MAX_DEPTH = 200
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.I)


def read_source(source: Source) -> tuple[str, Iterator[Item]]:
    """The format's name, or none for an empty file, and what the file holds."""
    if is_pdf(source):
        return "PDF", read_pdf(source)
    form, items = _read_text_format(source)
    if source.encoding in UNICODE:
        return form, items
    guess = (
        f"Text was read as {source.encoding}. If it looks wrong, undo this and save it as UTF-8."
    )
    return form, chain(items, [Remark(guess)])


def _read_text_format(source: Source) -> tuple[str, Iterator[Item]]:
    head = source.head.lstrip()
    if not head or re.fullmatch(r"\[\s*\]\s*|\{\s*\"results\":\s*\[\s*\]\s*\}\s*", head):
        return "", iter([Remark(f"{source.name} is empty.")])
    if head[:15].upper() == "BEGIN:VCALENDAR":
        return "calendar", _read_calendar(source)
    if source.suffix not in _PROSE or head.startswith('{"'):
        if found := _as_json_lines(source, head) or _as_json(source, head):
            return found
        if header := find_header(source.head):
            return "CSV", read_table(source, header)
    if source.suffix == ".json" and _is_manifest(source, head):
        raise InputError(
            "It only lists the parts of an export. Download the zips that it links to, and import "
            "the one named conversations."
        )
    if expected := {
        ".csv": "a header row with subject, relation and value",
        ".tsv": "a header row with subject, relation and value",
        ".json": "a transcript, or an export of ChatGPT, Claude or Mem0",
        ".jsonl": 'a JSON object on each line, with "role", "text" and "at"',
        ".ics": "BEGIN:VCALENDAR on its first line",
        ".pdf": "a PDF",
        ".zip": "a zip",
    }.get(source.suffix):
        raise InputError(f"Echo expected {expected}. To keep it as a document, rename it to .txt.")
    return "text", read_text(source)


def _is_manifest(source: Source, head: str) -> bool:
    named = source.name.rpartition("/")[2].startswith("manifest") or ".zip" in head
    return named and bool(re.search(r'"https:[^"]', head))


def _read_calendar(source: Source) -> Iterator[Item]:
    source.refuse_over(5 * MAX_TEXT_MEGABYTES, "a calendar")
    with source.text() as file:
        text = file.read()
    yield Calendar(source.name, text)
    if listing := cleaned(event_listing(text)):  # so that search finds the events too
        yield Text(source.name, source.name, listing, None, source.path)


def _as_json_lines(source: Source, head: str) -> tuple[str, Iterator[Item]] | None:
    lines = [line for line in map(str.strip, head.split("\n")) if line][:_LINES_TO_JUDGE_BY]
    objects = []
    for line in lines:
        with suppress(ValueError, RecursionError):
            objects.append(json_object(line))
    if not objects or (head.startswith("[") and source.suffix != ".jsonl"):
        return None
    if ARCHIVE in objects[0] and ARCHIVE in lines[0]:
        return "archive", read_archive(source)
    if source.suffix != ".jsonl" and 2 * len(objects) < len(lines):
        return None
    if objects[0].get("type") == "session":
        return "pi", read_pi(source)
    if any({"role", "text", "at"} <= record.keys() for record in objects):
        return "transcript", read_transcript(source)  # whatever other fields it has
    key = next((key for key in _JSON_FORMATS if any(key in record for record in objects)), None)
    if key is None:
        return None
    name, _, read = _JSON_FORMATS[key]
    return name, each_record(source.lines(), lambda line: read(json_object(line)))


def _as_json(source: Source, head: str) -> tuple[str, Iterator[Item]] | None:
    if not re.match(r'(?:\[\s*)?\{\s*"|\[\s*null', head):
        return None
    keys = (re.search(rf'(?<!\\)"({key})"\s*:', head) for key in _JSON_FORMATS)
    if not (match := next(filter(None, keys), None)):
        return None
    name, noun, read = _JSON_FORMATS[match[1]]
    if head.startswith("["):
        where = "item"
    elif listed := re.search(r'"(results|memories|conversations)"\s*:\s*\[', head[: match.start()]):
        where = f"{listed[1]}.item"
    elif match[1] == "role" and source.suffix == ".jsonl":
        return name, read_transcript(source)
    else:
        where = ""
    return name, each_record(_json_records(source, where, noun), read)


class _Utf8:
    """Gives text of any encoding to a parser that reads only UTF-8."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._depth, self._in_string = file, 0, False

    def read(self, size: int) -> bytes:
        text = self._file.read(size)
        while "\\" in text[-12:] and (more := self._file.read(256)):  # never part an escape
            text += more
        self._refuse_deep(text)
        # An export can hold half of an emoji, which would stop the parser.
        return _ESCAPE.sub(lambda match: match[1] or "\ufffd", text).encode()

    def _refuse_deep(self, text: str) -> None:
        """The parser's time and memory grow with the square of the depth."""
        parts = text.replace("\\\\", "").replace('\\"', "").split('"')
        brackets = re.findall(r"[\[\]{}]", "".join(parts[self._in_string :: 2]))
        depths = list(accumulate((1 if b in "[{" else -1 for b in brackets), initial=self._depth))
        if max(depths) > _MAX_DEPTH:
            raise InputError(f"Its JSON is nested over {_MAX_DEPTH} deep, as no export is.")
        self._depth, self._in_string = depths[-1], self._in_string ^ (len(parts) % 2 == 0)


def _json_records(source: Source, where: str, noun: str) -> Iterator[tuple[str, Any]]:
    import ijson

    number = 0
    with source.text() as file:
        try:
            records = ijson.items(_Utf8(file), where, use_float=True, multiple_values=True)
            for number, record in enumerate(records, 1):
                yield f"{noun} {number}", record
        except ijson.JSONError as error:
            cause = str(error).split("\n")[0].rstrip(".")
            raise InputError(
                f"Its JSON breaks off in {noun} {number + 1} ({cause}). Export it again."
            ) from None
