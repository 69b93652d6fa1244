"""Times as files give them."""

import re
from datetime import UTC, datetime

from dateutil import parser

_MILLISECONDS_FROM = 1e11  # as seconds, this would be the year 5138


def read_time(value: object) -> datetime:
    """An ISO time, Unix time, or any whole date that reads only one way. It may lack an offset."""
    if isinstance(value, str) and re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", value.strip()):
        value = float(value)
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            seconds = value / 1000 if value > _MILLISECONDS_FROM else value
            at = datetime.fromtimestamp(seconds, UTC).astimezone()
        else:
            at = _parse(str(value).strip())
        if 1900 <= at.year < 9000:
            return at
    except (ValueError, ArithmeticError, OSError):
        pass
    problem = "it has no time" if value in (None, "") else f"the time {value!r:.40} is unclear"
    raise ValueError(f"{problem}. Write one with the year first, as 2026-03-10T09:00+08:00")


def local_time(value: object) -> datetime:
    """For services that write UTC: "yesterday" is counted from the user's own day."""
    return read_time(value).astimezone()


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = re.sub(r"(\d+)\s*年\s*(\d+)\s*月\s*(\d+)\s*日", r"\1-\2-\3 ", text)
    if len(text) > 60 or not re.search(r"\b\d{4}\b", text):
        raise ValueError(text)
    day_first = not re.match(r"\d{4}", text)
    # Read with opposite habits, a date that lacks a part or could be swapped comes out unlike.
    one = parser.parse(text, default=datetime(2000, 1, 1), tzinfos=_zone)
    other = parser.parse(text, default=datetime(2001, 3, 2), dayfirst=day_first, tzinfos=_zone)
    if one != other:
        raise ValueError(text)
    return one


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:  # CST is in China, Cuba and Chicago
        raise ValueError(name)
    return offset
