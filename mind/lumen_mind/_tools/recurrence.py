"""Repeats, such as "every other Tuesday" and 每个工作日, as iCalendar rules."""

import re
from datetime import datetime, timedelta

from lumen_mind._tools.dialogue import HAN_WEEKDAYS, WEEKDAYS, listed
from lumen_mind._tools.numerals import HAN_WHOLE, UNDER_100, plainly, value_of

_CODES = "MO TU WE TH FR SA SU".split()
_WORKDAYS, _WEEKEND = "MO,TU,WE,TH,FR", "SA,SU"
_DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b"
_DAYS = rf"{_DAY}(?:(?:,? and |, ?| to | through | ){_DAY})*"
_HAN_DAYS = (
    r"(?:周|星期|礼拜)[一二三四五六日天]"
    r"(?:[、和到至]?(?:周|星期|礼拜)?[一二三四五六日天](?![点十]))*"
)
_COUNT = rf"\d{{1,3}}|{UNDER_100}|{HAN_WHOLE}"
_UNITS = {
    "MINUTELY": ("minute", "分钟"),
    "HOURLY": ("hour", "小时"),
    "DAILY": ("day", "天"),
    "WEEKLY": ("week", "周"),
    "MONTHLY": ("month", "个月"),
    "YEARLY": ("year", "年"),
}
_SPELLINGS = {
    "MINUTELY": "min|分钟",
    "HOURLY": "hour|小时|钟头",
    "DAILY": "da[iy]|morning|afternoon|evening|night|[天日晚早]",
    "WEEKLY": "week|周|星期|礼拜",
    "MONTHLY": "month|月",
    "YEARLY": "year|annual|年",
}
_ON_DAYS = re.compile(
    rf"\b(?:every|each) (?:week on |(other|second) )?{_DAYS}|\b(?:on )?(?=\w+days\b){_DAYS}"
    rf"|每个?{_HAN_DAYS}|(?:周|星期)一[到至](?:周|星期)?五"
    r"|\b(?:(?:every|each) (?:week ?day|work(?:ing)? ?day|weekend)|(?:on |at )?week(?:day|end)s)\b"
    r"|每?个?工作日|每个?周末",
    re.I,
)
_MONTH_DAY = re.compile(
    r"\b(?:on )?the (\d\d?|first|last)(?:st|nd|rd|th)?(?: day)? of (?:every|each) month"
    r"|\b(?:every month|each month|monthly) on the (\d\d?|first|last)(?:st|nd|rd|th)?(?: day)?"
    rf"|每个?月的?(?:({_COUNT})[号日]|(最后一天|月?底))",
    re.I,
)
_EVERY = re.compile(
    rf"\b(?:every|each) ?(?:(other|half(?: an)?|{_COUNT}) )?"
    r"(min(?:ute)?|hour|day|week|month|year|(?=morning|afternoon|evening|night))s?"
    r"|\b(hourly|daily|nightly|weekly|monthly|yearly|annually)\b"
    r"(?= at| on| to| remind| alarm|\W*$)"
    rf"|每隔?(半|{_COUNT})?个?(分钟|小时|钟头|[天日周月年]|星期|礼拜|(?=[晚早]))|天天",
    re.I,
)


def find_rule(text: str) -> tuple[str, tuple[int, int]] | None:
    """The rule, and where its words are."""
    text = plainly(text)
    if match := _MONTH_DAY.search(text):
        word = next(filter(None, match.groups())).lower()
        day = 1 if word == "first" else 31 if match[4] or word == "last" else int(value_of(word))
        if not 1 <= day <= 31:
            return None
        # A short month has it on its last day.
        days = ",".join(map(str, range(min(day, 28), day + 1)))
        return f"FREQ=MONTHLY;BYMONTHDAY={days}{';BYSETPOS=-1' * (day > 28)}", match.span()
    if match := _ON_DAYS.search(text):
        interval = ";INTERVAL=2" if any(match.groups()) else ""
        return f"FREQ=WEEKLY{interval};BYDAY={_weekdays(match[0].lower())}", match.span()
    if match := _EVERY.search(text):
        count, unit = (match[1] or match[4] or "1").lower(), match[2] or match[3] or match[5]
        frequency = next(f for f, s in _SPELLINGS.items() if re.match(s, unit or "day", re.I))
        if count.startswith(("half", "半")):
            return ("FREQ=MINUTELY;INTERVAL=30", match.span()) if frequency == "HOURLY" else None
        step = 2 if count == "other" else int(value_of(count))
        if 0 < step < 1000:
            return f"FREQ={frequency}{f';INTERVAL={step}' * (step > 1)}", match.span()
    return None


def next_after(rule: str, start: datetime, after: datetime) -> datetime | None:
    """Both times are naive, so that seven o'clock stays seven when the clocks change."""
    from dateutil.rrule import rrulestr

    if (gap := short_gap(rule)) and after > start:
        start += (after - start) // gap * gap  # or years of minutes would be walked through
    found: datetime | None = rrulestr(rule, dtstart=start).after(after)
    return found


def short_gap(rule: str) -> timedelta | None:
    """The gap of a rule that repeats within the day."""
    parts = _parts(rule)
    minutes = {"MINUTELY": 1, "HOURLY": 60}.get(parts.get("FREQ", ""))
    return timedelta(minutes=minutes * int(parts.get("INTERVAL", 1))) if minutes else None


def rule_name(rule: str, chinese: bool) -> str:
    parts = _parts(rule)
    step, days = int(parts.get("INTERVAL", 1)), parts.get("BYDAY", "")
    if days == _WORKDAYS and step == 1:
        return "每个工作日" if chinese else "every weekday"
    if days:
        numbers = [_CODES.index(code) for code in days.split(",")]
        if chinese:
            return f"每{'隔一周的' * (step > 1)}周{'、'.join(HAN_WEEKDAYS[n] for n in numbers)}"
        return f"every {'other ' * (step > 1)}{listed([WEEKDAYS[n] for n in numbers], False)}"
    unit = _UNITS[parts["FREQ"]][chinese]
    if chinese:
        return f"每{step if step > 1 else ''}{unit}"
    return f"every {step} {unit}s" if step > 1 else f"every {unit}"


def _parts(rule: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=([^;]+)", rule))


def _weekdays(words: str) -> str:
    if re.search("week ?day|work|工作日", words):
        return _WORKDAYS
    if re.search("weekend|周末", words):
        return _WEEKEND
    numbers = [_CODES.index(name[:2].upper()) for name in re.findall(rf"\b{_DAY}", words)]
    numbers += [HAN_WEEKDAYS.index(h) for h in words.replace("天", "日") if h in HAN_WEEKDAYS]
    if len(numbers) == 2 and re.search(" to |through|[到至]", words):
        numbers = [(numbers[0] + n) % 7 for n in range((numbers[1] - numbers[0]) % 7 + 1)]
    return ",".join(_CODES[n] for n in sorted({*numbers}))
