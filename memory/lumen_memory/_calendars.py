"""Calendar events, kept as records so that they sync and can be forgotten.

A record holds one event with its exceptions, as iCalendar text. Lines are left unfolded, or
forgetting could miss a word that was split across two.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from lumen_memory._errors import StoreError
from lumen_memory._records import Record, get_record, put_record, records, remove_record
from lumen_memory._store import Store, new_id
from lumen_memory.forget.tombstones import is_buried

EVENT = "event"
MAX_CHARACTERS = 20_000_000
_HEAD = "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Project Lumen//Echo//EN\n"
_TAIL = "END:VCALENDAR\n"
_BLOCK = re.compile(r"^BEGIN:(VEVENT|VTIMEZONE)[ \t]*\n.*?^END:\1[ \t]*$\n?", re.M | re.S | re.I)
# A feed stamps its events anew at each fetch, and vendors' own lines can be large.
_NOISE = re.compile(r"^(?:DTSTAMP|X-|ATTACH).*\n", re.M | re.I)
# What the libraries raise on a malformed event is not of one kind.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


@dataclass(frozen=True)
class Occurrence:
    title: str
    place: str
    start: datetime  # local; midnight for an event that takes whole days
    end: datetime
    all_day: bool
    alarms: tuple[datetime, ...]
    record: Record


def import_calendar(
    store: Store, name: str, text: str, batch: str | None, dry_run: bool = False
) -> tuple[int, list[str]]:
    """The number of events that are new or changed, and what was wrong with any left out."""
    events, problems = _read(name, text)
    return _keep(store, events, batch, dry_run), problems


def replace_calendar(store: Store, name: str, text: str) -> tuple[int, list[str]]:
    """For a subscription: events that have left the feed are removed."""
    if not re.search(r"^END:VCALENDAR", text, re.M | re.I):
        raise StoreError(f"{name} did not send a whole iCalendar file.")
    events, problems = _read(name, text)
    with store.transaction():
        for record in records(store, EVENT):
            if record.data.get("calendar") == name and record.id not in events:
                remove_record(store, record)
        return _keep(store, events, None, False), problems


def event_listing(text: str) -> str:
    """A line for each event, as it is written in the file, so that search can find it."""
    lines = []
    for match in _BLOCK.finditer(_unfolded(text)):
        event = re.split("BEGIN:VALARM", match[0])[0]
        day = re.match(r"(\d{4})(\d\d)(\d\d)", _property(event, "DTSTART"))
        if day and (title := _property(event, "SUMMARY")):
            when = f"{'repeats from ' * bool(_property(event, 'RRULE'))}{'-'.join(day.groups())}"
            parts = (
                title,
                when,
                _property(event, "LOCATION"),
                _property(event, "DESCRIPTION")[:500],
            )
            line = "; ".join(filter(None, parts))
            lines.append(re.sub(r"\\(.)", lambda m: " " if m[1] in "nN" else m[1], line))
    return "\n".join(dict.fromkeys(lines))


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
    ((identity, data),) = _read("", event.to_ical().decode())[0].items()
    return put_record(store, EVENT, data, identity=identity, entry=entry)


def skip_occurrence(store: Store, occurrence: Occurrence) -> None:
    """Removes a single event, or just this date of a repeating one."""
    from icalendar import Calendar

    record = occurrence.record
    if record.data["last"]:
        remove_record(store, record)
        return
    calendar: Any = Calendar.from_ical(record.data["ical"])
    for found in _expand(record.data["ical"], occurrence.start, occurrence.end):
        if _local(found.start) == occurrence.start:
            original = found.get("recurrence-id", found["dtstart"]).dt
            for event in calendar.walk("VEVENT"):
                if "recurrence-id" not in event:
                    event.add("exdate", original)
                elif event["recurrence-id"].dt == original:
                    calendar.subcomponents.remove(event)
    data = {**record.data, "ical": _unfolded(calendar.to_ical().decode())}
    put_record(store, EVENT, data, identity=record.id, entry=record.entry)


def has_events(store: Store) -> bool:
    return bool(store.value("select 1 from records where kind = ? and data is not null", [EVENT]))


def occurrences(
    store: Store, first: date, last: date, among: list[Record] | None = None
) -> list[Occurrence]:
    """All that touch these local days, the earliest first."""
    start, end = _local(first), _local(last + timedelta(days=1))
    found: list[Occurrence] = []
    for record in records(store, EVENT) if among is None else among:
        try:
            data = record.data
            if data["first"] <= last.isoformat() and (data["last"] or "9") >= first.isoformat():
                found += _occurrences(record, start, end)
        except _MALFORMED:
            continue  # it was readable when imported; one bad event must not hide the rest
    return sorted(found, key=lambda occurrence: (occurrence.start, occurrence.title))


def export_calendar(store: Store) -> str:
    from icalendar import Calendar

    texts = [record.data["ical"] for record in records(store, EVENT)]
    blocks = dict.fromkeys(match[0] for text in texts for match in _BLOCK.finditer(text))
    calendar: Any = Calendar.from_ical(_HEAD + "".join(blocks) + _TAIL)
    for event in calendar.walk("VEVENT"):
        event.add("dtstamp", store.clock.now())
    calendar.add_missing_timezones()
    return str(calendar.to_ical().decode())


def _keep(store: Store, events: dict[str, dict[str, Any]], batch: str | None, dry: bool) -> int:
    added = 0
    with store.transaction():
        for identity, data in events.items():
            known = get_record(store, identity)
            if is_buried(store, identity) or (known and known.data["digest"] == data["digest"]):
                continue
            added += 1
            if not dry:
                put_record(store, EVENT, data | {"batch": batch}, identity=identity)
    return added


def _read(name: str, text: str) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """Each event is parsed alone, so that a broken one costs only itself."""
    if len(text) > MAX_CHARACTERS:
        raise StoreError(f"{name} is larger than the {MAX_CHARACTERS:,} characters of a calendar.")
    text = _unfolded(text.lstrip("\ufeff").replace("\x00", ""))
    zones: dict[str, str] = {}
    series: dict[str, list[str]] = defaultdict(list)
    for match in _BLOCK.finditer(text):
        block = _NOISE.sub("", match[0].rstrip() + "\n")
        if match[1].upper() == "VTIMEZONE":
            zones[_property(block, "TZID")] = block
        elif uid := _property(block, "UID"):
            series[uid].append(block)
        else:
            uid = _digest(block)
            series[uid] = [block.replace("\n", f"\nUID:{uid}\n", 1)]
    events, problems = {}, []
    if len(re.findall(r"^BEGIN:VEVENT", text, re.M | re.I)) > len(
        re.findall(r"^END:VEVENT", text, re.M | re.I)
    ):
        problems.append(f"{name}: an event is cut off, and was left out.")
    home_zone = _property(text, "X-WR-TIMEZONE")
    for uid, blocks in series.items():
        try:
            events[f"{EVENT}:{_digest(uid)}"] = _event(name, "".join(blocks), zones, home_zone)
        except _MALFORMED as error:
            title = _property(blocks[0], "SUMMARY") or uid
            problems.append(f"{name}: the event {title!r} was left out: {error}")
    return events, problems


def _event(name: str, blocks: str, zones: dict[str, str], home_zone: str) -> dict[str, Any]:
    from icalendar import Calendar

    custom = "".join(zone for key, zone in zones.items() if key in blocks and not _is_known(key))
    _refuse_endless(blocks, custom)
    default = f"X-WR-TIMEZONE:{home_zone}\n" if _is_known(home_zone) else ""
    ical = _HEAD + default + custom + blocks + _TAIL
    parts: list[Any] = Calendar.from_ical(ical).walk("VEVENT")
    starts, ends = [_local(part.start) for part in parts], [_local(part.end) for part in parts]
    repeats = any(key in part for part in parts for key in ("rrule", "rdate"))
    if repeats:
        _expand(ical, min(starts), min(starts) + timedelta(days=1))  # a bad rule fails here
    margin = timedelta(days=2)  # another replica may be in another time zone
    words = {key: " ".join(str(parts[0].get(key, "")).split()) for key in ("summary", "location")}
    return {
        "title": words["summary"],
        "place": words["location"],
        "details": " ".join(" ".join(str(part.get("description", "")) for part in parts).split()),
        "calendar": name,
        "first": (min(starts) - margin).date().isoformat(),
        "last": None if repeats else (max(ends) + margin).date().isoformat(),
        "ical": ical,
        "digest": _digest(ical),
    }


def _refuse_endless(event: str, zones: str) -> None:
    """The libraries would walk through these for minutes, or for ever, at each look."""
    for text, pattern, cause in (
        (event, r"RRULE.*FREQ=(?:SECOND|MINUTE)LY", "it repeats more often than every hour"),
        (event + zones, r"RRULE.*INTERVAL=(?!\+?0*[1-9])", "its INTERVAL is not 1 or more"),
        (event, r"REPEAT\b.*\d{4}", "its alarm repeats over 999 times"),
        (zones, r"RRULE(?!.*FREQ=YEARLY)", "its time zone changes by a rule that is not yearly"),
    ):
        if re.search(f"^{pattern}", text, re.M | re.I):
            raise ValueError(cause)
    often = re.search(r"^RRULE.*FREQ=(?:HOUR|DAI)LY", event, re.M | re.I)
    if often and re.search(r"^DTSTART.*:(?:0\d|1[0-8])\d{6}", event, re.M | re.I):
        raise ValueError("it has repeated daily since before 1900")


def _occurrences(record: Record, start: datetime, end: datetime) -> Iterator[Occurrence]:
    for event in _expand(record.data["ical"], start, end):
        if str(event.get("status", "")).upper() == "CANCELLED":
            continue
        title, place = (
            " ".join(str(event.get(key, "")).split()) for key in ("summary", "location")
        )
        ringing = (t for t in event.alarms.times if str(t.alarm.get("action")).upper() != "EMAIL")
        alarms = tuple(sorted({_local(alarm.trigger) for alarm in ringing}))
        all_day = not isinstance(event.start, datetime)
        yield Occurrence(
            title, place, _local(event.start), _local(event.end), all_day, alarms, record
        )


def _expand(ical: str, start: datetime, end: datetime) -> list[Any]:
    import recurring_ical_events
    from icalendar import Calendar

    return list(recurring_ical_events.of(Calendar.from_ical(ical)).between(start, end))


def _local(moment: date) -> datetime:
    return (
        moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    ).astimezone()


def _is_known(zone: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(zone)
    except (LookupError, ValueError, OSError):
        return False
    return True


def _unfolded(text: str) -> str:
    joined = re.sub(r"\n[ \t]", "", re.sub(r"\r+\n?", "\n", text))
    return "\n".join(line.rstrip() for line in joined.split("\n"))


def _property(block: str, name: str) -> str:
    match = re.search(rf"^{name}(?:;[^:\n]*)?:(.*)", block, re.M | re.I)
    return match[1].strip() if match else ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
