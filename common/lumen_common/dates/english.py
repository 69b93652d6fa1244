"""English expressions of time."""

import re
from dataclasses import replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from lumen_common.dates import reckoning as reckon
from lumen_common.dates.reckoning import Moment, Rules, Stretch, Tense, fixed

MONTHS = """January February March April May June July August September October November
    December""".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SEASONS = {"spring": 0, "summer": 1, "autumn": 2, "fall": 2, "winter": 3}
_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_VALUES = {word: n for words in (_ONES, _ORDINALS) for n, word in enumerate(words, 1)}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS, 2)} | {"thirtieth": 30, "a": 1, "an": 1}
_STEPS = {"last": -1, "past": -1, "previous": -1, "this past": -1, "this": 0, "next": 1}
_STEPS |= {"coming": 1, "this coming": 1}
_THIRDS = {"early": 0, "start": 0, "beginning": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}

_NUMBER = rf"\d{{1,3}}|(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_ONES[:9])}))?|{'|'.join(_ONES)}"
_VAGUE = r"(?:a )?couple(?: of)?|(?:a )?few|several|some"
_COUNT = rf"(?:(?P<count>{_NUMBER}|an?)|(?P<vague>{_VAGUE}))"
_HEDGE = r"(?:(?:about|around|roughly|exactly|precisely|just|only|another) )"
_UNIT = r"(?P<unit>day|night|weekend|week|fortnight|month|year|decade)s?"
_ORDINAL = rf"(?:twenty[- ]|thirty[- ])?(?:{'|'.join(_ORDINALS)})|thirtieth"
_DAY = rf"(?P<day>\d{{1,2}}(?:st|nd|rd|th)?|{_ORDINAL})"
_FULL_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(name[:3] for name in MONTHS)})"
_YEAR = r"(?:(?P<year>(?:19|20)\d\d)|(?P<year_step>last|this|next) year)"
_AND_YEAR = rf"(?:(?:, ?| of | ){_YEAR})"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)}|tues|thurs|(?:mon|tue|wed|thur?|fri)(?!['’]))"
_FULL_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_NAMED_DAY = rf"(?:(?:{'|'.join(_WEEKDAYS)}),? )?"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
# "The last week of term" and "my next year" are not counted from today.
_UNOWNED = r"(?<!\bthe )(?<!\bmy )(?<!\bour )(?<!\bhis )(?<!\btheir )(?<!\byour )"
_STEP = rf"{_UNOWNED}(?P<step>this past|this coming|last|this|next)"
_AFTER_PREPOSITION = "(?:{})".format(
    "|".join(
        rf"(?<=\b{word} )"
        for word in "in during since until till by from of for before after around".split()
    )
)
_NO_MEASURE = r"(?![.,:]\d| ?%| (?:steps|words|miles|metres|meters|dollars|euros|pounds|people)\b)"

RECURS_BEFORE = re.compile(
    r"\b(?:every|each)(?: other| single| second)? (?:\w+day(?:,| and| or|, and) )*$"
    r"|\b(?:every|each) (?:year|month|week) (?:on |in )?(?:the )?$",
    re.I,
)
# These make a habit of a weekday that stands alone, unless the clause has a tense.
_HABIT = re.compile(
    r"\b(?:usually|always|often|normally|never|generally|sometimes)\b"
    r"|\b\w{3,6}day ?(?:to|through|thru|-|–) ?\w{3,6}day\b",
    re.I,
)
RECURS_AFTER = re.compile(r" (?:mornings|afternoons|evenings|nights|(?:of )?(?:every|each) )", re.I)
_AHEAD = re.compile(r"\b(?:for|until|till|by|due(?: on)?) (?:the )?$", re.I)
_FUTURE = re.compile(
    r"\b(?:will|won['’]t|shall|gonna|going to|plan(?:s|ning)?|remind|upcoming)\b|['’]ll\b", re.I
)
_PRESENT = re.compile(r"\b(?:is|are|am)\b|['’](?:m|re)\b|\bit['’]s\b", re.I)
_PAST = re.compile(
    r"""\b(?:was|were|did|had|went|got|saw|met|came|took|made|bought|ate|ran|said|told|left|gave
    |found|lost|won|began|broke|brought|drove|flew|fell|felt|heard|paid|sold|sent|spent|spoke|swam
    |slept|taught|wrote|wore|sang|drank|caught|built|forgot|been|since|(?<=\bi\s)read|(?:was|were|did)n['’]t
    |(?!(?:hundred|need|indeed|speed|feed|shed|weed|seed)\b)[a-z]{2,}ed)\b""",
    re.I | re.X,
)

rules = Rules(r"(?<![A-Za-z0-9])(?:{})(?![A-Za-z0-9])")


def tense_of(before: str, after: str) -> Tense | None:
    """Of a clause, given as the words before and after its expression of time."""
    if re.search(r"\bsince $", before, re.I):
        return "past"
    clause = f"{before} {after}"
    if _AHEAD.search(before) or _FUTURE.search(clause):
        return "future"
    past = [match for match in _PAST.finditer(clause) if not _describes(clause, match)]
    return "past" if past else None


def _describes(clause: str, verb: re.Match[str]) -> bool:
    """Whether it is a participle in the present, as in "the shop is closed"."""
    return verb[0].lower().endswith("ed") and bool(_PRESENT.search(clause[: verb.start()]))


def format_day(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def word(stretch: Stretch, today: date) -> tuple[str, str]:
    """The preposition that it takes, if any, and its absolute form."""
    first, last = stretch.first, stretch.last
    if stretch.wording:
        return "", stretch.wording
    match stretch.unit:
        case "day":
            return "on", format_day(first)
        case "week" | "weekend":
            if reckon.shifted(stretch.unit, today, -1).first == first:
                return "", f"the {stretch.unit} before {format_day(today)}"
            return "", f"the {stretch.unit} of {format_day(first)}"
        case "month":
            return "in", f"{MONTHS[first.month - 1]} {first.year}"
        case "season":
            name = ("spring", "summer", "autumn", "winter")[first.month // 3 - 1]
            return "in", f"the {name} of {first.year}"
        case "year":
            return "in", str(first.year)
    return "", f"between {format_day(first)} and {format_day(last)}"


def _number(text: str) -> int:
    if digits := re.match(r"\d+", text):
        return int(digits[0])
    return sum(_VALUES[part] for part in re.split("[- ]", text.lower()))


def _month(match: re.Match[str]) -> int:
    return [name[:3].lower() for name in MONTHS].index(match["month"][:3].lower()) + 1


def _weekday(match: re.Match[str]) -> int:
    return [name[:3] for name in _WEEKDAYS].index(match["weekday"][:3].lower())


def _year(match: re.Match[str], now: Moment) -> int | None:
    if match["year_step"]:
        return now.today.year + _STEPS[match["year_step"].lower()]
    return int(match["year"]) if match["year"] else None


def _dated(match: re.Match[str], stretch: Stretch) -> Stretch:
    return replace(stretch, relative=bool(match["year_step"]))


def _facing(match: re.Match[str], now: Moment) -> Moment:
    step = _STEPS[match["step"].lower()]
    return Moment(now.today, "past" if step < 0 else "future" if step else now.tense)


def _unit(match: re.Match[str]) -> tuple[str, int]:
    unit = match["unit"].lower()
    others = {"night": ("day", 1), "fortnight": ("week", 2), "decade": ("year", 10)}
    return others.get(unit, (unit, 1))


@rules.reads(
    r"(?:the )?day before yesterday|the night before last",
    r"(?:the )?day after tomorrow",
    rf"yesterday|{_UNOWNED}last night",
    r"tomorrow|tmrw",
    r"(?:earlier |later )?(?:today|tonight|this (?:morning|afternoon|evening))",
)
def _named_day(match: re.Match[str], now: Moment) -> Stretch | None:
    before = match.string[max(0, match.start() - 20) : match.start()]
    if match[0].istitle() and re.search(r"\w (?:[A-Z]\w+ |[Tt]he )$|[\"“]$", before):
        return None  # part of a title
    text = match[0].lower()
    offsets = {"before": -2, "after tom": 2, "yesterday": -1, "last": -1, "tom": 1, "tmrw": 1}
    stretch = reckon.day(now.today, next((n for cue, n in offsets.items() if cue in text), 0))
    if part := re.search("morning|afternoon|evening|night", text):
        return replace(stretch, wording=f"on the {part[0]} of {format_day(stretch.first)}")
    return stretch


@rules.reads(r"the other (?:day|night)")
def _the_other_day(match: re.Match[str], now: Moment) -> Stretch:
    wording = f"a few days before {format_day(now.today)}"
    return reckon.between(reckon.day(now.today, -7), reckon.day(now.today, -1), wording)


@rules.reads(
    rf"(?:exactly )?{_COUNT} {_UNIT} (?P<way>ago|back|from (?:now|today))",
    rf"(?P<way>in) {_HEDGE}?{_COUNT} {_UNIT}(?:['’]s? time| time| from now)?",
)
def _counted(match: re.Match[str], now: Moment) -> Stretch | None:
    way = match["way"].lower()
    if way == "in" and now.narrates:
        return None  # "I read it in two days" is a duration
    sign = -1 if way in ("ago", "back") else 1
    unit, size = _unit(match)
    amount = match.string[match.start("count" if match["count"] else "vague") : match.end("unit")]
    plural = "s" * (match.string[match.end("unit") :][:1].lower() == "s")
    wording = f"{amount}{plural} {'before' if sign < 0 else 'after'} {format_day(now.today)}"
    if match["vague"]:
        most = 3 if "couple" in match["vague"].lower() else 5
        near, far = (reckon.shifted(unit, now.today, sign * size * n) for n in (2, most))
        return reckon.between(near, far, wording)
    count = sign * size * _number(match["count"])
    return reckon.away(unit, now.today, count, wording)


@rules.reads(rf"(?P<count>an?|{_NUMBER}) {_UNIT} ago (?:(?P<yesterday>yesterday)|today|tonight)")
def _ago_to_the_day(match: re.Match[str], now: Moment) -> Stretch:
    unit, size = _unit(match)
    count = size * _number(match["count"])
    months = count * {"month": 1, "year": 12}.get(unit, 0)
    days = 0 if months else count * (1 if unit == "day" else 7)
    then = now.today - relativedelta(months=months, days=days)
    return reckon.day(then, -bool(match["yesterday"]))


@rules.reads(rf"{_STEP} (?P<unit>weekend|week|month|year)")
def _stepped(match: re.Match[str], now: Moment) -> Stretch | None:
    unit, step = match["unit"].lower(), _STEPS[match["step"].lower()]
    if unit == "weekend" and now.today.weekday() < 5:
        if "coming" in match["step"].lower():
            step = 0
        elif step == 0 and now.tense == "past":
            step = -1
    return reckon.shifted(unit, now.today, step)


@rules.reads(r"the (?P<unit>weekend|week|month|year) (?P<way>before last|after next)")
def _two_steps(match: re.Match[str], now: Moment) -> Stretch:
    step = -2 if "last" in match["way"].lower() else 2
    return reckon.shifted(match["unit"].lower(), now.today, step)


@rules.reads(r"(?:at|over|on|during) the weekend")
def _the_weekend(match: re.Match[str], now: Moment) -> Stretch | None:
    if now.tense is None:
        return None  # a habit, as likely as not
    return reckon.weekend(now.today, -(now.tense == "past" and now.today.weekday() < 5))


@rules.reads(
    rf"the (?P<step>last|past|next|coming) (?:{_COUNT} {_UNIT})(?! of| before)",
    r"the (?P<step>past|coming|(?<=in the )last|(?<=over the )last) "
    r"(?P<unit>week|fortnight|month|year)(?! of| before)(?P<count>)(?P<vague>)",
)
def _up_to_today(match: re.Match[str], now: Moment) -> Stretch:
    unit, size = _unit(match)
    count = _number(match["count"]) if match["count"] else 4 if match["vague"] else 1
    days = {"day": 1, "month": 30, "year": 365}.get(unit, 7) * size * count
    step = _STEPS[match["step"].lower()]
    amount = match.string[match.end("step") : match.end()].strip()
    wording = f"the {amount} {'before' if step < 0 else 'after'} {format_day(now.today)}"
    return reckon.between(reckon.day(now.today), reckon.day(now.today, step * days), wording)


@rules.reads(rf"{_STEP} {_WEEKDAY}")
def _stepped_weekday(match: re.Match[str], now: Moment) -> Stretch:
    if match["step"].lower() == "this" and _weekday(match) == now.today.weekday():
        return reckon.day(now.today)
    return reckon.weekday(now.today, _weekday(match), _facing(match, now).tense)


@rules.reads(rf"{_WEEKDAY},? (?:of )?{_STEP} week", rf"{_STEP} week,? (?:on )?{_FULL_WEEKDAY}")
def _weekday_of_week(match: re.Match[str], now: Moment) -> Stretch:
    return reckon.day(reckon.week(now.today, _STEPS[match["step"].lower()]).first, _weekday(match))


@rules.reads(rf"(?<!\bthe )(?<!\ba )(?<!last )(?<!next )(?<!first )(?<!black ){_FULL_WEEKDAY}")
def _bare_weekday(match: re.Match[str], now: Moment) -> Stretch | None:
    nearby = match.string[max(0, match.start() - 40) : match.end() + 20]
    if now.tense is None and _HABIT.search(nearby):
        return None
    return reckon.weekday(now.today, _weekday(match), now.tense)


@rules.reads(rf"(?P<count>a|{_NUMBER}) weeks? from (?:(?P<tomorrow>tomorrow)|{_FULL_WEEKDAY})")
def _weeks_from_day(match: re.Match[str], now: Moment) -> Stretch:
    if match["tomorrow"]:
        start = reckon.day(now.today, 1)
    else:
        start = reckon.weekday(now.today, _weekday(match), "future")
    return reckon.day(start.first, 7 * _number(match["count"]))


@rules.reads(
    rf"{_NAMED_DAY}(?:the )?{_DAY} (?:of )?{_MONTH}{_AND_YEAR}?",
    rf"{_NAMED_DAY}{_MONTH}\.? (?:the )?{_DAY}{_AND_YEAR}?{_NO_MEASURE}",
)
def _date(match: re.Match[str], now: Moment) -> Stretch | None:
    number = _year(match, now)
    if match["month"] in ("may", "march", "mar") and not number and not _surely_a_date(match):
        return None  # "those 2 may be broken"
    if number:
        return _dated(match, reckon.day(date(number, _month(match), _number(match["day"]))))
    return fixed(reckon.day_of_year(now, _month(match), _number(match["day"])))


def _surely_a_date(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()][-12:], match.string[match.end() :][:3]
    return bool(
        re.search(r"\d(?:st|nd|rd|th)| of ", match[0])
        or re.search(r"\b(?:on|by|until|since|from|is) $", before, re.I)
        or not re.match(r" \w", after)
    )


@rules.reads(r"(?P<year>(?:19|20)\d\d)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)")
def _iso_date(match: re.Match[str], now: Moment) -> Stretch | None:
    return fixed(reckon.day(date(int(match["year"]), int(match["month"]), int(match["day"]))))


@rules.reads(r"(?P<one>\d\d?)(?P<mark>[/.])(?P<two>\d\d?)(?P=mark)(?P<year>(?:19|20)\d\d)")
def _numeric_date(match: re.Match[str], now: Moment) -> Stretch | None:
    month, day = sorted((int(match["one"]), int(match["two"])))
    if month != day <= 12:
        return None  # 3/4/2026 is March in one country and April in another
    return fixed(reckon.day(date(int(match["year"]), month, day)))


@rules.reads(
    r"(?:(?<=\bon )|(?<=\bby )|(?<=\buntil ))the (?P<day>\d\d?(?:st|nd|rd|th))"
    r"(?= ?[^\w\s]|\s*$| (?:at|and|to|in|for|with|i|we|instead|now)\b)",
    # With no preposition, "the 2nd" is as often a rank. Few things are the 13th or later.
    r"(?<!\bin )(?<!\bof )(?<!day )(?<!day, )"
    r"the (?P<day>(?:1[3-9]|2\d|3[01])(?:st|nd|rd|th))(?= ?[,.!?;]|\s*$| (?:at|instead|now)\b)",
)
def _day_of_month(match: re.Match[str], now: Moment) -> Stretch | None:
    return reckon.day_of_month(Moment(now.today, now.tense or "future"), _number(match["day"]))


@rules.reads(rf"the {_DAY} (?:of )?{_STEP} month")
def _day_of_stepped_month(match: re.Match[str], now: Moment) -> Stretch:
    first = reckon.month(now.today, _STEPS[match["step"].lower()]).first
    return reckon.day(first.replace(day=_number(match["day"])))


@rules.reads(rf"{_MONTH}{_AND_YEAR}", rf"{_AFTER_PREPOSITION}{_FULL_MONTH}(?!['’]s){_AND_YEAR}?")
def _named_month(match: re.Match[str], now: Moment) -> Stretch | None:
    if number := _year(match, now):
        return _dated(match, reckon.month(date(number, _month(match), 1)))
    before = match.string[: match.start()][-8:].lower()
    if match["month"].lower() in ("april", "may", "june") and before.endswith(
        ("from ", "for ", "by ")
    ):
        return None  # as likely a person
    return fixed(reckon.month_of_year(now, _month(match)))


@rules.reads(rf"{_STEP} {_FULL_MONTH}")
def _stepped_month(match: re.Match[str], now: Moment) -> Stretch | None:
    if match["step"].lower() != "this":
        return reckon.month_of_year(_facing(match, now), _month(match), current=False)
    return None if match["month"] == "may" else reckon.month_of_year(now, _month(match))


@rules.reads(
    rf"(?:the )?(?P<part>early|mid|late|(?:start|beginning|middle|end)(?= of))(?: of)?[- ]"
    rf"(?:{_FULL_MONTH}{_AND_YEAR}?|(?P<step>last|this|next|(?<=of )the) (?P<unit>month|year))"
)
def _part_of_month(match: re.Match[str], now: Moment) -> Stretch | None:
    if match["unit"]:
        step = _STEPS.get(match["step"].lower(), 0)
        whole: Stretch | None = reckon.shifted(match["unit"].lower(), now.today, step)
    else:
        whole = _named_month(match, now)
    if whole is None:
        return None
    third = _THIRDS[match["part"].lower()]
    wording = f"in {('early', 'mid', 'late')[third]} {word(whole, now.today)[1]}"
    return replace(reckon.part_of(whole, third), wording=wording)


@rules.reads(
    r"(?:the )?(?P<nth>first|second|third|fourth|last) (?P<unit>weekend|week) (?:of|in) "
    rf"{_FULL_MONTH}{_AND_YEAR}?"
)
def _week_of_month(match: re.Match[str], now: Moment) -> Stretch | None:
    if (whole := _named_month(match, now)) is None:
        return None
    nth = match["nth"].lower()
    first = whole.last - timedelta(days=6)
    if nth != "last":
        first = whole.first + timedelta(weeks=_number(nth) - 1)
    if match["unit"].lower() == "weekend":
        saturday = first + timedelta(days=(5 - first.weekday()) % 7)
        return replace(reckon.weekend(saturday), relative=whole.relative)
    return Stretch("days", first, first + timedelta(days=6), whole.relative)


@rules.reads(
    rf"the (?:{_FULL_WEEKDAY}|(?P<unit>day|weekend|week)) (?P<way>before|after|of) "
    rf"(?:{_DAY} {_MONTH}|(?P<other>[a-z]+ \d\d?(?:st|nd|rd|th)?)){_AND_YEAR}?"
)
def _beside_date(match: re.Match[str], now: Moment) -> Stretch | None:
    rest = match.string[match.end("way") + 1 : match.end()]
    dates = (reader is _date and pattern.fullmatch(rest) for pattern, reader in rules)
    found = next((found for found in dates if found), None)
    if not found or not (anchor := _date(found, now)):
        return None
    step = {"before": -1, "of": 0, "after": 1}[match["way"].lower()]
    if match["weekday"]:
        stretch = reckon.weekday(anchor.first, _weekday(match), "past" if step < 0 else "future")
    elif match["unit"].lower() == "weekend" and step > 0 and anchor.first.weekday() < 5:
        stretch = reckon.weekend(anchor.first)
    else:
        stretch = reckon.shifted(match["unit"].lower(), anchor.first, step)
    return replace(stretch, relative=anchor.relative)


@rules.reads(rf"{_STEP} {_SEASON}")
def _stepped_season(match: re.Match[str], now: Moment) -> Stretch | None:
    index, current = _SEASONS[match["season"].lower()], match["step"].lower() == "this"
    return reckon.season_of_year(_facing(match, now), index, current=current)


@rules.reads(
    rf"(?:the )?{_SEASON}{_AND_YEAR}",
    rf"(?:(?<=\bin )|(?<=\bover )|(?<=\bduring ))the {_SEASON}{_AND_YEAR}?",
)
def _named_season(match: re.Match[str], now: Moment) -> Stretch | None:
    index = _SEASONS[match["season"].lower()]
    if number := _year(match, now):
        return _dated(match, reckon.season(number, index))
    return fixed(reckon.season_of_year(now, index)) if now.tense else None


@rules.reads(rf"{_AFTER_PREPOSITION}(?<!for )(?P<year>(?:19|20)\d\d){_NO_MEASURE}")
def _named_year(match: re.Match[str], now: Moment) -> Stretch | None:
    return fixed(reckon.year(date(int(match["year"]), 1, 1)))
