"""Calendar events, kept as records so that they sync and can be forgotten.

A record holds one event with its exceptions, as iCalendar text. Lines are left unfolded, or
forgetting could miss a word that was split across two. What an import changes is first copied to
an `OLDER_EVENT`, which forgetting reaches as it does any record.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any

from lumen_common.dates import as_local
from lumen_common.errors import InputError
from lumen_memory.calendars.blocks import HEAD, TAIL, blocks_in, unfolded
from lumen_memory.calendars.reading import read_calendar
from lumen_memory.calendars.series import MALFORMED, EventData, expand, one_line, updated
from lumen_memory.store import (
    Record,
    Store,
    get_record,
    is_buried,
    list_records,
    new_id,
    put_record,
    remove_record,
)

EVENT, OLDER_EVENT = "event", "older_event"


@dataclass(frozen=True)
class Occurrence:
    title: str
    place: str
    start: datetime  # local; midnight for an event that takes whole days
    end: datetime
    all_day: bool
    alarms: tuple[datetime, ...]
    record: Record


@dataclass
class Tally:
    """What became of a file's events, other than being added."""

    known: list[str] = field(default_factory=list)  # their digests
    replaced: int = 0
    forgotten: int = 0
    left_out: int = 0


def import_calendar(
    store: Store,
    name: str,
    text: str,
    batch: str | None,
    dry_run: bool = False,
    tally: Tally | None = None,
) -> tuple[int, list[str]]:
    """The number of events that are new or changed, and what was left out."""
    reading, tally, added = read_calendar(name, text), tally or Tally(), 0
    with store.transaction():
        for key, given in reading.events.items():
            identity = f"{EVENT}:{key}"
            if is_buried(store, identity):
                tally.forgotten += 1
                continue
            known = get_record(store, identity)
            try:
                data, outdated = updated(known.data, given) if known else (given, False)
            except MALFORMED:  # it does not go together with the known one, which is kept
                data, outdated = given, False
            if outdated:
                reading.warn(f"an older version of {given['title'][:60]!r} was left out")
            if data:
                added, tally.replaced = added + 1, tally.replaced + bool(known)
                if not dry_run:
                    _put_version(store, identity, data | {"batch": batch}, known)
            elif known:
                tally.known.append(known.data["digest"])
    tally.left_out += reading.left_out
    return added, reading.problems


def _put_version(store: Store, identity: str, data: EventData, known: Record | None) -> None:
    if known:
        older = put_record(store, OLDER_EVENT, known.data, entry=known.entry)
        data = data | {"earlier": [*known.data.get("earlier", []), older.id]}
    put_record(store, EVENT, data, identity=identity)


def take_back_event(store: Store, record: Record) -> None:
    """Removes this version of an event. The latest one before it, if any is left, returns."""
    earlier = record.data.get("earlier", []) if record.kind == EVENT else []
    if older := next(filter(None, (get_record(store, each) for each in reversed(earlier))), None):
        put_record(store, EVENT, older.data, identity=record.id, entry=older.entry)
    remove_record(store, older or record)


def replace_calendar(store: Store, name: str, text: str) -> tuple[int, list[str]]:
    """For a subscription: events that have left the feed are removed."""
    if not re.search(r"^END:VCALENDAR", text, re.M | re.I):
        raise InputError(f"{name} did not send a whole iCalendar file.")
    reading, added = read_calendar(name, text), 0
    events = {f"{EVENT}:{key}": data for key, data in reading.events.items()}
    with store.transaction():
        for record in list_records(store, EVENT):
            if record.data.get("calendar") == name and record.id not in events:
                remove_record(store, record)
        for identity, data in events.items():
            known = get_record(store, identity)
            if is_buried(store, identity) or (known and known.data["digest"] == data["digest"]):
                continue
            added += 1
            put_record(store, EVENT, data | {"batch": None}, identity=identity)
    return added, reading.problems


def add_event(
    store: Store,
    title: str,
    start: date,
    end: date,
    rule: str = "",
    entry: str | None = None,
    place: str = "",
) -> Record:
    """Naive times mean the local time, wherever Echo is."""
    from icalendar import Event, vRecur

    event = Event()
    for key, value in {"uid": new_id(), "summary": title, "dtstart": start, "dtend": end}.items():
        event.add(key, value)
    if place:
        event.add("location", place)
    if rule:
        event.add("rrule", vRecur.from_ical(rule))
    ((key, data),) = read_calendar("", event.to_ical().decode()).events.items()
    return put_record(store, EVENT, data, identity=f"{EVENT}:{key}", entry=entry)


def skip_occurrence(store: Store, occurrence: Occurrence) -> None:
    """Removes a single event, or just this date of a repeating one."""
    from icalendar import Calendar

    record = occurrence.record
    if record.data["last"]:
        remove_record(store, record)
        return
    calendar: Any = Calendar.from_ical(record.data["ical"])
    for found in expand(record.data["ical"], occurrence.start, occurrence.end):
        if as_local(found.start) == occurrence.start:
            original = found.get("recurrence-id", found["dtstart"]).dt
            for event in calendar.walk("VEVENT"):
                if "recurrence-id" not in event:
                    event.add("exdate", original)
                elif event["recurrence-id"].dt == original:
                    calendar.subcomponents.remove(event)
    data = {**record.data, "ical": unfolded(calendar.to_ical().decode())}
    put_record(store, EVENT, data, identity=record.id, entry=record.entry)


def occurrences(
    store: Store, first: date, last: date, among: list[Record] | None = None
) -> list[Occurrence]:
    """All that touch these local days, the earliest first."""
    start, end = as_local(first), as_local(last + timedelta(days=1))
    found: list[Occurrence] = []
    for record in list_records(store, EVENT) if among is None else among:
        try:
            data = record.data
            if data["first"] <= last.isoformat() and (data["last"] or "9") >= first.isoformat():
                found += _occurrences(record, start, end)
        except MALFORMED:
            continue  # it was readable when imported; one bad event must not hide the rest
    return sorted(found, key=lambda occurrence: (occurrence.start, occurrence.title))


def next_occurrences(store: Store, now: datetime, reach: timedelta) -> list[Occurrence]:
    """The next date of each event, the earliest first."""
    found: dict[str, Occurrence] = {}
    among = list_records(store, EVENT)
    # Expanding a year of each daily meeting is slow, so the near days are tried first.
    for days in sorted({min(timedelta(8), reach), reach}):
        for event in occurrences(store, now.date(), now.date() + days, among):
            if event.end > now:
                found.setdefault(event.record.id, event)
        among = [record for record in among if record.id not in found]
    return list(found.values())


def export_calendar(store: Store) -> str:
    from icalendar import Calendar

    texts = [record.data["ical"] for record in list_records(store, EVENT)]
    blocks = dict.fromkeys(block.text for text in texts for block in blocks_in(text))
    calendar: Any = Calendar.from_ical(HEAD + "".join(blocks) + TAIL)
    for event in calendar.walk("VEVENT"):
        event.add("dtstamp", store.clock.now())
    calendar.add_missing_timezones()
    return str(calendar.to_ical().decode())


def _occurrences(record: Record, start: datetime, end: datetime) -> Iterator[Occurrence]:
    for event in expand(record.data["ical"], start, end):
        if str(event.get("status", "")).upper() != "CANCELLED":
            title, place = one_line(event, "summary"), one_line(event, "location")
            times = as_local(event.start), as_local(event.end)
            all_day = not isinstance(event.start, datetime)
            yield Occurrence(title, place, *times, all_day, _alarms(event), record)


def _alarms(event: Any) -> tuple[datetime, ...]:
    try:
        ringing = (t for t in event.alarms.times if str(t.alarm.get("action")).upper() != "EMAIL")
        return tuple(sorted({as_local(alarm.trigger) for alarm in ringing}))
    except MALFORMED:  # an earlier release stored such alarms
        return ()
