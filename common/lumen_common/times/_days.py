"""The patterns that name a day or a stretch of days, and the dates that they mean."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from lumen_common.times._names import NAMES, holiday, lunar
from lumen_common.times._spelling import MONTH, MONTHS, WEEKDAY, WEEKDAYS
from lumen_common.times._when import CODES

WORKDAYS = ",".join(CODES[:5])
_STEPS = {"last": -1, "previous": -1, "this": 0, "the": 0, "next": 1, "2 week on": 2}
_STEPS |= {"2 week back": -2}
_STEP = "(?P<step>last|previous|this|next|2 week on|2 week back)"
_YEAR = r"(?:(?:19|20)\d\d\b(?! ?[ap]m)|(?:this|next|last) year)"
_YEAR_FIRST, _YEAR_LAST = rf"(?:(?P<y0>{_YEAR}) )?", rf"(?:,? (?:of |in )?(?P<y>{_YEAR}))?"
_NAMED_MONTH = r"(?:(?:this|next|last|previous|2 week on) month|" + MONTH + ")"
_NOT_A_TIME = r"\b(?![:.]\d| (?:[ap]m|oclock|min|hour|day)\b)"
_NTH = r"(?P<n>(?:\d\d?th|last)(?: and (?:\dth|last))?) (?P<of>" + WEEKDAY + "|weekday|weekend|day)"


@dataclass(frozen=True)
class Day:
    first: date
    last: date | None = None
    weekdays: tuple[int, ...] = ()  # if it was named by them alone
    monthly: str = ""  # how a rule finds it in each month
    movable: bool = False  # its date differs from year to year
    only_number: bool = False  # "the 3rd", whose month may be said later
    has_year: bool = False


class Calendar:
    """Reads days as seen from today, looking ahead unless `past`."""

    def __init__(self, today: date, past: bool) -> None:
        self.today, self._past = today, past

    def patterns(self) -> list[tuple[str, Callable[[re.Match[str]], Day], bool]]:
        """Each with whether it is a time only where the reader has marked one."""
        month_first = rf"(?P<lunar>lunar )*(?P<m>{_NAMED_MONTH}) (?:the |on the )?"
        in_month = rf"(?:of |in )?(?:the )?(?P<m>{_NAMED_MONTH})"
        return [
            (
                rf"(?:(?P<k>\d)th )?(?P<w>{WEEKDAY}) (?P<way>after"
                rf"|before) holiday_(?P<n>\d+){_YEAR_LAST}",
                self._beside,
                False,
            ),
            (rf"{_YEAR_FIRST}holiday_(?P<n>\d+){_YEAR_LAST}", self._holiday, True),
            (r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)", self._date, False),
            (r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(?P<y>\d{4}|\d\d)(?!:)", self._figures, False),
            (r"(\d\d?) ?(/) ?(\d\d?)", self._figures, True),
            (r"(?P<d>\d\d?)th day of the (?P<m>\d\d?)th (?P<lunar>lunar) month", self._date, False),
            (rf"{_NTH} {in_month}{_YEAR_LAST}", self._nth, False),
            (rf"{_YEAR_FIRST}(?P<m>{_NAMED_MONTH}) (?:的 ?)?{_NTH}", self._nth, False),
            (
                rf"(?!\dth {WEEKDAY} (?:this|next)|(?<!~ )last (?:{WEEKDAY}"
                rf"|weekend)(?! of))(?=[1-5]th|last){_NTH}(?: of (?:the )?month)?",
                self._nth,
                True,
            ),
            (
                rf"(?P<n>end|start|beginning) of (?:the )?(?:"
                rf"(?P<m>{_NAMED_MONTH})|month){_YEAR_LAST}",
                self._nth,
                False,
            ),
            (
                rf"(?<![:.])(?P<d>\d\d?)(?:th)?[ -]{in_month}(?! \d\d?th)(?<!lunar){_YEAR_LAST}",
                self._date,
                False,
            ),
            (
                rf"{_YEAR_FIRST}{month_first}(?P<d>\d\d?)(?:th)?"
                rf"{_NOT_A_TIME}(?P<lunar2> lunar)?{_YEAR_LAST}",
                self._date,
                False,
            ),
            (r"(?P<d>\d\d?)th(?! lunar)(?: of the month)?", self._date, True),
            (rf"(?P<n>\d) (?P<w>{WEEKDAY})(?: weekly)? from (?:now|today)", self._counted, False),
            (r"today|tomorrow|yesterday", self._near, False),
            (rf"(?P<w>{WEEKDAY}) (?:of )?{_STEP} week", self._in_week, False),
            (
                rf"{_STEP} week (?:'s |on )?(?P<w>{WEEKDAY})\b(?! (?:this|next) week)",
                self._in_week,
                False,
            ),
            (rf"(?P<w>{WEEKDAY}) (?:after next|week)(?! (?:on|from))", self._counted, False),
            (rf"(?:(?P<step>this|next|last) )?(?P<w>{WEEKDAY})", self._weekday, False),
            (r"weekday", lambda m: Day(self.today, weekdays=(0, 1, 2, 3, 4)), False),
            (r"end of (?:the |this )?year", lambda m: Day(date(self.today.year, 12, 31)), False),
            (r"end of (?:the |this )?week", lambda m: Day(self.coming(4, self.today)), False),
            (rf"(?:{_STEP} )?(?P<unit>weekend)", self._stretch, False),
            (rf"(?:{_STEP}|rest of the) (?P<unit>week|month|year)", self._stretch, False),
            (r"(?P<step>next|last|past) (?P<n>\d\d?) (?P<unit>day|week|month)", self._run, False),
            (rf"{_YEAR_FIRST}(?:next |this )?(?P<m>{MONTH}){_YEAR_LAST}", self._month, True),
        ]

    @staticmethod
    def coming(weekday: int, since: date) -> date:
        return since + timedelta((weekday - since.weekday()) % 7)

    def _nearest(self, make: Callable[[int], date], steps: Iterable[int]) -> date:
        found = []
        for step in steps:
            with suppress(ValueError):
                found.append(make(step))
        if len(found) == 1 and len([*steps]) == 1:
            return found[0]
        if self._past:
            return max(day for day in found if day <= self.today)
        return min(day for day in found if day >= self.today)

    def _years(self, named: dict[str, str], reach: int = 1) -> range:
        year, words = self.today.year, named.get("y") or named.get("y0")
        if not words:
            return range(year - reach, year + reach + 1)
        year = int(words) if words.isdigit() else year + _STEPS[words.split()[0]]
        year += 2000 * (year < 100)
        return range(year, year + 1)

    def _in_month(self, named: dict[str, str], make: Callable[[date], date]) -> date:
        month, first = named.get("m"), self.today.replace(day=1)
        if not month:
            return self._nearest(lambda n: make(first + relativedelta(months=n)), range(-3, 4))
        if month.endswith("month"):
            return make(first + relativedelta(months=_STEPS[month.removesuffix(" month")]))
        number = int(month) if month.isdigit() else MONTHS.index(month) + 1
        return self._nearest(lambda year: make(date(year, number, 1)), self._years(named, 4))

    def _date(self, match: re.Match[str], **given: str) -> Day:
        named = match.groupdict("") | given
        number, has_year = int(named["d"]), bool(named.get("y") or named.get("y0"))
        if named.get("lunar") or named.get("lunar2"):
            month = int(named["m"]) if named["m"].isdigit() else MONTHS.index(named["m"]) + 1
            found = self._nearest(lambda year: lunar(year, month, number), self._years(named))
            return Day(found, movable=True)
        # A short month has the 31st on its last day.
        numbers = ",".join(map(str, range(min(number, 28), number + 1)))
        return Day(
            self._in_month(named, lambda first: first.replace(day=number)),
            monthly=f"BYMONTHDAY={numbers}{';BYSETPOS=-1' * (number > 28)}",
            only_number=not named.get("m"),
            has_year=has_year,
        )

    def _figures(self, match: re.Match[str]) -> Day:
        day_first = int(match[1]) > 12 or match[2] == "."
        month, day = (match[3], match[1]) if day_first else (match[1], match[3])
        return self._date(match, m=month, d=day)

    def _holiday(self, match: re.Match[str]) -> Day:
        number, years = int(match["n"]), self._years(match.groupdict(""))
        fixed = [*NAMES["holidays"].values()][number].startswith("on")
        return Day(self._nearest(lambda year: holiday(number, year), years), movable=not fixed)

    def _beside(self, match: re.Match[str]) -> Day:
        day, weeks = self._holiday(match).first, timedelta(weeks=int(match["k"] or 1) - 1)
        since = (
            day + timedelta(1) + weeks if match["way"] == "after" else day - timedelta(7) - weeks
        )
        return Day(self.coming(WEEKDAYS.index(match["w"]), since), movable=True)

    def _nth(self, match: re.Match[str]) -> Day:
        named = match.groupdict("")
        ends = {"last": "-1", "end": "-1", "start": "1", "beginning": "1"}
        places = [ends.get(n, n.removesuffix("th")) for n in named["n"].split(" and ")]
        if (of := named.get("of", "day")) == "day":
            monthly = f"BYMONTHDAY={','.join(places)}"
        elif of == "weekday":
            monthly = f"BYDAY={WORKDAYS};BYSETPOS={','.join(places)}"
        else:
            code = "SA" if of == "weekend" else CODES[WEEKDAYS.index(of)]
            monthly = f"BYDAY={','.join(n + code for n in places)}"
        if not all(0 < abs(int(n)) <= (31 if of == "day" else 5) for n in places):
            raise ValueError(monthly)

        def within(first: date) -> date:
            found: date = rrulestr(f"FREQ=MONTHLY;{monthly}", dtstart=first)[0].date()
            if found.month != first.month:
                raise ValueError(monthly)
            return found

        return Day(self._in_month(named, within), monthly=monthly, only_number=not named.get("m"))

    def _near(self, match: re.Match[str]) -> Day:
        return Day(self.today + timedelta(["yesterday", "today", "tomorrow"].index(match[0]) - 1))

    def _counted(self, match: re.Match[str]) -> Day:
        first = self.coming(WEEKDAYS.index(match["w"]), self.today + timedelta(1))
        return Day(first + timedelta(weeks=int(match.groupdict().get("n", 2)) - 1))

    def _in_week(self, match: re.Match[str]) -> Day:
        days = WEEKDAYS.index(match["w"]) - self.today.weekday()
        return Day(self.today + timedelta(days, weeks=_STEPS[match["step"]]))

    def _weekday(self, match: re.Match[str]) -> Day:
        number = WEEKDAYS.index(match["w"])
        if match["step"] == "next":
            return self._in_week(match)
        if match["step"] == "last" or self._past:
            return Day(self.coming(number, self.today - timedelta(7)))
        return Day(self.coming(number, self.today), weekdays=() if match["step"] else (number,))

    def _stretch(self, match: re.Match[str]) -> Day:
        step, unit = _STEPS[match["step"] or "this"], match["unit"]
        monday = self.today + timedelta(-self.today.weekday(), weeks=step)
        if unit == "year":
            first, last = date(self.today.year + step, 1, 1), date(self.today.year + step, 12, 31)
        elif unit == "month":
            first = self.today + relativedelta(months=step, day=1)
            last = first + relativedelta(day=31)
        else:
            first, last = monday + timedelta(5 * (unit == "weekend")), monday + timedelta(6)
        first = first if step or self._past else max(first, self.today)
        return Day(first, last, (5, 6) if unit == "weekend" and not match["step"] else ())

    def _run(self, match: re.Match[str]) -> Day:
        count = int(match["n"]) * {"day": 1, "week": 7, "month": 30}[match["unit"]]
        if match["step"] == "next":
            return Day(self.today, self.today + timedelta(count))
        return Day(self.today - timedelta(count), self.today)

    def _month(self, match: re.Match[str]) -> Day:
        edge = relativedelta(day=1 if self._past else 31)
        inside = self._in_month(match.groupdict(""), lambda first: first + edge)
        return Day(inside.replace(day=1), inside + relativedelta(day=31))
