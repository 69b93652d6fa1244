"""Turns what was said into moments, assuming what people leave unsaid."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from lumen_common.times._when import CODES, HALF_DAY, Clock, When

Purpose = Literal["reminder", "alarm", "event"]
_USUAL_HOUR = 9
_FIRST_MORNING_HOUR = {"alarm": 3, "reminder": 7, "event": 8}
_GAPS = {"MINUTELY": timedelta(minutes=1), "HOURLY": timedelta(hours=1)}
_TICK = timedelta(seconds=1)


@dataclass(frozen=True)
class Start:
    at: datetime  # local and naive, so that seven stays seven when the clocks change
    rule: str = ""  # with its end
    end: datetime | None = None


def starts(
    when: When, now: datetime, purpose: Purpose = "reminder", near: time | None = None
) -> list[Start]:
    """The first moment of each time that was named. A moved thing stays `near` its old hour."""
    found = []
    if when.delay and not when.rule:
        found.append(Start((now + when.delay).astimezone().replace(tzinfo=None)))
    else:
        for day in when.days or (None,):
            for clock in when.clocks or (None,):
                found.append(_start(when, day, clock, now, purpose, near))
    return found + (starts(when.also, now, purpose, near) if when.also else [])


def next_after(
    rule: str, start: datetime, after: datetime, skipped: Collection[date] = ()
) -> datetime | None:
    """The rule's next moment, if it has one. Both times are naive."""
    parts = rule_parts(rule)
    if (gap := _gap(parts)) and after > start:
        start += (after - start) // gap * gap  # or years of minutes would be walked through
    try:
        moments = rrulestr(rule, dtstart=start).xafter(after)
        return next((moment for moment in moments if moment.date() not in skipped), None)
    except ValueError:  # its hours never fall on its steps
        return None


def rule_parts(rule: str) -> dict[str, str]:
    return {key: value for key, _, value in (part.partition("=") for part in rule.split(";"))}


def _gap(parts: dict[str, str]) -> timedelta | None:
    gap = _GAPS.get(parts.get("FREQ", ""))
    return gap and gap * int(parts.get("INTERVAL", 1))


def _start(
    when: When,
    day: date | None,
    clock: Clock | None,
    now: datetime,
    purpose: Purpose,
    near: time | None,
) -> Start:
    zone = ZoneInfo(when.zone) if when.zone else None
    local = (now.astimezone(zone) if zone else now).replace(tzinfo=None)
    gap = _gap(rule_parts(when.rule))
    midnight = datetime.combine(day or local.date(), time())
    if clock:
        options = _options(clock, purpose, near, bool(day or when.rule), midnight, local)
    elif when.delay or (gap and not day and when.part is None):
        options = [(local + (when.delay or gap or _TICK)).replace(microsecond=0)]
    else:
        usual = time(when.part) if when.part is not None else near or time(_USUAL_HOUR)
        options = [datetime.combine(midnight.date(), usual)]
    # Every day at eight is the morning, even if today's has passed.
    at = next((option for option in options if option > local and not when.rule), options[0])
    if at <= local and not when.rule and (not day or when.by_weekday):
        at += timedelta(7 if day else 1)
    elif when.by_weekday and day == local.date() and not when.timed and not when.rule:
        at += timedelta(7)
    elif at <= local and not clock and day == local.date() and not when.rule:
        at = _later_today(at, local, when.part)
    end = _end(at, when)
    rule = when.rule
    if rule:
        at, rule = _repeating(when, at, end, local, bool(clock))
        end = None if gap else _end(at, when)
    if zone:
        here = at.replace(tzinfo=zone).astimezone().replace(tzinfo=None)
        rule = days_shifted(rule, (here.date() - at.date()).days)
        at, end = here, end and end + (here - at)
    return Start(at, rule, end)


def _options(
    clock: Clock,
    purpose: Purpose,
    near: time | None,
    dated: bool,
    midnight: datetime,
    now: datetime,
) -> list[datetime]:
    """The likeliest first."""
    if clock.exact:
        return [midnight + timedelta(minutes=clock.minutes)]
    minutes = clock.minutes % HALF_DAY
    morning, evening = (midnight + timedelta(minutes=m) for m in (minutes, minutes + HALF_DAY))
    if near:
        old = datetime.combine(midnight.date(), near)
        return [min(morning, evening, key=lambda option: abs(option - old))]
    if minutes < 60 * _FIRST_MORNING_HOUR[purpose]:
        soon = not dated and timedelta() < morning - now < timedelta(hours=2)
        return [morning if soon else evening]
    if purpose == "alarm":
        nap = not dated and timedelta() < evening - now < timedelta(hours=3) and minutes < 360
        return [evening if nap else morning]
    return [morning, evening] if not dated or midnight.date() == now.date() else [morning]


def _later_today(at: datetime, now: datetime, part: int | None) -> datetime:
    """ "This morning", said at ten, is the next full hour."""
    hour = now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    still = part is None or hour.hour <= part + 3
    return hour if still and hour.date() == now.date() else at


def _end(at: datetime, when: When) -> datetime | None:
    if not when.end:
        return None
    day = when.last_day if when.last_day and not when.rule else at.date()
    end = datetime.combine(day, time()) + timedelta(minutes=when.end.minutes)
    while end <= at:
        end += timedelta(hours=24 if when.end.exact else 12)
    return end


def _repeating(
    when: When, at: datetime, end: datetime | None, now: datetime, has_clock: bool
) -> tuple[datetime, str]:
    rule, until = when.rule, when.last_day and datetime.combine(when.last_day, time(23, 59, 59))
    parts = rule_parts(rule)
    if end and _gap(parts):
        if has_clock:
            last = end.hour + (parts["FREQ"] == "HOURLY" or end.minute > 0)
            hours_on = range(at.hour, last + 24 * (last <= at.hour))
            rule += f";BYHOUR={','.join(str(hour % 24) for hour in hours_on)}"
        else:
            until = until or end
    if parts["FREQ"] == "WEEKLY" and "INTERVAL" in parts:  # count from the first that is ahead
        at = (
            next_after(rule.replace(f";INTERVAL={parts['INTERVAL']}", ""), at, max(now, at - _TICK))
            or at
        )
    at = next_after(rule, at, max(now, at - _TICK), when.skipped) or at
    if when.count:
        until = rrulestr(f"{rule};COUNT={when.count}", dtstart=at)[-1]
    return at, rule + (f";UNTIL={until:%Y%m%dT%H%M%S}" if until else "")


def days_shifted(rule: str, days: int) -> str:
    """The rule with its weekdays that many days later."""
    codes = rule_parts(rule).get("BYDAY", "")
    if not days or not {*codes.split(",")} <= {*CODES}:
        return rule
    moved = ",".join(CODES[(CODES.index(code) + days) % 7] for code in codes.split(","))
    return rule.replace(f"BYDAY={codes}", f"BYDAY={moved}")
