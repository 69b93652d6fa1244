"""Reads out the agenda: events, reminders and plans that were only mentioned."""

from dataclasses import replace
from datetime import date, timedelta

from lumen_common.text import is_pronoun, shortened, terms
from lumen_common.times import day_name, days_name
from lumen_memory.search import facts_about
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order
from lumen_mind.tools.schedule.finding import find, kind_of
from lumen_mind.tools.schedule.items import Item, described
from lumen_mind.tools.schedule.plans import mentioned

_NEAR = timedelta(days=31)
_MOST_PLANS = 4


def read(order: Order) -> Answer | None:
    when, kind = order.when(ranges=True, past=order.looks_back), kind_of(order.slot("kind"))
    # The whole agenda is meant, whatever was last spoken of, unless "it" points at that.
    pointing = any(map(is_pronoun, order.each("title")))
    asking = order if pointing else replace(order, memory=replace(order.memory, scheduled=[]))
    title = "" if pointing else order.title(when)
    if kind == "event" and not title and not order.slot("which"):
        slots = {name: spans for name, spans in order.part.slots.items() if name != "kind"}
        asking = replace(asking, part=replace(order.part, slots=slots))
    if when.unread:
        return order.failed("clock.unread", words=" ".join(when.unread))
    items = find(asking, when).items
    if not title and kind in ("", "event"):
        on_calendar = [item for item in items if item.kind in ("event", "reminder")]
        items = on_calendar if kind or (when and on_calendar) else items
        if not when:
            items = [item for item in items if item.start < order.now + _NEAR] or items
    # A daily reminder would fill a week's agenda, so each is named once.
    firsts = {item.id: item for item in reversed(items) if item.kind != "event"}
    many = {i.id for i in items if i.id in firsts and i is not firsts[i.id]}
    items = [
        replace(i, one_date=i.one_date and i.id not in many)
        for i in items
        if firsts.get(i.id, i) is i
    ]
    order.memory.scheduled = [item.id for item in items]
    said = (
        [order.say("schedule.have", things=described(items, order.now, order.language))]
        if items
        else []
    )
    if when.days and not title and kind in ("", "event") and not when.clocks:
        said += _plans(order, when.days[0], when.last_day or when.days[-1], items)
    if said:
        return order.answer(order.say("when.space").join(said))
    if title:
        told = not kind or facts_about(order.store, terms(title), 1)
        return None if told else order.done("schedule.not_found")
    then = ""
    if when.days:
        then = days_name(
            when.days[0], when.last_day or when.days[-1], order.now.date(), order.language
        )
    key = "schedule.none_then" if when.timed else f"schedule.no_{kind or 'event'}"
    return order.answer(order.say(key, when=then).replace(" .", "."))


def _plans(order: Order, first: date, last: date, known: list[Item]) -> list[str]:
    lines = [
        order.say(
            "schedule.plan",
            quote=shortened(fact.quote, 100),
            day=day_name(date.fromisoformat(fact.held or ""), order.now.date(), order.language),
        )
        for fact in mentioned(order.store, first, last, known)[:_MOST_PLANS]
    ]
    return (
        [order.say("schedule.mentioned", things=order.say("tools.semicolon").join(lines))]
        if lines
        else []
    )
