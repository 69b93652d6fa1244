"""Reminders, alarms and timers on disk.

A time of day is stored without an offset, so it stays that time when the clocks change. A
countdown is stored with one.
"""

from dataclasses import dataclass, replace
from datetime import date, datetime

from lumen_common import Language, say
from lumen_common.times import length_name, next_after, rule_name
from lumen_memory.store import Record, Store, list_records, new_id, put_record, remove_record

REMINDER = "reminder"
RUNG = "rung_reminder"  # kept a while, in case the clock that rang it was wrong


@dataclass(frozen=True)
class Reminder:
    text: str  # may be empty for an alarm or a timer
    when: datetime
    kind: str = "reminder"
    chinese: bool = False
    rule: str = ""
    seconds: float = 0  # a timer's length
    paused: float = 0  # the seconds that a paused timer has left
    skipped: tuple[str, ...] = ()  # dates that a repeating one leaves out
    advanced: str = ""  # when it last rang
    first: str = ""  # when a repeating one was first due
    id: str = ""
    entry: str | None = None

    @property
    def due(self) -> datetime:
        return self.when.astimezone()

    @property
    def language(self) -> Language:
        return "zh" if self.chinese else "en"

    def name(self, language: Language) -> str:
        if self.text:
            return say(language, f"schedule.named_{self.kind}", text=self.text)
        if self.seconds:
            return say(language, "schedule.timer_for", length=length_name(self.seconds, language))
        return say(language, f"schedule.{self.kind}")

    def next_after(self, moment: datetime) -> datetime | None:
        """When it rings next after a naive local time."""
        start = self.due.replace(tzinfo=None)
        if not self.rule:
            return start if start > moment else None
        return next_after(self.rule, start, moment, {*map(date.fromisoformat, self.skipped)})


def pending(store: Store, kind: str = REMINDER) -> list[Reminder]:
    """The next to ring first."""
    found = []
    for record in list_records(store, kind):
        try:
            data = {**record.data, "when": datetime.fromisoformat(record.data["when"])}
            data["skipped"] = tuple(data.get("skipped", ()))
            known = {key: data[key] for key in Reminder.__dataclass_fields__.keys() & data.keys()}
            reminder = Reminder(**known, id=record.id, entry=record.entry)
            if reminder.rule:
                rule_name(reminder.rule, "en")
            found.append(reminder)
        except (LookupError, TypeError, ValueError):
            continue  # from a replica with a format that this one does not know
    return sorted(found, key=lambda reminder: reminder.due)


def save(store: Store, reminder: Reminder, kind: str = REMINDER) -> Reminder:
    reminder = replace(reminder, id=reminder.id or new_id())
    data = {key: value for key, value in vars(reminder).items() if key not in ("id", "entry")}
    data["when"] = reminder.when.isoformat(timespec="seconds")
    put_record(store, kind, data, identity=reminder.id, entry=reminder.entry)
    return reminder


def cancel(store: Store, reminder: Reminder) -> None:
    remove_record(store, Record(reminder.id, REMINDER, {}, None))
