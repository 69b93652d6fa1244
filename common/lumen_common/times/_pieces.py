"""Cuts a respelled time into its pieces: days, clock times, lengths, repeats and zones."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction

from lumen_common.times._days import Calendar, Day
from lumen_common.times._names import ZONE_ALIASES, zone_of
from lumen_common.times._spelling import UNIT, WEEKDAY, compiled
from lumen_common.times._when import DAY_MINUTES, HALF_DAY, Clock

_SECONDS = {"sec": 1, "min": 60, "hour": 3600, "day": 86400, "week": 604800}
_FREQUENCIES = {"min": "MINUTELY", "hour": "HOURLY", "day": "DAILY", "week": "WEEKLY"}
_FREQUENCIES |= {"month": "MONTHLY", "year": "YEARLY"}
_ADVERBS = {
    "hourly": ("hour", 1), "daily": ("day", 1), "weekly": ("week", 1), "biweekly": ("week", 2),
    "fortnightly": ("week", 2), "monthly": ("month", 1), "quarterly": ("month", 3),
    "yearly": ("year", 1), "annually": ("year", 1),
}  # fmt: skip
_PARTS = {"dawn": 6, "morning": 9, "noonish": 12, "afternoon": 15, "evening": 18}
_PARTS |= {"evenight": 20, "night": 21}
_MEALS = {"breakfast": 8, "lunch": 12, "tea": 17, "dinner": 18, "supper": 19, "bed": 22}
_CLOCK = (
    r"(?:(?P<word>noon|midnight)|(?P<h>\d\d?)(?:(?P<mark>[:.h -]|)(?P<m>[0-5]\d)(?::\d\d)?)?"
    r"(?P<unit>h| oclock)?(?: (?P<half>[ap]m))?)"
)
_AMOUNT = rf"(\d{{1,5}}(?:\.\d{{1,3}})?) ({UNIT})\b"


@dataclass(frozen=True)
class Length:
    span: timedelta
    months: int = 0
    in_days: bool = False  # "a day" names a date, where "24 hours" names a moment


@dataclass(frozen=True)
class Repeat:
    frequency: str
    interval: int = 1


@dataclass(frozen=True)
class Word:
    """A part of the day, a direction, a count, a zone or a bare number."""

    kind: str
    number: int = 0
    name: str = ""


Value = Day | Clock | Length | Repeat | Word
Pattern = tuple[str, Callable[[re.Match[str]], Value], bool]


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    value: Value
    weak: bool  # ordinary talk has such words too


def find_pieces(text: str, calendar: Calendar, *, lengths: bool, ranges: bool) -> list[Piece]:
    """The pieces in order. An earlier pattern has the first claim on any words."""
    found = []
    for pattern, make, weak in _patterns(calendar, lengths, ranges):
        for match in compiled(rf"\b(?:{pattern})\b").finditer(text):
            try:
                value = make(match)
            except (ValueError, OverflowError, LookupError):
                if make != _zone:  # no such date or hour: none of it may be read as another
                    found.append(Piece(*match.span(), Word("impossible"), weak))
                    text = _blanked(text, match)
                continue
            found.append(Piece(*match.span(), value, weak))
            text = _blanked(text, match)
    return sorted(found, key=lambda piece: piece.start)


def _blanked(text: str, match: re.Match[str]) -> str:
    return text[: match.start()] + "~" * len(match[0]) + text[match.end() :]


def _patterns(calendar: Calendar, lengths: bool, ranges: bool) -> list[Pattern]:
    to_the_hour = "20|25|(?<=at )5|(?<=at )10" if ranges else "5|10|15|20|25"
    minutes = rf"(?:a )?quarter|half|\d\d? min|\d\d?(?= past| after)|(?<!from )(?:{to_the_hour})"
    counted: list[Pattern] = [
        (r"(\d\d?) ?h(?: ?(\d\d?)(?: min)?)?", lambda m: _hours(m[1], m[2]), True),
        (r"(\d\d?):(\d\d)(?! [ap]m)", lambda m: Length(_hours(m[1], m[2]).span / 60), True),
    ]
    return [
        (rf"every (?:(other|2th|\d{{1,3}}(?:\.5)?) )?({UNIT}|quarter)", _repeat, False),
        (rf"every (other|2th)(?= {WEEKDAY}| weekend)", lambda m: Repeat("WEEKLY", 2), False),
        (r"every(?= (?:[1345]th|last) )", lambda m: Repeat("MONTHLY"), False),
        (r"every", lambda m: Repeat(""), True),
        (
            rf"(?P<by>(?<![:.])(?:{minutes}))[ -](?P<way>past"
            rf"|after|to|until|before)[ -]{_CLOCK}(?! day|th)",
            _near_hour,
            False,
        ),
        *calendar.patterns(),
        ("|".join(_ADVERBS), lambda m: _every(*_ADVERBS[m[0]]), False),
        (
            r"once|twice|(\d\d?) times",
            lambda m: Word("count", int(m[1] or 1 + (m[0] == "twice"))),
            True,
        ),
        (
            rf"(?<![:.]){_AMOUNT}(?:,? (?:and )?{_AMOUNT})*(?:"
            rf"(?<=hour) (?P<more>[0-5]?\d)(?![:.]| [ap]m| oclock))?",
            _length,
            False,
        ),
        *(counted if lengths else []),
        (rf"(?P<by>half) (?P<way>){_CLOCK}", _near_hour, False),
        (
            rf"(?=noon\b|midnight|\d\d?(?:[:h]|\.\d\d|(?:[ -]?\d\d)? "
            rf"(?:[ap]m|oclock)))(?!\d-\d\d:){_CLOCK}(?<![: -])",
            _clock,
            False,
        ),
        (
            rf"(?=\d{{3}}|\d\d? [0-5]\d\b|\d-[1-5][05]\b){_CLOCK}" if not lengths else "(?!)",
            _clock,
            True,
        ),
        (r"(?<![.:])\d{1,3}(?![.:]\d)", lambda m: Word("number", int(m[0])), True),
        (rf"this ({'|'.join(_PARTS)})", lambda m: Word("part", _PARTS[m[1]], "today"), False),
        ("|".join(_PARTS), lambda m: Word("part", _PARTS[m[0]]), True),
        (r"[ap]m", lambda m: Word("part", 15 if m[0] == "pm" else 8), True),
        (
            rf"({'|'.join(_MEALS)}) ?time|(lunch|breakfast|dinner)",
            lambda m: Word("part", _MEALS[m[1] or m[2]]),
            True,
        ),
        (
            r"earlier|sooner|before|ahead|forwards?|prior|up|in advance|early(?! ~)",
            lambda m: Word("direction", -1),
            True,
        ),
        (r"later|after|back|longer", lambda m: Word("direction", 1), True),
        (r"ago", lambda m: Word("ago"), False),
        (r"zone_(\d+)", lambda m: Word("zone", name=[*ZONE_ALIASES.values()][int(m[1])]), True),
        (r"([a-z]+ [a-z]+)(?: time)?", _zone, True),
        (r"(?<=[a-z] )([a-z]+ [a-z]+)(?: time)?", _zone, True),
        (r"([a-z]{2,})(?: time)?", _zone, True),
    ]


def _zone(match: re.Match[str]) -> Word:
    if not (zone := zone_of(match[1])):
        raise ValueError(match[1])
    return Word("zone", name=zone)


def _every(unit: str, interval: int) -> Repeat:
    if interval < 1:
        raise ValueError(interval)
    return Repeat(_FREQUENCIES[unit], interval)


def _repeat(match: re.Match[str]) -> Repeat:
    count = Fraction({"other": "2", "2th": "2"}.get(match[1], match[1] or "1"))
    if match[2] == "quarter":
        return _every("month", 3)
    if count.denominator > 1 and match[2] == "hour":
        return _every("min", int(count * 60))
    return _every(match[2], int(count) * (count.denominator == 1))


def _hours(hours: str, minutes: str | None) -> Length:
    return Length(timedelta(hours=int(hours), minutes=int(minutes or 0)))


def _length(match: re.Match[str]) -> Length:
    seconds, months = 60.0 * int(match["more"] or 0), 0.0
    for amount, unit in compiled(_AMOUNT).findall(match[0]):
        seconds += float(amount) * _SECONDS.get(unit, 0)
        months += float(amount) * {"month": 1, "year": 12}.get(unit, 0)
    if months > 1200 or seconds > 3e9 or not seconds + months:
        raise ValueError(match[0])
    in_days = not seconds % 86400 and not any(unit in match[0] for unit in ("hour", "min", "sec"))
    return Length(timedelta(round(months % 1 * 30), seconds), int(months), in_days)


def _clock(match: re.Match[str]) -> Clock:
    if match["word"]:
        return Clock(HALF_DAY if match["word"] == "noon" else DAY_MINUTES)
    hour, minute = int(match["h"]), int(match["m"] or 0)
    if hour > 24:
        raise ValueError(hour)
    if match["half"] and hour <= 12:
        return Clock((hour % 12 + 12 * (match["half"] == "pm")) * 60 + minute)
    by_24_hours = match["h"].startswith("0") or "h" in (match["mark"], match["unit"])
    return Clock(hour * 60 + minute, hour > 12 or by_24_hours)


def _near_hour(match: re.Match[str]) -> Clock:
    by, hour = match["by"].removeprefix("a ").removesuffix(" min"), _clock(match)
    minutes = {"quarter": 15, "half": 30}.get(by) or int(by)
    minutes *= -1 if match["way"] in ("to", "until", "before") else 1
    total = hour.minutes + minutes
    return Clock(total % DAY_MINUTES if total < 0 else total, hour.exact)
