"""Cancels and moves reminders and events."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from lumen_common.times import Start, When, days_shifted, rule_parts, starts
from lumen_memory.calendars import (
    Occurrence,
    Reminder,
    add_event,
    cancel,
    occurrences,
    pending,
    save,
    skip_occurrence,
)
from lumen_memory.store import get_record, remove_record
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order
from lumen_mind.tools.schedule.finding import find, with_chosen
from lumen_mind.tools.schedule.items import Item, described, upcoming
from lumen_mind.tools.schedule.ringing import Ringer

_NEAR = timedelta(days=31)


def cancel_items(order: Order) -> Answer:
    return with_chosen(order, find(order, order.when()), partial(cancel_chosen, order.sure))


def cancel_chosen(sure: bool, order: Order, items: list[Item]) -> Answer:
    things = described(items, order.now, order.language)

    def proceed(reply: Order) -> Answer:
        for item in items:
            _remove(reply, item)
        reply.memory.scheduled = []
        one_date = any(item.repeats and item.one_date for item in items)
        return reply.done("schedule.skipped" if one_date else "schedule.cancelled", things=things)

    if sure and len(items) == 1 and not items[0].is_series:
        return proceed(order)
    return order.ask("confirm", order.say("schedule.cancel", things=things), proceed)


def _remove(order: Order, item: Item) -> None:
    """Works from what is stored now, since another date of the series may just have gone."""
    store, thing = order.store, item.thing
    if isinstance(thing, Occurrence):
        if record := get_record(store, item.id):
            if item.is_series:
                remove_record(store, record)
            else:
                skip_occurrence(store, replace(thing, record=record))
        return
    for reminder in (each for each in pending(store) if each.id == item.id):
        rest = replace(reminder, skipped=(*reminder.skipped, item.start.date().isoformat()))
        before = reminder.due.replace(tzinfo=None) - timedelta(seconds=1)
        if item.repeats and item.one_date and (following := rest.next_after(before)):
            save(store, replace(rest, when=following))
        else:
            cancel(store, reminder)


class Mover:
    def __init__(self, ringer: Ringer) -> None:
        self._ringer = ringer

    def move(self, order: Order) -> Answer:
        slots = dict(order.part.slots)
        times = slots.get("time", ())
        # The reader may mark the new time as one that picks the thing.
        if "to" not in slots and times and (len(times) > 1 or not find(order, order.when()).items):
            slots |= {"time": times[:-1], "to": times[-1:]}
            order = replace(
                order, part=replace(order.part, slots={k: v for k, v in slots.items() if v})
            )
        when = order.when() if slots.get("time") else When()
        to = order.when("to")
        whole = bool(order.each("all"))
        found, move = find(order, when), partial(self._move, to, whole)
        recent = [i for i in upcoming(order.store, order.now) if i.id in order.memory.scheduled]
        if found.items or len(recent) != 1:
            return with_chosen(order, found, move)
        # The words that found nothing may be the reason for moving what was just spoken of.
        asked = order.say("schedule.move_this", things=described(recent, order.now, order.language))
        return order.ask("confirm", asked, lambda reply: move(reply, recent))

    def _move(self, to: When, whole: bool, order: Order, items: list[Item]) -> Answer:
        def ask(key: str) -> Answer:
            def take(reply: Order) -> Answer | None:
                given = reply.when()
                return self._move(given, whole, reply, items) if given else None

            return order.ask("when", order.say(key, words=" ".join(to.unread)), take)

        if to.unread or not to:
            return ask("schedule.unread" if to.unread else "schedule.when_instead")
        targets = [_target(item, to, order.now) for item in items]
        if any(
            target.at.astimezone() <= order.now and _is_timed(item, to)
            for item, target in zip(items, targets, strict=True)
        ):
            return ask("schedule.passed")
        moved = [
            self._moved(order, item, target, to, whole)
            for item, target in zip(items, targets, strict=True)
        ]
        order.memory.scheduled = [item.id for item in moved]
        return order.done("schedule.moved", things=described(moved, order.now, order.language))

    def _moved(self, order: Order, item: Item, target: Start, to: When, whole: bool) -> Item:
        thing = item.thing
        if isinstance(thing, Occurrence):
            just_set = order.memory.scheduled == [item.id] and not thing.record.data["calendar"]
            series = item.is_series and (whole or just_set or bool(to.rule))
            return _moved_event(order, replace(item, one_date=not series), thing, target, to)
        if item.repeats and (item.one_date or (to.days and not to.rule)):
            _remove(order, replace(item, one_date=True))
            thing = replace(thing, id="", rule="", skipped=())
        at, seconds = target.at, thing.seconds
        if thing.kind == "timer" and not to.clocks:
            at = at.astimezone()
            seconds = (
                (at - order.now).total_seconds()
                if not to.direction
                else seconds + (at - item.start).total_seconds()
            )
        rule = target.rule or days_shifted(thing.rule, (at.date() - item.start.date()).days)
        moved = replace(thing, when=at, rule=rule, seconds=round(seconds), paused=0, first="")
        if rule and not target.rule:  # the new hour may still be ahead today
            moved = replace(moved, when=_earliest(moved, order.now))
        moved = self._ringer.keep(replace(moved, advanced=""))
        return Item(moved.due, moved)


def _is_timed(item: Item, to: When) -> bool:
    all_day = isinstance(item.thing, Occurrence) and item.thing.all_day
    return (to.timed or not all_day) and not item.is_series


def _target(item: Item, to: When, now: datetime) -> Start:
    start = item.start.replace(tzinfo=None)
    if to.length and not (to.clocks or to.days or to.rule):
        if item.kind == "timer" and not to.direction:
            return Start(now.replace(tzinfo=None) + to.length)
        return Start(start + to.length * (to.direction or 1))
    if to.vague:  # "next week" keeps the weekday
        day = to.days[0] + timedelta((start.weekday() - to.days[0].weekday()) % 7)
        to = replace(to, days=(day,), last_day=None)
    if not to.days and not to.rule:
        to = replace(to, days=(start.date(),))
    timed = not (isinstance(item.thing, Occurrence) and item.thing.all_day)
    return starts(to, now, "event", start.time() if timed else None)[0]


def _earliest(reminder: Reminder, now: datetime) -> datetime:
    local = now.replace(tzinfo=None)
    parts = rule_parts(reminder.rule)
    any_start = "INTERVAL" not in parts and ("BYDAY" in parts or parts["FREQ"] == "DAILY")
    if any_start and not reminder.advanced and reminder.when.date() == local.date() + timedelta(1):
        reminder = replace(reminder, when=reminder.when - timedelta(1))
    return reminder.next_after(local) or reminder.when


def _moved_event(order: Order, item: Item, event: Occurrence, target: Start, to: When) -> Item:
    rule = target.rule
    if item.is_series and not rule:
        lines = event.record.data["ical"].splitlines()
        event_lines = lines[lines.index("BEGIN:VEVENT") :] if "BEGIN:VEVENT" in lines else lines
        old = next((line[6:] for line in event_lines if line.startswith("RRULE:")), "")
        rule = days_shifted(old, (target.at.date() - event.start.date()).days)
    length = to.length if to.clocks and to.length else event.end - event.start
    if event.all_day and to.timed:
        length = to.length or timedelta(hours=1)
    start, end = target.at, target.end or target.at + length
    span = (start.date(), end.date()) if event.all_day and not to.timed else (start, end)
    _remove(order, item)
    record = add_event(order.store, event.title, *span, rule, event.record.entry, place=event.place)
    moved = occurrences(order.store, start.date(), start.date() + _NEAR, [record])[0]
    return Item(moved.start, moved)
