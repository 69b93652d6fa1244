"""Changes a stored event by hand. Its alarms, guests and description stay."""

from datetime import date, datetime
from typing import Any

from lumen_common.dates import as_local
from lumen_common.errors import InputError
from lumen_common.times import days_shifted
from lumen_memory.calendars.events import EVENT, Occurrence
from lumen_memory.calendars.reading import read_calendar
from lumen_memory.store import Store, put_record

_FOLLOW_THE_TEXT = ("title", "place", "details", "first", "last", "ical")


def change_event(
    store: Store, event: Occurrence, title: str, place: str, start: date, end: date
) -> None:
    """Of a series, every date moves as this one does. Naive times mean the local time.

    The record keeps its digests, so that importing its file again does not undo the change.
    """
    from icalendar import Calendar

    record = event.record
    calendar: Any = Calendar.from_ical(record.data["ical"])
    timing = as_local(start), as_local(end), not isinstance(start, datetime)
    moved = timing != (event.start, event.end, event.all_day)
    if moved:
        calendar.pop("X-WR-TIMEZONE", None)  # it would claim the naive times
    for part in calendar.walk("VEVENT"):
        for key, old, new in (("summary", event.title, title), ("location", event.place, place)):
            if new != old:
                _set(part, key, new)
        if moved:
            _move(part, event, start, end)
    reading = read_calendar(record.data["calendar"], calendar.to_ical().decode())
    if not (fresh := next(iter(reading.events.values()), None)):
        raise InputError("That time does not go with how the event repeats. Add a new event.")
    data = {**record.data, **{key: fresh[key] for key in _FOLLOW_THE_TEXT}}
    put_record(store, EVENT, data, identity=record.id, entry=record.entry)


def _move(part: Any, event: Occurrence, start: date, end: date) -> None:
    from icalendar import vRecur

    def shifted(moment: date) -> date:
        return start + (as_local(moment).date() - event.start.date())

    is_this_date = as_local(part.start) == event.start
    if "recurrence-id" in part:
        _set(part, "recurrence-id", shifted(part["recurrence-id"].dt))
        if not is_this_date:  # a date that was moved by itself stays where it was put
            return
    for key in ("exdate", "rdate"):
        lines = part.pop(key, [])
        for line in lines if isinstance(lines, list) else [lines]:
            for each in line.dts:
                part.add(key, shifted(each.dt[0] if isinstance(each.dt, tuple) else each.dt))
    rules = part.pop("rrule", [])
    for rule in rules if isinstance(rules, list) else [rules]:
        days = (as_local(start).date() - event.start.date()).days
        part.add("rrule", vRecur.from_ical(days_shifted(rule.to_ical().decode(), days)))
    first = shifted(part.start)
    part.pop("duration", None)
    _set(part, "dtstart", first)
    _set(part, "dtend", first + (end - start))


def _set(part: Any, key: str, value: object) -> None:
    part.pop(key, None)
    if value:
        part.add(key, value)
