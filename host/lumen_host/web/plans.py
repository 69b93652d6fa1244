"""Reminders and events: showing and editing them."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from lumen_common.dates import as_local
from lumen_common.errors import InputError, NotFoundError
from lumen_common.text import is_chinese
from lumen_common.times import days_shifted, rule_name
from lumen_host.web.routes import chosen_record, routes, typed
from lumen_memory.calendars import (
    EVENT,
    REMINDER,
    Occurrence,
    Reminder,
    add_event,
    cancel,
    change_event,
    next_occurrences,
    occurrences,
    pending,
    save,
    skip_occurrence,
)
from lumen_memory.merge import Message, field, optional_text
from lumen_memory.store import Store, remove_record

EVENTS_AT_ONCE = 100
_REACH, _DAY, _TICK = timedelta(days=370), timedelta(days=1), timedelta(seconds=1)
_YEARS = range(1900, 2200)
_RULES = {
    "never": "",
    "daily": "FREQ=DAILY",
    "weekdays": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    "weekly": "FREQ=WEEKLY",
    "monthly": "FREQ=MONTHLY",
    "yearly": "FREQ=YEARLY",
}


def plans(store: Store, message: Message) -> Message:
    """Every reminder, and each event's first date in the year from `start`, or else from today."""
    today = store.clock.now().date()
    first = _moment(message, "start").date() if message.get("start") else today
    events = next_occurrences(store, as_local(first), _REACH)
    return {
        "today": today.isoformat(),
        "start": first.isoformat(),
        "reminders": [_reminder(each) for each in pending(store)],
        "events": [_event(each) for each in events[:EVENTS_AT_ONCE]],
        "more": len(events) > EVENTS_AT_ONCE,
    }


def reminder(store: Store, message: Message) -> Message:
    return _reminder(_existing_reminder(store, message))


def event(store: Store, message: Message) -> Message:
    """Its next date, or else its first."""
    record, now = chosen_record(store, message, EVENT), store.clock.now()
    if record:
        for day in (now.date(), date.fromisoformat(record.data["first"])):
            if found := occurrences(store, day, day + _REACH, [record]):
                return _event(found[0])
    raise NotFoundError("That event was cancelled.")


def save_reminder(store: Store, message: Message) -> Message:
    old = _existing_reminder(store, message) if message.get("id") else None
    text, when = typed(message, "text"), _moment(message, "when")
    if not text and (not old or old.kind == REMINDER):
        raise InputError("Say what to be reminded of.")
    new = replace(old or Reminder("", when), text=text)
    new = replace(new, chinese=is_chinese(text)) if text else new
    shift = (when.date() - new.due.date()).days
    kept = message.get("repeat") == "as before"
    rule = days_shifted(new.rule, shift) if kept else _rule(message)
    if not old or (_minute(old.due), old.rule) != (_minute(when), rule):
        new = replace(new, when=when, rule=rule, paused=0, advanced="", first="")
        now = store.clock.now().replace(tzinfo=None)
        if not (due := new.next_after(max(now, when - _TICK))):
            raise InputError("That time has passed. Choose a later one.")
        new = replace(new, when=due)
    save(store, new)
    return {}


def delete_reminder(store: Store, message: Message) -> Message:
    cancel(store, _existing_reminder(store, message))
    return {}


def save_event(store: Store, message: Message) -> Message:
    """`was` is the start of the date that is being changed. `series` changes the others with it."""
    title, place = typed(message, "title"), typed(message, "place")
    if not title:
        raise InputError("An event needs a title.")
    began, ended = _moment(message, "start"), _moment(message, "end")
    if ended < began:
        raise InputError("An event can't end before it starts.")
    span = (began.date(), ended.date() + _DAY) if message.get("all_day") else (began, ended)
    if not message.get("id"):
        add_event(store, title, *span, _rule(message), place=place)
    elif (old := _existing_date(store, message)).record.data["last"] or message.get("series"):
        change_event(store, old, title, place, *span)
    else:
        with store.transaction():
            skip_occurrence(store, old)
            add_event(store, title, *span, entry=old.record.entry, place=place)
    return {}


def delete_event(store: Store, message: Message) -> Message:
    old = _existing_date(store, message)
    if message.get("series"):
        remove_record(store, old.record)
    else:
        skip_occurrence(store, old)
    return {}


def _existing_reminder(store: Store, message: Message) -> Reminder:
    identity = field(message, "id", str)
    if found := next((each for each in pending(store) if each.id == identity), None):
        return found
    raise NotFoundError("That reminder has rung, or was cancelled.")


def _existing_date(store: Store, message: Message) -> Occurrence:
    record, was = chosen_record(store, message, EVENT), _moment(message, "was")
    for each in occurrences(store, was.date(), was.date(), [record] if record else []):
        if _minute(each.start) == _minute(was):
            return each
    raise NotFoundError("That event has changed meanwhile. Reload the page.")


def _moment(message: Message, name: str) -> datetime:
    """A naive local time."""
    try:
        moment = datetime.fromisoformat(field(message, name, str))
    except ValueError:
        moment = datetime.min
    if moment.year not in _YEARS or moment.tzinfo:
        raise InputError(f"Give a date between the years {_YEARS[0]} and {_YEARS[-1]}.")
    return moment


def _rule(message: Message) -> str:
    if (name := optional_text(message, "repeat") or "never") not in _RULES:
        raise InputError(f"Choose how it repeats from: {', '.join(_RULES)}.")
    return _RULES[name]


def _minute(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="minutes")


def _reminder(reminder: Reminder) -> Message:
    return {
        "id": reminder.id,
        "kind": reminder.kind,
        "text": reminder.text,
        "when": _minute(reminder.due),
        "repeats": reminder.rule and rule_name(reminder.rule, "en"),
        "paused": bool(reminder.paused),
    }


def _event(event: Occurrence) -> Message:
    """The `end` of whole days is the last of them."""
    return {
        "id": event.record.id,
        "title": event.title,
        "place": event.place,
        "details": event.record.data.get("details", ""),
        "start": _minute(event.start),
        "end": _minute(max(event.start, event.end - _TICK) if event.all_day else event.end),
        "all_day": event.all_day,
        "repeats": not event.record.data["last"],
    }


ROUTES = routes(
    reading=(plans, reminder, event),
    changing=(save_reminder, delete_reminder, save_event, delete_event),
)
