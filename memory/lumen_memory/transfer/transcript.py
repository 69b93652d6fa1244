"""Echo's own transcript: a turn a line."""

import json
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from lumen_common.dates import as_local
from lumen_memory.store import MAX_TURN_CHARACTERS, Role, Span, storable
from lumen_memory.transfer.items import Item, Remark, Turn, each_record
from lumen_memory.transfer.source import Source
from lumen_memory.transfer.times import read_time

ROLES: dict[str, Role] = {"user": "user", "human": "user", "assistant": "assistant"}
_MAX_LABEL_CHARACTERS = 200
_FIELDS = ("role", "text", "at", "speaker", "conversation", "id", "entry", "forgotten")


def read_transcript(source: Source) -> Iterator[Item]:
    return each_record(source.lines(), lambda line: read_turn(json_object(line)))


def json_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg}, column {error.colno})") from None
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    return record


def read_turn(record: Mapping[str, Any]) -> Iterator[Item]:
    role, text = ROLES.get(str(record.get("role")).strip().lower()), record.get("text")
    if role is None:
        raise ValueError(f'"role" must be user or assistant, not {record.get("role")!r:.40}')
    if not isinstance(text, str) or not text.strip():
        raise ValueError('it has no "text"')
    at = read_time(record.get("at"))
    if at.tzinfo is None:
        at = as_local(at)
        yield Remark("Times without an offset were taken as this machine's local time.")
    speaker, conversation, source_id, entry = (
        _label(record, key) for key in ("speaker", "conversation", "id", "entry")
    )
    if entry and not re.fullmatch(r"[0-9a-f]{32}", entry):
        entry = None  # another program's field of the same name
    spans = _spans(record.get("forgotten") or []) if entry else ()
    text = _at_full_length(storable(text), spans)
    yield Turn(role, text, at, speaker, conversation, source_id, entry, spans)
    yield from unread_fields(record, _FIELDS)


def unread_fields(record: Mapping[str, Any], read: Container[str]) -> Iterator[Remark]:
    for key, value in record.items():
        if key not in read and value not in (None, "", [], {}):
            yield Remark(f"The field {key[:40]!r} was left out.")


def _label(record: Mapping[str, Any], key: str) -> str | None:
    value = record.get(key)
    if value is None:
        return None
    if isinstance(value, dict | list) or len(str(value)) > _MAX_LABEL_CHARACTERS:
        raise ValueError(f'"{key}" must be text of at most {_MAX_LABEL_CHARACTERS} characters')
    return storable(str(value)).strip() or None


def _spans(given: Any) -> tuple[Span, ...]:
    pairs = json.loads(given) if isinstance(given, str) else given
    spans = tuple((int(start), int(end)) for start, end in pairs)
    edges = [0, *(edge for span in spans for edge in span), MAX_TURN_CHARACTERS]
    if edges != sorted(edges):
        raise ValueError('"forgotten" must be ranges of the text, in order')
    return spans


def _at_full_length(text: str, spans: tuple[Span, ...]) -> str:
    """Widens each ellipsis to the part that it stands for, so that offsets hold on every copy."""
    for start, end in spans:
        if text[start : start + 1] != "…":
            raise ValueError('"forgotten" does not fit the text')
        text = text[:start] + "…" * (end - start) + text[start + 1 :]
    return text
