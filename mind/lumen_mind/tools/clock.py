"""The time, the date, counting days, and sums."""

from dataclasses import replace
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from lumen_common.sums import calculate
from lumen_common.times import When, full_date, length_name, read_time, starts, time_name, zone_of
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order, best_matches
from lumen_mind.tools.schedule.items import upcoming


def tell(order: Order) -> Answer | None:
    language, now, when = order.language, order.now, order.when(past=order.looks_back)
    places = order.each("place")
    if unknown := [place for place in places if not zone_of(place)]:
        return order.failed("clock.unknown_place", place=unknown[0])
    if order.part.act == "clock" and (when.clocks or when.delay):
        if len(places) > 1 and not when.zone:
            when, places = replace(when, zone=zone_of(places[0])), places[1:]
        then = starts(when, now)[0].at.astimezone()
        if not places and when.clocks and not when.zone:
            return _time_until(order, when)
        then = then.astimezone(ZoneInfo(zone_of(places[0]))) if places else then
        return order.done(
            "clock.then",
            time=time_name(then, language),
            day=full_date(then.date(), language, year=False),
        )
    if places:
        there = [(place, now.astimezone(ZoneInfo(zone_of(place)))) for place in places]
        lines = (
            order.say(
                "clock.there",
                place=place,
                time=time_name(at, language),
                day=full_date(at.date(), language, year=False),
            )
            for place, at in there
        )
        return order.answer(order.say("when.space").join(lines))
    if order.part.act == "clock":
        return order.done("clock.time", time=time_name(now, language))
    if when.unread:
        return _unread(order, when)
    day = when.days[0] if when.days else (now + (when.length or timedelta())).date()
    key = (
        "clock.today" if day == now.date() else "clock.was" if day < now.date() else "clock.will_be"
    )
    return order.done(key, day=full_date(day, language))


def count_days(order: Order) -> Answer | None:
    today, phrases = order.now.date(), order.each("time")
    past = order.looks_back and len(phrases) < 2
    whens = [read_time(words, order.now, past=past) for words in phrases] or [order.when(past=past)]
    if len(whens) == 1 and whens[0].timed and not whens[0].days and not whens[0].unread:
        return _time_until(order, whens[0])
    if any(when.unread or not (when.days or when.last_day) for when in whens):
        items = upcoming(order.store, order.now)
        about = order.slot("time", "what", "title")
        if not (found := best_matches(about, [item.title for item in items]) if about else []):
            return None
        whens = [When(days=(items[found[0]].start.date(),))]
    days = [day for when in whens for day in (when.days or (when.last_day,)) if day]
    if len(whens) == 1 and whens[0].days and whens[0].last_day and not whens[0].vague:
        days.append(whens[0].last_day)
    if len(days) > 1:
        # "From 1 March to 1 December", asked in June, lies within one year.
        earlier = read_time(phrases[0], order.now, past=True).days if phrases else ()
        first = earlier[0] if earlier and days[0] > days[1] else days[0]
        return order.done("clock.between", **_stretch(order, *sorted([first, days[1]])))
    if days[0] < today:
        return order.done("clock.since", **_stretch(order, days[0], today))
    return order.done("clock.until", **_stretch(order, today, days[0]))


def do_sum(order: Order) -> Answer | None:
    previous = order.memory.last_sum
    tries = [calculate(words, previous) for words in (order.slot("sum"), order.part.text) if words]
    found = next((each for each in tries if each and not each.unread), tries[0])
    if not found:
        return order.failed("sums.none") if order.slot("sum") else None
    answer = order.answer(found.sentence(order.language), failed=bool(found.problem))
    if found.result:
        answer.keywords = [found.result]
        if order.entry:
            order.memory.last_sum = found.value
    return answer


def _time_until(order: Order, when: When) -> Answer:
    then = starts(when, order.now)[0].at.astimezone()
    minutes = max(round((then - order.now).total_seconds() / 60), 1)
    length = length_name(minutes * 60, order.language)
    now = time_name(order.now, order.language)
    return order.done(
        "clock.time_until", now=now, length=length, time=time_name(then, order.language)
    )


def _unread(order: Order, when: When) -> Answer:
    return order.failed("clock.unread", words=" ".join(when.unread))


def _stretch(order: Order, first: date, last: date) -> dict[str, object]:
    start, end = (
        full_date(day, order.language, year=day.year != order.now.year) for day in (first, last)
    )
    return {"count": (last - first).days, "first": start, "last": end}
