"""Puts the pieces of a time together, by the little words between them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from lumen_common.times._days import Calendar, Day
from lumen_common.times._pieces import Repeat
from lumen_common.times._sorting import EXCEPT, Linked, Parts, sort_pieces, with_meaning
from lumen_common.times._when import CODES, HALF_DAY, Clock, Range, When, in_part


def assemble(
    pieces: Sequence[Linked], now: datetime, *, lengths: bool, ranges: bool
) -> tuple[When, list[Range]]:
    """The time, and the places of pieces that have no part in it. Raises ValueError for a clash."""
    pieces = [with_meaning(pieces, at, lengths) for at in range(len(pieces))]
    for cut, piece in enumerate(pieces):
        if "and" in piece.lead and _is_whole(pieces[:cut]) and _is_whole(pieces[cut:]):
            repeats = [each for each in pieces if isinstance(each.value, Repeat)]
            first, unused = assemble([*pieces[:cut], *repeats], now, lengths=lengths, ranges=ranges)
            rest, more = assemble([*pieces[cut:], *repeats], now, lengths=lengths, ranges=ranges)
            return replace(first, also=rest), unused + more
    parts = sort_pieces(pieces)
    when = _with_clocks(parts)
    when = _with_rule(when, parts, ranges)
    when = _with_days(when, parts, now.date())
    return _with_lengths(when, parts, now), parts.unused


def _is_whole(pieces: Sequence[Linked]) -> bool:
    excepting = any(EXCEPT & {*piece.lead} for piece in pieces)
    return not excepting and {Day, Clock} <= {type(piece.value) for piece in pieces}


def _with_clocks(parts: Parts) -> When:
    hours, clocks, end = parts.each("part"), parts.clocks, parts.end
    if not clocks and len({*hours}) > 1:
        clocks = [Clock(hour * 60) for hour in hours]
    elif hours:
        if end and len(hours) > 1:
            end = in_part(end, hours.pop())
        hours_each = hours + hours[-1:] * len(clocks)
        clocks = [in_part(clock, hour) for clock, hour in zip(clocks, hours_each, strict=False)]
    if (model := end or (clocks[-1] if clocks else None)) and model.exact:
        # "From 7 to 9 pm": each is the last such hour before the one that is sure.
        clocks = [
            c if c.exact else Clock(model.minutes - (model.minutes - c.minutes) % HALF_DAY)
            for c in clocks
        ]
    zone = next((word.name for word in parts.words if word.kind == "zone"), "")
    part = hours[0] if hours and not clocks else None
    return When(clocks=tuple(clocks), end=end, part=part, zone=zone)


def _with_rule(when: When, parts: Parts, ranges: bool) -> When:
    weekdays = {number for day in parts.days for number in day.weekdays}
    left_out = {number for day in parts.skipped for number in day.weekdays}
    named = [repeat for repeat in parts.repeats if repeat.frequency]
    counts = parts.each("count")
    workdays = any(len(day.weekdays) > 2 and not (ranges and day.last) for day in parts.days)
    for_days = any(length.in_days and "for" in lead for length, lead in parts.lengths)
    if not (parts.repeats or workdays or left_out or (for_days and when.timed and not ranges)):
        if parts.skipped or max(counts, default=0) > 1:
            raise ValueError("only a repeat has exceptions or a count")
        return when
    order = ["MINUTELY", "HOURLY", "YEARLY", "MONTHLY", "WEEKLY", "DAILY"]
    named.sort(key=lambda repeat: (order.index(repeat.frequency), -repeat.interval))
    dated = [day for day in parts.days if not day.weekdays]
    implied = (
        "MONTHLY"
        if dated and dated[0].only_number
        else "YEARLY"
        if dated and dated[0].monthly
        else "DAILY"
    )
    repeat = named[0] if named else Repeat(implied)
    frequency, by = repeat.frequency, ""
    if frequency == "DAILY" and repeat.interval > 1 and weekdays and not left_out:
        weekdays = set()  # "every three days from Monday"
    if weekdays or left_out:
        kept = sorted((weekdays or set(range(7))) - left_out)
        if not kept or frequency in ("MONTHLY", "YEARLY"):
            raise ValueError("no day is left")
        frequency = "WEEKLY" if frequency == "DAILY" and repeat.interval == 1 else frequency
        by, parts.days = f";BYDAY={','.join(CODES[n] for n in kept)}", dated
    elif frequency == "MONTHLY" and (hints := [day.monthly for day in dated if day.monthly]):
        numbers = ",".join(str(day.first.day) for day in dated)
        by = f";{hints[0]}" if len(dated) == 1 else f";BYMONTHDAY={numbers}"
        any_month = repeat.interval == 1 and all(day.only_number for day in dated)
        parts.days = [] if any_month else [min(dated, key=lambda day: day.first)]
    elif frequency == "YEARLY" and any(day.movable for day in dated):
        raise ValueError("no rule follows that date")
    elif frequency == "YEARLY" and dated and "BYDAY" in dated[0].monthly:
        by = f";BYMONTH={dated[0].first.month};{dated[0].monthly}"
    skipped = [
        day.first + timedelta(n)
        for day in parts.skipped
        if not day.weekdays
        for n in range(((day.last or day.first) - day.first).days + 1)
    ]
    rule = f"FREQ={frequency}{f';INTERVAL={repeat.interval}' * (repeat.interval > 1)}{by}"
    count = counts[0] if counts and counts[0] > 1 else 0
    if count and frequency == "WEEKLY" and count <= 4 and not by:
        raise ValueError("twice a week, on no named days")
    per_day = count if count <= 4 and frequency == "DAILY" else 0
    per_week = frequency == "WEEKLY" and count == len(weekdays)
    count = 0 if per_day or per_week else count
    return replace(when, rule=rule, skipped=tuple(skipped), times_a_day=per_day, count=count)


def _with_days(when: When, parts: Parts, today: date) -> When:
    days, last = parts.days, parts.last
    dated = [day for day in days if not day.weekdays]
    if len(days) > 1 and parts.each("direction") and not parts.lengths:
        raise ValueError("one day is counted from another")
    if len(days) == 2 and len(dated) == 1:
        (weekdays,) = [day.weekdays for day in days if day.weekdays]
        if dated[0].last:  # "next week, on Friday"
            days = [Day(Calendar.coming(weekdays[0], dated[0].first))]
        elif dated[0].first.weekday() in weekdays:  # "Tuesday the 19th"
            days = dated
        elif dated[0].monthly:
            raise ValueError("that date is another weekday")
    if not days and any(word.name == "today" for word in parts.words):
        days = [Day(today)]
    if not days:
        return replace(when, last_day=(last.last or last.first) if last else None)
    first, final = days[0].first, days[0].last if len(days) == 1 else None
    if last:
        final = last.last or last.first
        if days[0].only_number and not last.only_number and not when.rule:
            first = final + relativedelta(months=-(first.day > final.day), day=first.day)
        elif last.only_number:
            final = first + relativedelta(months=final.day < first.day, day=final.day)
        elif len(last.weekdays) == 1:
            final = Calendar.coming(last.weekdays[0], first)
        elif final < first and not days[0].has_year and days[0].monthly:
            first -= relativedelta(years=1)  # it has begun
        if final < first:
            raise ValueError("it ends before it starts")
    return replace(
        when,
        days=tuple(dict.fromkeys([first, *(day.first for day in days[1:])])),
        last_day=final,
        vague=bool(final and not last and not days[0].weekdays and (final - first).days > 1),
        by_weekday=all(len(day.weekdays) == 1 for day in days),
    )


def _with_lengths(when: When, parts: Parts, now: datetime) -> When:
    ago = bool(parts.each("ago"))
    direction = -1 if ago else next(iter(parts.each("direction")), 0)
    today = now.date()
    for length, lead in parts.lengths:
        step = relativedelta(months=length.months) + length.span
        ahead = (now + step) - now
        from_now = bool({"in", "within"} & {*lead}) or ago
        lasts = "for" in lead or bool(when.rule and not from_now and not direction)
        if when.rule and lasts and length.in_days:
            when = replace(when, last_day=(when.days or (today,))[0] + step - timedelta(1))
        elif (
            length.in_days
            and not lasts
            and (when.days or from_now or (when.timed and direction > 0))
        ):
            if from_now and when.by_weekday:  # "on Friday in two weeks"
                monday = today + step - timedelta((today + step).weekday())
                days = tuple(monday + timedelta(day.weekday()) for day in when.days)
            else:
                days = tuple(day + step * (direction or 1) for day in when.days or (today,))
            when, direction = replace(when, days=days, by_weekday=False), 0
        elif from_now and not when.clocks:
            when = replace(when, delay=(when.delay or timedelta()) + ahead * (-1 if ago else 1))
        elif when.delay:
            when = replace(when, delay=when.delay + ahead)
        elif direction and when.clocks and not lasts and not length.in_days:
            minutes = direction * ahead // timedelta(minutes=1)
            clocks = tuple(replace(c, minutes=c.minutes + minutes) for c in when.clocks)
            when, direction = replace(when, clocks=clocks), 0
        else:
            when = replace(when, length=(when.length or timedelta()) + ahead)
    return replace(when, direction=direction)
