"""Days, times, lengths and repeats, as Echo says them."""

from datetime import date, datetime

from lumen_common._says import Language, listed, say
from lumen_common.times._moments import rule_parts
from lumen_common.times._when import CODES

_PARTS_OF_DAY = ((18, "evening"), (13, "afternoon"), (12, "noon"), (9, "morning"), (5, "early"))


def full_date(day: date, language: Language, *, year: bool = True) -> str:
    return say(
        language,
        "when.date_and_year" if year else "when.date",
        weekday=_nth_word(language, "weekdays", day.weekday()),
        month=_nth_word(language, "months", day.month - 1),
        day=day.day,
        year=day.year,
    )


def day_name(day: date, today: date, language: Language) -> str:
    if abs(ahead := (day - today).days) <= 1:
        return _nth_word(language, "near_days", ahead + 1)
    return say(language, "when.on", day=full_date(day, language, year=day.year != today.year))


def time_name(moment: datetime, language: Language) -> str:
    part = next((name for hour, name in _PARTS_OF_DAY if moment.hour >= hour), "night")
    return say(language, f"when.{part}", clock=f"{moment.hour % 12 or 12}:{moment.minute:02}")


def moment_name(moment: datetime, now: datetime, language: Language) -> str:
    day, time = day_name(moment.date(), now.date(), language), time_name(moment, language)
    return say(language, "when.moment", day=day, time=time)


def days_name(first: date, last: date, today: date, language: Language) -> str:
    if first == last:
        return day_name(first, today, language)
    start, end = (full_date(day, language, year=day.year != today.year) for day in (first, last))
    return say(language, "when.between", first=start, last=end)


def length_name(seconds: float, language: Language) -> str:
    minutes, rest = divmod(max(round(seconds), 1), 60)
    counts = zip(("hours", "minutes", "seconds"), (*divmod(minutes, 60), rest), strict=True)
    words = (say(language, f"when.{unit}", count=count) for unit, count in counts if count)
    return say(language, "when.space").join(words)


def rule_name(rule: str, language: Language) -> str:
    """Raises KeyError or ValueError for a rule that is none of ours."""
    parts = rule_parts(rule)
    frequency, step = parts["FREQ"].lower(), int(parts.get("INTERVAL", 1))
    name = say(language, f"when.{frequency}", count=step)
    if codes := parts.get("BYDAY", "").split(",") if "BYDAY" in parts else []:
        days = _weekdays_name(codes, parts.get("BYSETPOS", ""), language)
        plain = frequency == "weekly" and step == 1
        key = "when.every" if plain else "when.rule_on"
        name = say(language, key, rule=name, days=days)
    elif parts.get("BYMONTHDAY") == "-1":
        name = say(language, "when.rule_on", rule=name, days=say(language, "when.last_day"))
    if hours := parts.get("BYHOUR", "").split(",") if "BYHOUR" in parts else []:
        last = int(hours[-1]) + (frequency == "minutely")
        name = say(language, "when.rule_hours", rule=name, first=hours[0], last=last)
    if until := parts.get("UNTIL"):
        end = datetime.fromisoformat(until)
        day = full_date(end.date(), language, year=False)
        name = say(
            language, "when.until", rule=name, end=day if end.second else time_name(end, language)
        )
    return name


def _weekdays_name(codes: list[str], position: str, language: Language) -> str:
    def nth(place: str, day: str) -> str:
        if not place:
            return day
        number = _nth_word(language, "places", max(int(place), 0))
        return say(language, "when.nth", place=number, day=day)

    if tuple(codes) == CODES[:5]:
        return nth(position.partition(",")[0], say(language, "when.weekday"))
    names = [nth(c[:-2], _nth_word(language, "weekdays", CODES.index(c[-2:]))) for c in codes]
    return listed(language, names)


def _nth_word(language: Language, key: str, number: int) -> str:
    return say(language, f"when.{key}").split()[number]
