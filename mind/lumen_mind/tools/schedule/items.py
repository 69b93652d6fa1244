"""Reminders and events as one agenda."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from lumen_common import Language, say
from lumen_common.text import shortened
from lumen_common.times import days_name, length_name, moment_name, rule_name, time_name
from lumen_memory.calendars import (
    Occurrence,
    Reminder,
    next_occurrences,
    occurrences,
    pending,
)
from lumen_memory.store import Store

_MOST_SHOWN = 8
_TICK = timedelta(seconds=1)
LONGEST = timedelta(days=370)


@dataclass(frozen=True)
class Item:
    start: datetime
    thing: Reminder | Occurrence
    one_date: bool = False  # of a series, which is otherwise meant whole

    @property
    def id(self) -> str:
        return self.thing.id if isinstance(self.thing, Reminder) else self.thing.record.id

    @property
    def title(self) -> str:
        return self.thing.text if isinstance(self.thing, Reminder) else self.thing.title

    @property
    def kind(self) -> str:
        return self.thing.kind if isinstance(self.thing, Reminder) else "event"

    @property
    def repeats(self) -> bool:
        thing = self.thing
        return bool(thing.rule) if isinstance(thing, Reminder) else not thing.record.data["last"]

    @property
    def is_series(self) -> bool:
        return self.repeats and not self.one_date

    def is_ahead(self, now: datetime) -> bool:
        return (self.thing.end if isinstance(self.thing, Occurrence) else self.start) > now

    def describe(self, now: datetime, language: Language, rule: str = "") -> str:
        thing = self.thing
        when = moment_name(self.start, now, language)
        if isinstance(thing, Occurrence):
            name = shortened(thing.title, 80) or say(language, "schedule.event")
            if thing.place:
                name = say(language, "schedule.placed", name=name, place=shortened(thing.place, 40))
            last = max(thing.end - _TICK, thing.start).date()
            if thing.all_day:
                when = days_name(thing.start.date(), last, now.date(), language)
            elif thing.end - thing.start not in (timedelta(), timedelta(hours=1)):
                same_day = last == thing.start.date()
                end = (
                    time_name(thing.end, language)
                    if same_day
                    else moment_name(thing.end, now, language)
                )
                when = say(language, "when.to", start=when, end=end)
        else:
            name, rule = thing.name(language), "" if self.one_date else thing.rule
            left = thing.paused or (thing.due - now).total_seconds()
            if thing.kind == "timer" and not thing.rule:
                if abs(left - thing.seconds) < 1 and not thing.paused and not thing.text:
                    return name
                key = "schedule.paused" if thing.paused else "schedule.left"
                when = say(language, key, length=length_name(left, language))
        if rule:
            when = say(language, "schedule.repeating", rule=rule_name(rule, language), next=when)
        elif self.is_series:
            when = say(language, "schedule.series", next=when)
        return say(language, "schedule.item", name=name, when=when)


def upcoming(store: Store, now: datetime, reach: timedelta = LONGEST) -> list[Item]:
    """Each reminder, and the next date of each event, the earliest first."""
    events = (Item(event.start, event) for event in next_occurrences(store, now, reach))
    items = [*events, *(Item(reminder.due, reminder) for reminder in pending(store))]
    return sorted(items, key=lambda item: item.start)


def on_days(store: Store, first: date, last: date) -> list[Item]:
    """All that falls on these days, the earliest first. A repeating reminder comes once a day."""
    last = min(last, first + LONGEST)
    items = [Item(event.start, event, one_date=True) for event in occurrences(store, first, last)]
    for reminder in pending(store):
        after = datetime.combine(first, time()) - _TICK
        while (moment := reminder.next_after(after)) and moment.date() <= last:
            items.append(Item(moment.astimezone(), reminder, one_date=True))
            after = datetime.combine(moment.date(), time.max)
    return sorted(items, key=lambda item: item.start)


def described(items: list[Item], now: datetime, language: Language, most: int = _MOST_SHOWN) -> str:
    lines = [item.describe(now, language) for item in items[:most]]
    if more := len(items) - len(lines):
        lines.append(say(language, "tools.more", count=more))
    return say(language, "tools.semicolon").join(lines)
