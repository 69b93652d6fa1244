"""Calendar arithmetic that both languages share. Weeks start on Monday."""

import re
from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

Tense = Literal["past", "future"]
Unit = Literal["day", "week", "weekend", "month", "season", "year", "days"]


@dataclass(frozen=True)
class Stretch:
    unit: Unit  # `days` is any other run of days
    first: date
    last: date
    relative: bool = True
    wording: str = ""  # where the unit's usual wording would claim more than was said


@dataclass(frozen=True)
class Moment:
    today: date
    tense: Tense | None
    narrates: bool = False  # whether the clause itself is in the past tense


Reader = Callable[[re.Match[str], Moment], Stretch | None]


class Rules(list[tuple[re.Pattern[str], Reader]]):
    """Patterns, each with the function that reads its matches."""

    def __init__(self, frame: str) -> None:
        self._frame = frame

    def reads(self, *patterns: str) -> Callable[[Reader], Reader]:
        def register(reader: Reader) -> Reader:
            self.extend((re.compile(self._frame.format(p), re.I), reader) for p in patterns)
            return reader

        return register


def day(when: date, offset: int = 0) -> Stretch:
    when += timedelta(days=offset)
    return Stretch("day", when, when)


def week(within: date, offset: int = 0) -> Stretch:
    monday = within + timedelta(days=7 * offset - within.weekday())
    return Stretch("week", monday, monday + timedelta(days=6))


def weekend(within: date, offset: int = 0) -> Stretch:
    sunday = week(within, offset).last
    return Stretch("weekend", sunday - timedelta(days=1), sunday)


def month(within: date, offset: int = 0) -> Stretch:
    number, index = divmod(within.year * 12 + within.month - 1 + offset, 12)
    first = date(number, index + 1, 1)
    return Stretch("month", first, first.replace(day=monthrange(number, index + 1)[1]))


def year(within: date, offset: int = 0) -> Stretch:
    return Stretch("year", date(within.year + offset, 1, 1), date(within.year + offset, 12, 31))


def season(number: int, index: int) -> Stretch:
    """Of the northern hemisphere, from spring (0) to the winter (3) that starts in that year."""
    first = date(number, 3 + 3 * index, 1)
    return Stretch("season", first, month(first, 2).last)


def part_of(whole: Stretch, third: int) -> Stretch:
    """Its start (0), middle (1) or end (2)."""
    length = (whole.last - whole.first).days + 1
    first = whole.first + timedelta(days=length * third // 3)
    last = whole.first + timedelta(days=length * (third + 1) // 3 - 1)
    return Stretch("days", first, max(first, last), whole.relative)


def shifted(unit: str, today: date, count: int) -> Stretch:
    """The day, week, weekend, month or year that is `count` of them from today's."""
    return {"day": day, "week": week, "weekend": weekend, "month": month, "year": year}[unit](
        today, count
    )


def between(one: Stretch, other: Stretch, wording: str = "") -> Stretch:
    return Stretch("days", min(one.first, other.first), max(one.last, other.last), True, wording)


def away(unit: str, today: date, count: int, wording: str) -> Stretch:
    """`count` units from today. "In two weeks" is a day, but "two weeks ago" is only roughly."""
    if unit != "week":
        return shifted(unit, today, count)
    if count > 0:
        return day(today, 7 * count)
    return between(day(today, 7 * count - 3), day(today, 7 * count + 3), wording)


def weekday(today: date, index: int, tense: Tense | None) -> Stretch:
    """The most recent such day, or else the coming one. It is never today."""
    if tense == "past":
        return day(today, -((today.weekday() - index - 1) % 7 + 1))
    return day(today, (index - today.weekday() - 1) % 7 + 1)


def occurrence(
    nth: Callable[[int], Stretch], today: date, tense: Tense | None, *, current: bool = True
) -> Stretch | None:
    """Of something that recurs, `nth(0)` being this year's or month's: the one that is meant.

    That is the last for the past, the next for the future, and else the nearest.
    """
    options = []
    for offset in range(-4, 5):  # far enough for 29 February
        with suppress(ValueError):
            options.append(nth(offset))
    if not current:
        options = [option for option in options if not option.first <= today <= option.last]
    if tense == "past":
        options = [option for option in options if option.first <= today]
    elif tense == "future":
        options = [option for option in options if option.last >= today]
    return min(options, key=lambda o: max(o.first - today, today - o.last), default=None)


def day_of_year(now: Moment, month_number: int, day_number: int) -> Stretch | None:
    return occurrence(
        lambda n: day(date(now.today.year + n, month_number, day_number)), now.today, now.tense
    )


def day_of_month(now: Moment, number: int) -> Stretch | None:
    return occurrence(
        lambda n: day(month(now.today, n).first.replace(day=number)), now.today, now.tense
    )


def month_of_year(now: Moment, number: int, *, current: bool = True) -> Stretch | None:
    return occurrence(
        lambda n: month(date(now.today.year + n, number, 1)), now.today, now.tense, current=current
    )


def season_of_year(now: Moment, index: int, *, current: bool = True) -> Stretch | None:
    return occurrence(
        lambda n: season(now.today.year + n, index), now.today, now.tense, current=current
    )


def fixed(stretch: Stretch | None) -> Stretch | None:
    """Marks words that must stay as they are: "born on 5 May" is not about this year."""
    return stretch and Stretch(stretch.unit, stretch.first, stretch.last, False, stretch.wording)
