"""Rings what is due, also through a jump of the clock and on a full disk."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from lumen_common import say
from lumen_common.errors import EchoError
from lumen_common.text import language_of
from lumen_common.times import moment_name
from lumen_memory.calendars import EVENT, RUNG, Reminder, cancel, occurrences, pending, save
from lumen_memory.store import Store, list_records, records_version
from lumen_mind.tools.order import ToolMemory
from lumen_mind.tools.schedule.items import Item

_LATE, _DAY = timedelta(minutes=2), timedelta(days=1)
_JUMP_S = 5.0
_RUNG_KEPT = timedelta(days=7)
_TRUSTED_AFTER_S = 3600  # of running without a jump


def steady_seconds() -> float:
    """Never jumps, and counts the time that the machine sleeps."""
    for name in ("CLOCK_BOOTTIME", "CLOCK_MONOTONIC"):
        if hasattr(time, name):
            return time.clock_gettime(getattr(time, name))
    return time.monotonic()


class Ringer:
    def __init__(self, store: Store, steady: Callable[[], float] = steady_seconds) -> None:
        self._store, self._steady = store, steady
        self._offset, self._steady_since = self._clock_offset(), steady()
        self._countdowns: set[str] = set()
        self._events_until = store.clock.now()
        # When each last rang, for those whose ringing could not be written down.
        self._unsaved: dict[tuple[str, datetime], datetime] = {}

    def keep(self, reminder: Reminder) -> Reminder:
        """Saves it. A countdown set in this run keeps its length if the clock then jumps.

        One from before this start does not, since the jump may be the clock being put right.
        """
        self._follow_clock()
        reminder = save(self._store, reminder)
        self._countdowns.add(reminder.id)
        return reminder

    def ring(self, memory: ToolMemory) -> list[str]:
        now = self._store.clock.now()
        with suppress(EchoError):
            self._follow_clock()
            self._mend(now)
        said = []
        for reminder in pending(self._store):
            if reminder.paused or reminder.due > now:
                continue
            key = reminder.id, reminder.when
            due = reminder.next_after(rang) if (rang := self._unsaved.get(key)) else reminder.when
            if due and due.astimezone() <= now:
                said.append(_announcement(replace(reminder, when=due), now))
                memory.rung, memory.rung_at = reminder, now
                self._unsaved[key] = now.replace(tzinfo=None)
            with suppress(EchoError):
                self._advance(reminder, now)
                del self._unsaved[key]
        return said + self._event_alarms(memory, now)

    def _advance(self, reminder: Reminder, now: datetime) -> None:
        rung = replace(reminder, advanced=now.isoformat())
        if reminder.rule and (following := reminder.next_after(now.replace(tzinfo=None))):
            first = reminder.first or reminder.when.isoformat()
            save(self._store, replace(rung, when=following, first=first))
        else:
            save(self._store, rung, RUNG)
            self._countdowns.discard(reminder.id)

    def _mend(self, now: datetime) -> None:
        """What rang by a clock that was ahead is due again once the clock is right."""
        for reminder in pending(self._store):
            if reminder.rule and _rang_at(reminder, now) > now + _LATE:
                self._wind_back(reminder, now)
        trusted = self._steady() - self._steady_since > _TRUSTED_AFTER_S
        for reminder in pending(self._store, RUNG):
            # One that rang on time, long ahead of this clock, shows that this is the wrong one.
            doubtful = _rang_at(reminder, now) > reminder.due + _LATE or reminder.due < now + _DAY
            if reminder.due > now + _LATE and doubtful and reminder.kind != "timer":
                self._wind_back(reminder, now)
            elif trusted and _rang_at(reminder, now) < now - _RUNG_KEPT:
                cancel(self._store, reminder)

    def _wind_back(self, reminder: Reminder, now: datetime) -> None:
        when = reminder.when
        if reminder.rule:
            first = datetime.fromisoformat(reminder.first) if reminder.first else when
            when = replace(reminder, when=first).next_after(now.replace(tzinfo=None)) or when
        save(self._store, replace(reminder, when=when, advanced=""))

    def _follow_clock(self) -> None:
        offset = self._clock_offset()
        if abs(jump := offset - self._offset) > _JUMP_S:
            self._steady_since = self._steady()
            with self._store.transaction():
                for reminder in pending(self._store):
                    if reminder.id in self._countdowns and reminder.when.tzinfo:
                        moved = reminder.when + timedelta(seconds=jump)
                        save(self._store, replace(reminder, when=moved))
        self._offset = offset

    def _clock_offset(self) -> float:
        return self._store.clock.now().timestamp() - self._steady()

    def _event_alarms(self, memory: ToolMemory, now: datetime) -> list[str]:
        """The alarms that imported events carry. One that passed while Echo was off is dropped."""
        store, today = self._store, now.date()
        if (key := (today, records_version(store, EVENT))) != memory.alarms_key:
            among = [r for r in list_records(store, EVENT) if "VALARM" in r.data.get("ical", "")]
            ahead = occurrences(store, today, today + timedelta(8), among)
            memory.alarms = [(alarm, event) for event in ahead for alarm in event.alarms]
            memory.alarms_key = key
        since, self._events_until = self._events_until, now
        ringing = {e.record.id: e for at, e in memory.alarms if since < at <= now < e.end}
        return [
            Item(event.start, event).describe(now, language_of(event.title))
            for event in ringing.values()
        ]


def _rang_at(reminder: Reminder, now: datetime) -> datetime:
    return datetime.fromisoformat(reminder.advanced).astimezone() if reminder.advanced else now


def _announcement(reminder: Reminder, now: datetime) -> str:
    language, name = reminder.language, reminder.name(reminder.language)
    if now - reminder.due > _LATE:
        return say(
            language, "schedule.missed", name=name, when=moment_name(reminder.due, now, language)
        )
    kind = reminder.kind if reminder.text or reminder.kind == "timer" else "alarm"
    return say(language, f"schedule.rings_{kind}", name=name)
