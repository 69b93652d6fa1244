"""The words that a person sees in a record, without its markup, ids and dates."""

import json
import re
from collections.abc import Iterator

# Keys of a record's data whose values are Echo's own.
_UNSEEN = frozenset(
    "advanced at batch calendar digest entry first id keys kind last origin rule when why".split()
)
_ID_OR_DATE = re.compile(r"(?:\w+:)*[0-9a-f]{32}~*|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?")
_EVENT_TEXT = re.compile(
    r"^(?:(?:SUMMARY|LOCATION|DESCRIPTION|COMMENT|CATEGORIES|CONTACT|RESOURCES|URL)"
    r"(?:;[^:\n]*)?:(?P<text>.*)|(?:ATTENDEE|ORGANIZER)(?P<person>[;:].*))",
    re.M | re.I,
)
_PERSON = re.compile(r';CN="?([^";:]*)|mailto:([^";]*)', re.I)


def visible_text(data: object) -> str:
    """A line for each text in the data, at any depth."""
    return "\n".join(dict.fromkeys(filter(None, _texts(data))))


def _texts(data: object, key: str = "") -> Iterator[str]:
    if isinstance(data, dict):
        for name, value in data.items():
            if name not in _UNSEEN:
                yield from _texts(value, name)
    elif isinstance(data, list):
        for value in data:
            yield from _texts(value, key)
    elif isinstance(data, str) and not _ID_OR_DATE.fullmatch(data):
        if key == "ical":
            yield from _event_texts(data)
        elif key == "data":  # a copy of a record's row
            yield from _texts(_parsed(data))
        else:
            yield data


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _event_texts(ical: str) -> Iterator[str]:
    for line in _EVENT_TEXT.finditer(ical):
        yield re.sub(r"\\(.)", lambda m: " " if m[1] in "nN" else m[1], line["text"] or "")
        yield from (name or address for name, address in _PERSON.findall(line["person"] or ""))
