"""Times as files give them."""

import re
from datetime import UTC, datetime

from dateutil import parser

from lumen_common.dates import as_local

_MILLISECONDS_FROM = 1e11  # as seconds, this would be the year 5138
_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE_IN_NAME = re.compile(
    rf"(?<!\d)(?:{_YEAR}(?:(?P<gap>[-_./ ])\d\d?(?P=gap)\d\d?|年\d\d?月\d\d?)"
    rf"|(?P<packed>{_YEAR}[01]\d[0-3]\d)(?:\d{{4}}|\d{{6}})?|\d\d?[-_.]\d\d?[-_.]{_YEAR}"
    rf"|(?:\d\d?[-_ ]{_MONTH}|(?<![a-z]){_MONTH}[-_ ]\d\d?(?:st|nd|rd|th)?),?[-_ ]{_YEAR})(?!\d)",
    re.I,
)


def read_time(value: object) -> datetime:
    """An ISO time, Unix time, or any whole date that reads only one way. It may lack an offset."""
    if isinstance(value, str) and re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", value.strip()):
        value = float(value)
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            seconds = value / 1000 if value > _MILLISECONDS_FROM else value
            at = as_local(datetime.fromtimestamp(seconds, UTC))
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
    return as_local(read_time(value))


def date_in_name(name: str) -> str | None:
    """As text for `read_time`. It may begin in the file's folders, as `2024/05/17.md` does."""
    found = (match for match in _DATE_IN_NAME.finditer(name) if match.end() > name.rfind("/"))
    dates = [match["packed"] or match[0] for match in found]
    return re.sub("[_./ 年月]|, ?", "-", dates[0]) if dates else None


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
