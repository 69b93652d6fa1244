"""Sets reminders, alarms and timers, and adds events. All of the time is used, or asked about."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from lumen_common.text import is_pronoun, shortened
from lumen_common.times import Clock, Start, When, days_name, rule_parts, starts
from lumen_memory.calendars import Reminder, add_event, occurrences, pending, skip_occurrence
from lumen_mind.dialogue import Answer
from lumen_mind.tools.order import Order, at_place, best_matches
from lumen_mind.tools.schedule.items import Item, upcoming
from lumen_mind.tools.schedule.ringing import Ringer

_USUAL_LENGTH, _DAY = timedelta(hours=1), timedelta(days=1)
_LONGEST_TITLE, _MOST_AT_ONCE = 200, 12


@dataclass(frozen=True)
class Draft:
    kind: str
    title: str
    when: When
    entry: str | None  # the turn that gave the title


class Adder:
    def __init__(self, ringer: Ringer) -> None:
        self._ringer = ringer

    def add(self, order: Order) -> Answer:
        kind = {"remind": "reminder"}.get(order.part.act, order.part.act)
        when = order.when(lengths=kind == "timer", ranges=kind == "event")
        title = order.title(when)
        if is_pronoun(title):
            title = order.listed(order.meant_by_it())
            when = when or _said_beside(order, kind)
        elif (
            (meant := order.meant_by_it()) and is_pronoun(last := title.rpartition(" ")[2]) and last
        ):
            title = order.say("schedule.about", title=title, subject=order.listed(meant))
        draft = Draft(kind, shortened(title, _LONGEST_TITLE), when, order.entry)
        if (anchor := order.slot("anchor")) or (
            when.direction < 0 and not when.timed and not when.days
        ):
            return self._anchor(order, draft, anchor)
        return self.complete(order, draft)

    def complete(self, order: Order, draft: Draft) -> Answer:
        """Stores the draft, or asks for what it lacks."""
        draft = _settled(draft)
        when, kind = draft.when, draft.kind
        if when.unread:
            kept = When() if when.length else replace(when, unread=())
            return self._ask_when(order, replace(draft, when=kept), "unread", " ".join(when.unread))
        if when.vague and kind != "event" and not when.rule:
            return self._ask_when(order, draft, "which_day")
        if len(when.clocks) < when.times_a_day:
            return self._ask_when(order, draft, "which_times")
        if _lacks_time(draft):
            return self._ask_when(order, draft, f"when_{kind}")
        if kind == "event" and "MINUTELY" in when.rule:
            draft, kind = replace(draft, kind="reminder"), "reminder"
        found = starts(
            when,
            order.now,
            "event" if kind == "event" else "alarm" if kind == "alarm" else "reminder",
        )
        if len(found) > _MOST_AT_ONCE or any(_has_passed(each, draft, order.now) for each in found):
            return self._ask_when(order, replace(draft, when=When()), "passed")
        if not draft.title and (kind == "event" or (kind == "reminder" and not when.delay)):
            return order.ask(
                "what",
                order.say(f"schedule.what_{kind}"),
                lambda reply: self._take_title(reply, draft),
            )
        return (
            self._add_events(order, draft, found)
            if kind == "event"
            else self._set(order, draft, found)
        )

    def _ask_when(self, order: Order, draft: Draft, key: str, words: str = "") -> Answer:
        def take(reply: Order) -> Answer | None:
            given = reply.when(lengths=draft.kind == "timer", ranges=draft.kind == "event")
            if not given or (given.unread and not reply.part.slots):
                return None
            when = given.over(replace(draft.when, direction=0))
            return self.complete(
                reply, replace(draft, when=when, title=draft.title or reply.slot("title"))
            )

        return order.ask("when", order.say(f"schedule.{key}", words=words), take)

    def _take_title(self, reply: Order, draft: Draft) -> Answer:
        title = shortened(reply.given_words(), _LONGEST_TITLE)
        return self.complete(reply, replace(draft, title=title, entry=reply.entry))

    def _anchor(self, order: Order, draft: Draft, anchor: str) -> Answer:
        """Counts from something on the agenda: "an hour before the dentist"."""
        items, when = upcoming(order.store, order.now), draft.when
        recent = [item for item in items if item.id in order.memory.scheduled]
        found = [items[i] for i in best_matches(anchor, [item.title for item in items])]
        if not anchor or is_pronoun(anchor):
            found = recent
        found = found or at_place(anchor, recent)
        if not found and (when.clocks or when.days) and not when.length:
            return self.complete(order, replace(draft, title=draft.title or anchor))
        if not found:

            def take(reply: Order) -> Answer | None:
                given = reply.when()
                if not given or given.unread:
                    return None
                at = starts(given, reply.now, "event")[0].at
                return self.complete(reply, _counted_from(at, at, anchor, draft))

            key = "schedule.when_anchor" if anchor else "schedule.when_event"
            return order.ask("when", order.say(key, words=anchor), take)
        item = found[0]
        end = item.start if isinstance(item.thing, Reminder) else item.thing.end
        return self.complete(order, _counted_from(item.start, end, item.title, draft))

    def _set(self, order: Order, draft: Draft, found: list[Start]) -> Answer:
        when, items = draft.when, []
        for start in found:
            countdown = when.delay if not start.rule else None
            reminder = Reminder(
                draft.title,
                (order.now + countdown if countdown else start.at).replace(microsecond=0),
                draft.kind,
                order.language == "zh",
                start.rule,
                seconds=countdown.total_seconds() if countdown and draft.kind == "timer" else 0,
                skipped=tuple(day.isoformat() for day in when.skipped),
                entry=draft.entry,
            )
            twins = (r for r in pending(order.store) if _same(r, reminder) and not countdown)
            reminder = next(twins, None) or self._ringer.keep(reminder)
            items.append(Item(reminder.due, reminder))
        now = order.now.replace(microsecond=0)
        lines = [
            item.describe(now, order.language) for item in sorted(items, key=lambda i: i.start)
        ]
        assumed = not (when.timed or _within_the_day(when))
        key = "schedule.set_at_usual_time" if assumed else "schedule.set"
        return _confirm(order, key, lines, [item.id for item in items], when)

    def _add_events(self, order: Order, draft: Draft, found: list[Start]) -> Answer:
        when, lines, ids = draft.when, [], []
        for start in found:
            first, last = _extent(start, when)
            record = add_event(
                order.store, draft.title, first, last, _ical_rule(start.rule, when), draft.entry
            )
            ids.append(record.id)
            day = start.at.date()
            event = occurrences(order.store, day, day, [record])[0]
            lines.append(Item(event.start, event).describe(order.now, order.language, start.rule))
            for skipped in when.skipped:
                for each in occurrences(order.store, skipped, skipped):
                    if each.record.id == record.id:
                        skip_occurrence(order.store, each)
        return _confirm(order, "schedule.added", lines, ids, when)


def _confirm(order: Order, key: str, lines: list[str], ids: list[str], when: When) -> Answer:
    order.memory.scheduled = ids
    things = order.say("tools.semicolon").join(lines)
    if when.skipped:
        days = days_name(min(when.skipped), max(when.skipped), order.now.date(), order.language)
        things = order.say("schedule.but_not", things=things, days=days)
    return order.done(key, things=things)


def _said_beside(order: Order, kind: str) -> When:
    """The time in the rest of the turn: "the fair is on Friday, put it in the calendar"."""
    for part in order.turn.reading.parts:
        if part is not order.part:
            other = replace(order, part=replace(part, slots={}))
            if when := other.when(ranges=kind == "event"):
                return when
    return When()


def _within_the_day(when: When) -> bool:
    return rule_parts(when.rule).get("FREQ") in ("MINUTELY", "HOURLY")


def _lacks_time(draft: Draft) -> bool:
    when = draft.when
    if draft.kind in ("alarm", "timer"):
        return not (when.clocks or when.delay or _within_the_day(when))
    lasts_hours = draft.kind == "event" and when.length and when.length < _DAY
    return not (when.timed or ((when.days or when.rule) and not lasts_hours))


def _settled(draft: Draft) -> Draft:
    """Mends a kind that doesn't suit its time, and reads a bare length as a countdown."""
    when, kind = draft.when, draft.kind
    if when.length and not (when.timed or when.days or when.rule) and when.direction >= 0:
        if kind != "event" or when.direction:
            when = replace(when, delay=when.length, length=None, direction=0)
    elif kind == "timer" and (when.clocks or when.days):
        kind = "reminder" if draft.title else "alarm"
    stretch = when.last_day - when.days[0] if when.days and when.last_day else _DAY
    if kind != "event" and stretch > _DAY and when.timed and not (when.rule or when.vague):
        when = replace(when, rule="FREQ=DAILY")
    return replace(draft, kind=kind, when=when)


def _counted_from(start: datetime, end: datetime, name: str, draft: Draft) -> Draft:
    when = draft.when
    at = (end if when.direction > 0 else start) + (when.length or timedelta()) * (
        when.direction or -1
    )
    whole_days = bool(when.length and not when.length % _DAY)
    keeps_time = (when.timed and whole_days) or (at.time() == time() and not when.timed)
    clocks = when.clocks if keeps_time or when.clocks else (Clock(at.hour * 60 + at.minute),)
    part = when.part if keeps_time or not when.length else None
    if when.part is not None and not when.length:
        clocks = when.clocks
    counted = When(days=(at.date(),), clocks=clocks, part=part, unread=when.unread)
    return replace(draft, title=draft.title or name, when=counted)


def _has_passed(start: Start, draft: Draft, now: datetime) -> bool:
    if until := rule_parts(start.rule).get("UNTIL"):
        return datetime.fromisoformat(until) < start.at
    if draft.kind == "event":
        return max(start.at.date(), draft.when.last_day or date.min) < now.date()
    return start.at.astimezone() <= now and not (
        draft.when.delay and draft.when.delay > timedelta()
    )


def _extent(start: Start, when: When) -> tuple[date, date]:
    last_day = None if when.rule else when.last_day
    if when.timed or when.also:
        end = start.end or (
            datetime.combine(last_day, start.at.time()) + _USUAL_LENGTH if last_day else None
        )
        return start.at.replace(microsecond=0), (
            end or start.at + (when.length or _USUAL_LENGTH)
        ).replace(microsecond=0)
    day = start.at.date()
    return day, last_day + _DAY if last_day else day + max(when.length or _DAY, _DAY)


def _ical_rule(rule: str, when: When) -> str:
    """An event of whole days must end on a date, not at a time."""
    return rule if when.timed else rule.removesuffix("T235959")


def _same(one: Reminder, other: Reminder) -> bool:
    return replace(one, id="", entry=None, chinese=False) == replace(
        other, entry=None, chinese=False
    )
